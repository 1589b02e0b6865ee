"""The recommended classifier, on spectra built by hand, on simulated machines and on real recordings."""

import pickle
from functools import cache

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.exceptions import NotFittedError

from bearing_core import compare, load_dataset
from bearing_core.classifiers.fingerprint.classifier import Fingerprint
from bearing_core.classifiers.fingerprint.verdict import Doubt
from bearing_core.errors import InputError
from bearing_core.features.spectrum import BandSpectrum
from bearing_core.plots.fingerprint import signatures_figure, why_caption, why_figure
from tests.support.impacts import Machine

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

RATE = 12_000
BAND = np.arange(1, 129)
FAULTS = {"inner": 0.27, "outer": 0.15, "ball": 0.38}  # each rings a resonance of its own
NINE_FAULTS = [f"{part} {size} mil" for part in ("Inner", "Ball", "Outer") for size in (7, 14, 21)]


def row(power):
    """The features of a window with exactly this spectrum."""
    levels = 10 * np.log10(power)
    return np.concatenate([levels, levels, np.zeros(128), [1.0, RATE]])


def hump(centre):
    return 1 / (1 + ((BAND - centre) / 4) ** 2) ** 2


def rows(signal, length=2048):
    return BandSpectrum(RATE).transform(signal[: len(signal) // length * length].reshape(-1, length))


def faulty(part, seed, **settings):
    machine = Machine(resonance=FAULTS[part], seed=seed, **settings)
    return machine.fault(part) + 0.05 * machine.white()


def fitted(shots_by_class):
    labels = np.repeat(list(shots_by_class), [len(shots) for shots in shots_by_class.values()])
    return Fingerprint().fit(np.vstack(list(shots_by_class.values())), labels)


@cache
def one_shot(length=2048):
    return fitted({part: rows(faulty(part, 0), length)[:1] for part in FAULTS})


def humps():
    return fitted({"low": [row(hump(40))], "high": [row(hump(90))]})


def test_a_shot_grades_one_against_itself():
    assert humps().grades([row(hump(90))])[0] == pytest.approx([1, 0], abs=0.2)
    assert humps().grades([row(hump(90))])[0, 0] > 0.99


@pytest.mark.parametrize("slope", [0, 1, 2])
def test_an_added_floor_is_recovered(slope):
    floor = 0.01 * (BAND / 40) ** -float(slope)
    why = humps().explain(row(hump(40) + floor))
    assert why.label == "low"
    assert why.noise[1] == pytest.approx(10 * np.log10(floor / (hump(40) + floor).mean()), abs=2.5)


def test_a_tilt_is_recovered_but_for_its_fee():
    why = humps().explain(row(hump(40) * 10 ** np.linspace(0, -0.6, 128)))
    assert why.tilt[1] == pytest.approx(-6, abs=0.6)


@pytest.mark.parametrize("change", [-0.03, 0, 0.02])
def test_a_change_of_speed_is_recovered(change):
    def lines(speed):
        return row(hump(60) * 10 ** (0.4 * np.cos(2 * np.pi * BAND / (3.5 * speed))))

    assert fitted({"a": [lines(1)]}).explain(lines(1 + change)).speed_change[0] == pytest.approx(change, abs=0.003)


def test_chance_ripples_are_not_taken_for_a_change_of_speed():
    model = fitted({"a": rows(Machine().ring(Machine().white()))[:1]})
    queries = rows(Machine().ring(Machine(seed=1, seconds=10).white()))
    assert np.mean([model.explain(query).speed_change[0] != 0 for query in queries]) < 0.1


@pytest.mark.parametrize("length", [256, 1000, 2048, 16_384])
@pytest.mark.parametrize("part", FAULTS)
def test_one_shot_is_enough_at_any_window_length(part, length):
    assert (one_shot(length).predict(rows(faulty(part, 1), length)) == part).all()


@pytest.mark.parametrize("noise", ["white", "pink"])
@pytest.mark.parametrize("part", FAULTS)
def test_a_known_fault_is_named_and_accepted_at_0_db_and_another_load(part, noise):
    queries = rows(faulty(part, 1, rpm=1720) + getattr(Machine(seed=2), noise)())
    assert (one_shot().predict(queries) == part).all()
    assert one_shot().declines(queries).mean() <= 0.1


def test_faults_that_ring_one_resonance_are_told_apart_by_their_beat():
    def knocks(order, seed):
        machine = Machine(rate=48_000, resonance=0.1, seed=seed)
        return rows(machine.knocks(order, jitter=0.01) + 0.5 * machine.white(), 16_384)

    model = fitted({"slow": knocks(3.6, 0)[:1], "quick": knocks(4.2, 1)[:1]})
    assert set(model.predict(knocks(3.6, 2))) == {"slow"}
    assert set(model.predict(knocks(4.2, 3))) == {"quick"}


@pytest.mark.parametrize("rpm", [1000, 1770, 3000])
@pytest.mark.parametrize("part", ["inner", "outer"])
def test_a_beat_is_known_again_at_another_speed(part, rpm):
    def knocks(part, rpm, seed):
        machine = Machine(rate=48_000, resonance=0.1, rpm=rpm, seed=seed)
        return rows(machine.fault(part, modulation=1) + 0.3 * machine.white(), 16_384)

    model = fitted({name: knocks(name, 1770, 0)[:1] for name in ("inner", "outer")})
    why = model.explain(knocks(part, rpm, 1)[0])
    assert why.classes[why.beat.argmax()] == part
    assert why.beat.max() > 0.5


@pytest.mark.parametrize("noise", ["white", "pink"])
@pytest.mark.parametrize("part", FAULTS)
def test_a_clean_window_is_named_and_accepted_from_noisy_shots(part, noise):
    model = fitted({name: rows(faulty(name, 0) + getattr(Machine(seed=2), noise)())[:1] for name in FAULTS})
    queries = rows(faulty(part, 1))
    assert (model.predict(queries) == part).all()
    assert model.declines(queries).mean() <= 0.1


def test_noisy_shots_are_drawn_with_their_noise_and_the_caption_says_so():
    why = fitted({"a": [row(hump(40) + 0.02)]}).explain(row(hump(40)))
    assert why.adapted[0] - why.query == pytest.approx(10 * np.log10(1 + 0.02 / hump(40)), abs=1)
    assert "noisier than the window" in why_caption(why)


@pytest.mark.parametrize("floor", [Machine().white(), Machine().white() + Machine(seed=3).pink()])
def test_shots_of_mere_noise_hide_no_resonance(floor):
    assert fitted({"healthy": rows(floor)[:5]}).declines(rows(Machine().ring(Machine(seed=1).white()))).all()


def test_impacts_on_a_healthy_machines_own_resonance_are_declined():
    def running(seed, knocking):
        machine = Machine(seed=seed)
        return rows((machine.fault("outer") if knocking else machine.ring(machine.white())) + 0.5 * machine.white())

    model = fitted({"healthy": running(0, False)[:5]})
    assert {model.explain(query).reason for query in running(1, True)} == {Doubt.BEAT}
    assert not model.declines(running(1, False)).any()


def test_a_new_fault_is_unclear_though_most_bands_hold_nothing():
    def narrow(ripple):
        return row(1 + 100 * (BAND <= 16) * 10 ** (0.6 * np.sin(BAND / 1.5 + ripple)))

    assert fitted({"a": [narrow(-2.1)], "b": [narrow(2.1)]}).explain(narrow(0)).reason == Doubt.UNCLEAR


def test_shots_from_two_conditions_are_not_blurred_into_one():
    between = np.sqrt(hump(30) * hump(100))
    model = fitted({"both": [row(hump(30)), row(hump(100))], "rival": [row(np.sqrt(hump(30) * between))]})
    assert model.predict([row(hump(30)), row(hump(100))]).tolist() == ["both", "both"]


def test_more_shots_give_a_closer_signature():
    shots, queries = rows(faulty("ball", 0)), rows(faulty("ball", 1))
    grades = [fitted({"ball": shots[:count]}).grades(queries).mean() for count in (1, 3, 20)]
    assert grades[0] < grades[1] < grades[2]


def test_a_constant_shot_is_ignored_beside_real_ones():
    shots = rows(faulty("ball", 0))[:2]
    with_dead = fitted({"ball": np.vstack([rows(np.zeros(2048)), shots])})
    assert with_dead.signatures()[1] == pytest.approx(fitted({"ball": shots}).signatures()[1])


@pytest.mark.parametrize("absent", FAULTS)
@pytest.mark.parametrize("shots", [1, 5])
def test_an_unknown_fault_is_declined(absent, shots):
    model = fitted({part: rows(faulty(part, 0))[:shots] for part in FAULTS if part != absent})
    assert model.declines(rows(faulty(absent, 1))).all()


def test_a_window_halfway_between_two_classes_is_unclear():
    ripple = 10 ** (0.2 * np.sign(np.sin(BAND / 3)))
    model = fitted({"a": [row(hump(60) * ripple)], "b": [row(hump(60) / ripple)]})
    assert model.explain(row(hump(60))).reason == Doubt.UNCLEAR


@pytest.mark.parametrize("noise", [Machine().white(), Machine().pink(), Machine().white().cumsum()])
def test_plain_noise_is_declined(noise):
    assert {one_shot().explain(query).reason for query in rows(noise)} == {Doubt.NOISE}


def test_noise_is_accepted_where_a_healthy_machine_gives_just_that():
    model = fitted({"healthy": rows(Machine().white())[:5], "ball": rows(faulty("ball", 0))[:5]})
    queries = rows(Machine(seed=1).white())
    assert (model.predict(queries) == "healthy").all()
    assert not model.declines(queries).any()


def test_a_constant_window_is_declined_even_if_a_class_is_flat():
    assert fitted({"flat": [row(np.ones(128))]}).explain(rows(np.full(2048, 9.81))).reason == Doubt.CONSTANT


def test_the_explanation_is_what_decided():
    queries = np.vstack([rows(signal)[:3] for signal in (faulty("inner", 1), Machine().pink(), Machine().hum(50))])
    model = one_shot()
    whys = [model.explain(query) for query in queries]
    assert np.array([why.grades for why in whys]) == pytest.approx(model.grades(queries), abs=1e-4)
    assert [why.label for why in whys[:3]] == model.predict(queries[:3]).tolist()
    assert [why.declined for why in whys] == model.declines(queries).tolist()


@given(st.integers(0, 10**6), st.integers(128, 1500), st.integers(1, 4))
def test_any_signal_gets_grades_within_bounds(seed, length, shots):
    chance, time = np.random.default_rng(seed), np.arange(length)
    odd = [
        np.zeros(length),
        time,
        time == chance.integers(length),
        (-1.0) ** time,
        np.sin(time * chance.uniform(0, 3)),
        np.sign(np.sin(time * chance.uniform(0, 1))),
        chance.standard_cauchy(length),
        chance.standard_normal(length).cumsum().cumsum(),
    ]
    features = BandSpectrum(RATE).transform(odd)
    model = Fingerprint().fit(chance.permutation(features)[: 2 * shots], [0, 1] * shots)
    grades = model.grades(features)
    assert ((grades > 0) & (grades <= 1)).all()
    assert model.declines(features)[0]


def test_a_window_is_graded_alike_alone_and_among_others():
    model = fitted({part: rows(faulty(part, 0) + Machine().white())[:1] for part in FAULTS})
    queries = np.vstack([rows(faulty(part, 1) + level * Machine().white())[:2] for part in FAULTS for level in (1, 0)])
    assert model.grades(queries) == pytest.approx(np.vstack([model.grades([query]) for query in queries]), abs=1e-4)


def test_a_pickled_model_grades_the_same():
    queries = rows(faulty("ball", 1))
    assert (pickle.loads(pickle.dumps(one_shot())).grades(queries) == one_shot().grades(queries)).all()


def test_bad_input_is_named():
    window = faulty("ball", 1)[None, :2048]
    with pytest.raises(InputError, match="48000 Hz"):
        one_shot().predict(BandSpectrum(48_000).transform(window))
    with pytest.raises(InputError, match="not made by BandSpectrum"):
        Fingerprint().fit(np.ones((2, 5)), [0, 1])
    with pytest.raises(InputError, match="not 2"):
        one_shot().explain(rows(np.tile(window[0], 2)))
    with pytest.raises(NotFittedError):
        Fingerprint().predict(rows(window[0]))


def test_the_figure_shows_the_deciding_bands_in_hertz():
    why = fitted({"plain": [row(hump(40))], "extra": [row(hump(40) + hump(96))]}).explain(row(hump(40) + hump(96)))
    window, adapted, *_, for_closest, _ = go.Figure(why_figure(why).to_dict(), skip_invalid=False).data
    drawn = why_figure(why).data
    assert (window.name, adapted.name, for_closest.name) == ("This window", "extra, adapted", "For extra")
    assert drawn[-2].x[np.argmax(drawn[-2].y)] == pytest.approx(96 * RATE / 256, abs=100)


def test_figures_keep_names_as_text_and_take_the_given_colours():
    model = fitted({"<b>one</b>": [row(hump(40))]})
    colours = {"<b>one</b>": "#123456"}
    for drawn in (signatures_figure(model, colours), why_figure(model.explain(row(hump(40))), colours)):
        curve = next(trace for trace in go.Figure(drawn.to_dict()).data if "one" in trace.name)
        assert "<b>" not in curve.name
        assert curve.line.color == "#123456"


def test_the_caption_says_what_was_adapted_and_why_a_window_is_declined():
    assert "noise floor" in why_caption(humps().explain(row(hump(40) + 0.01)))
    assert Doubt.FAR in why_caption(humps().explain(row(hump(65))))


@pytest.mark.parametrize(
    ("name", "options", "test", "least"),
    [
        ("cwru-published-11", {}, {}, 99.3),
        ("cwru", {"classes": NINE_FAULTS}, {"test": "other-load"}, 99),
        ("cwru", {"classes": NINE_FAULTS}, {"snr": -4}, 96),
        ("cwru", {"classes": NINE_FAULTS}, {"snr": 0, "noise": "pink"}, 93),
        ("hit-sm", {}, {"test": "other-speed"}, 90),
    ],
)
def test_one_shot_accuracy_on_real_recordings(real_data, name, options, test, least):
    scores = compare(load_dataset(name, **options), methods="recommended", draws=10, jobs=1, **test)
    assert scores.table.accuracy.item() >= least
