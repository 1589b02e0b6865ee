import pickle

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bearing_core import InputError, compare, load_dataset
from bearing_core.classifiers.fingerprint.classifier import Fingerprint
from bearing_core.classifiers.fingerprint.constants import Constants
from bearing_core.classifiers.fingerprint.loss import weigh
from bearing_core.classifiers.fingerprint.patterns import PatternFit
from bearing_core.classifiers.fingerprint.spectra import LEAST_MISFIT, SpectralFit
from bearing_core.features.signature import BESIDE_SPECTRA, SignatureFeatures
from bearing_core.plots.fingerprint import signatures_figure, why_caption, why_figure
from tests.support.impacts import Machine

RATE, RPM = 12_000, 1770
RESONANCES = {"inner": 0.27, "outer": 0.15, "ball": 0.36}
BANDS = np.arange(1.0, 129)
NINE = [f"{part} {size} mil" for part in ("Inner", "Ball", "Outer") for size in (7, 14, 21)]


def row(power):
    levels = 10 * np.log10(power / power.mean())
    return np.r_[levels, levels, np.zeros(BESIDE_SPECTRA - 3), 5, RPM, RATE]


def hump(centre):
    return 0.001 + 1 / (1 + ((BANDS - centre) / 3) ** 2) ** 2


def rows(signal, length=2048, rpm=RPM):
    return SignatureFeatures(RATE).transform(signal[: len(signal) // length * length].reshape(-1, length), rpm)


def faulty(part, seed, **settings):
    machine = Machine(**{"resonance": RESONANCES[part], "seed": seed, "seconds": 2, **settings})
    return machine.fault(part) + 0.1 * machine.white()


def fitted(shots):
    return Fingerprint().fit(np.vstack(list(shots.values())), np.repeat(list(shots), list(map(len, shots.values()))))


def one_shot(length=2048, rpm=RPM):
    return fitted({part: rows(faulty(part, 0), length, rpm)[:1] for part in RESONANCES})


@pytest.fixture(scope="module")
def humps():
    return Fingerprint().fit([row(hump(30)), row(hump(80))], ["low", "high"])


WORKED = Constants(
    detail_weight=1, impulse_weight=3, ringing_weight=2, masking_penalty=2, faint_pattern=1, chance_cosine=0.2,
    strong_cosine=0.4, strength_penalty=0.2, few_turns=4, pattern_weight=4, sharpness=1, least_lead=0.5,
    unrelated_distance=3, same_bearing_lead=0.75,
)  # fmt: skip


def worked_case(has_speed, priors=1):
    ones = np.ones((1, 2))
    spectra = SpectralFit(np.exp([[1.5, 1.5]]), np.array([[0.5, 0]]), ones, np.array([[1, 0.5]]), 0 * ones)
    squares, gap = (np.array([[3.0]]), np.array([3.0, 0])), np.array([[0, 1]])
    patterns = PatternFit(np.array([[3.0, 0]]), *squares, gap, gap / 2, 4 * ones, has_speed & (ones > 0))
    return weigh(spectra, patterns, np.array([[0], [1]]), WORKED, priors)


def test_the_loss_and_its_probabilities_on_a_case_worked_by_hand():
    found = worked_case(has_speed=True)
    # Similarities 3/4 and 0. Asked of them: 3/4 · (0.2 + 0.4 · 3/4), and 0.2 · 3/4. Both patterns are half resolved.
    # Distances 1 and 2, masking 0 and 1. The usual distance is (1 + 2 + 3) / 3.
    assert found.loss[0] == pytest.approx([1 - 2 * 0.375, 2 + 1 + 2 * 0.15])
    odds = np.exp([-0.25, -3.3, -1.5])
    assert found.same_fault[0] == pytest.approx(odds[:2] / odds.sum())
    assert found.same_bearing[0] == pytest.approx(1 / (1 + np.exp([-0.25, 1.75])))


def test_priors_multiply_the_odds():
    odds = np.exp([-0.25, -3.3, -1.5]) * [0.5, 1.5, 1]
    assert worked_case(has_speed=True, priors=[0.5, 1.5]).same_fault[0] == pytest.approx(odds[:2] / odds.sum())


def test_without_the_speed_a_fitting_pattern_does_not_speak_against_an_unknown_fault():
    odds, same_bearing = np.exp([-0.25, -3.3, -(1.5 - 0.75)]), 1 / (1 + np.exp([-0.25, 1.75]))
    assert worked_case(has_speed=False).same_fault[0] == pytest.approx(odds[:2] / odds.sum() * same_bearing)


def test_small_peaks_and_dips_outweigh_a_broad_change():
    first, second = 10 ** (0.15 * np.random.default_rng(0).standard_normal((2, 128)))
    model = Fingerprint().fit([row(hump(60) * first), row(hump(63) * second)], ["first", "second"])
    assert model.predict([row(hump(63) * first), row(hump(60) * second)]).tolist() == ["first", "second"]


def test_gain_and_tilt_cost_nothing(humps):
    why = humps.explain(row(hump(30) * 10 ** np.linspace(0, 2, 128)))
    assert why.label == "low" and why.misfit[why.ranking[0]] == pytest.approx(LEAST_MISFIT, abs=1e-3)
    np.testing.assert_allclose(why.adapted[why.ranking[0]], why.query, atol=0.01)


@pytest.mark.parametrize("slope", [0, 1])
def test_an_added_floor_is_recovered(humps, slope):
    signal, floor = hump(80) / hump(80).mean(), BANDS**-slope / np.mean(BANDS**-slope)
    why = humps.explain(row(signal + floor))
    best = why.ranking[0]
    assert why.label == "high" and why.misfit[best] == pytest.approx(LEAST_MISFIT, abs=5e-3)
    assert why.masked[best] == pytest.approx(np.mean(floor / (signal + floor)), abs=5e-3)


@pytest.mark.parametrize("length", [256, 700, 2048, 8192])
@pytest.mark.parametrize("rpm", [RPM, None])
def test_one_shot_is_enough_at_any_window_length(length, rpm):
    model = one_shot(length, rpm)
    for part in RESONANCES:
        assert np.mean(model.predict(rows(faulty(part, 1), length, rpm)) == part) > 0.9


@pytest.mark.parametrize("noise", ["white", "pink"])
@pytest.mark.parametrize("side", ["shots", "queries"])
def test_noise_on_either_side_is_allowed_for(noise, side):
    def heard(part, seed, noisy):
        return rows(faulty(part, seed) + noisy * getattr(Machine(seconds=2, seed=seed + 9), noise)())

    model = fitted({part: heard(part, 0, side == "shots")[:1] for part in RESONANCES})
    for part in RESONANCES:
        queries = heard(part, 1, side == "queries")
        assert (model.predict(queries) == part).all()
    why = model.explain(heard("inner", 1, side == "queries")[0])
    assert why.cleaner[why.ranking[0]] == (side == "shots") == ("The shots are noisier" in why_caption(why))


@pytest.mark.parametrize(("rpm", "stated"), [(900, 900), (2700, 2700), (RPM, 0.94 * RPM), (RPM, 1.06 * RPM)])
def test_the_pattern_names_the_part_of_a_bearing_with_another_spectrum(rpm, stated):
    model = one_shot(8192)
    for part in RESONANCES:
        assert (model.predict(rows(faulty(part, 1, resonance=0.08, rpm=rpm), 8192, stated)) == part).all()


def test_without_the_speed_a_new_bearing_is_declined():
    assert one_shot(8192, None).declines(rows(faulty("outer", 1, resonance=0.08, rpm=1300), 8192, None)).all()


def test_shots_from_two_conditions_are_not_blurred_into_one():
    shots = {"both": np.array([row(hump(30)), row(hump(90))]), "between": [row(np.sqrt(hump(33) * hump(87)))]}
    assert fitted(shots).predict([row(hump(30)), row(hump(90))]).tolist() == ["both", "both"]


def test_shots_with_and_without_a_speed_share_a_class():
    shots = {part: np.vstack([rows(faulty(part, 0))[:2], rows(faulty(part, 0), rpm=None)[2:3]]) for part in RESONANCES}
    assert (fitted(shots).predict(rows(faulty("ball", 1))) == "ball").all()


def test_a_constant_window_is_ignored_as_a_shot_and_declined_as_a_query():
    flat = rows(np.ones(2048))
    model = fitted({"ball": np.vstack([flat, rows(faulty("ball", 0))[:1]]), "inner": rows(faulty("inner", 0))[:1]})
    assert not model.declines(rows(faulty("ball", 1))).any()
    assert model.declines(flat)[0] and "constant" in model.explain(flat[0]).reason


@pytest.mark.parametrize("absent", RESONANCES)
def test_an_unknown_fault_and_plain_noise_are_declined(absent):
    model = fitted({part: rows(faulty(part, 0), 8192)[:1] for part in RESONANCES if part != absent})
    for signal in (faulty(absent, 1), Machine().white(), Machine().pink()):
        assert model.declines(rows(signal, 8192)).all()


def test_the_explanation_is_what_decided():
    model, queries = one_shot(), rows(faulty("ball", 1))
    why = model.explain(queries[3])
    assert why.label == model.predict(queries)[3] and why.declined == model.declines(queries)[3]
    np.testing.assert_allclose(why.grades, model.grades(queries)[3], atol=1e-4)


@given(st.integers(0, 99), st.sampled_from([128, 500, 2048]), st.integers(1, 7), st.sampled_from([None, 3, 1800, 9e4]))
def test_any_signal_gets_probabilities(seed, length, shots, rpm):
    chance = np.random.default_rng(seed)
    features = rows(chance.standard_cauchy(length * (2 * shots + 3)).cumsum().round(), length, rpm)
    grades = Fingerprint().fit(features[3:], np.arange(2 * shots) % 2).grades(features)
    assert (grades >= 0).all() and (grades.sum(axis=1) <= 1 + 1e-9).all()


def test_rows_that_were_made_ready_get_the_same_grades():
    model, queries = (
        one_shot(),
        np.vstack([rows(faulty("ball", 1)), rows(faulty("inner", 1) + Machine(seconds=2).pink())]),
    )
    chosen = np.array([1, 4, 15, 20])
    np.testing.assert_allclose(
        model.grades(Fingerprint().ready(queries)[chosen]), model.grades(queries[chosen]), atol=1e-4
    )


def test_a_pickled_model_grades_the_same():
    model, queries = one_shot(), rows(faulty("ball", 1))
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).grades(queries), model.grades(queries))


def test_bad_input_is_named(humps):
    with pytest.raises(InputError, match="not made by SignatureFeatures"):
        Fingerprint().fit(np.eye(5), range(5))
    with pytest.raises(InputError, match="48000 Hz cannot be compared with shots at 12000 Hz"):
        humps.predict([np.r_[row(hump(30))[:-1], 48_000]])
    with pytest.raises(InputError, match="One window"):
        humps.explain([row(hump(30))] * 2)


@pytest.mark.parametrize(("rpm", "impacts"), [(RPM, 3.585), (None, 3.585 * RPM / 60)])
def test_the_figure_shows_the_resonance_in_hertz_and_the_impacts_at_their_rate(rpm, impacts):
    drawn = go.Figure(why_figure(one_shot(8192, rpm).explain(rows(faulty("outer", 1), 8192, rpm)[0])).to_dict())
    spectrum, pattern = why_figure(one_shot(8192, rpm).explain(rows(faulty("outer", 1), 8192, rpm)[0])).data[:2]
    assert len(drawn.data) == 6
    assert spectrum["x"][np.argmax(spectrum["y"])] == pytest.approx(0.15 * RATE, rel=0.05)
    assert pattern["x"][np.argmax(pattern["y"])] == pytest.approx(impacts, rel=0.02)


def test_figures_keep_names_as_text_and_take_the_given_colours():
    model = Fingerprint().fit([row(hump(30)), row(hump(80))], ["<b>a", "b"])
    for figure in (
        signatures_figure(model, {"b": "#123456"}),
        why_figure(model.explain(row(hump(80))), {"b": "#123456"}),
    ):
        assert "<b>" not in "".join(trace["name"] for trace in figure.data)
        assert next(trace for trace in figure.data if trace["name"] == "b")["line"]["color"] == "#123456"


@pytest.mark.parametrize(
    ("name", "options", "test", "least"),
    [
        ("cwru", {"classes": NINE}, {"test": "other-load"}, 97),
        ("cwru", {"classes": NINE}, {"snr": -4}, 95),
        ("cwru", {"classes": NINE}, {"test": "unseen-bearing"}, 82),
        ("hit-sm", {}, {"test": "other-speed"}, 97),
        ("hit-sm", {}, {"test": "other-speed", "use_speed": False}, 88),
        ("adi", {}, {"test": "other-speed"}, 70),
        ("adi", {}, {"test": "other-load"}, 52),
    ],
)
def test_one_shot_accuracy_on_real_recordings(real_data, name, options, test, least):
    result = compare(load_dataset(name, **options), methods="recommended", draws=5, jobs=1, **test)
    assert result.accuracy("recommended", 1) >= least
