import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import butter, sosfilt, welch

from bearing_core import InputError
from bearing_core.features.signature import ORDERS, SignatureFeatures, Signatures, recording_signature
from bearing_core.features.spectrum import band_centres
from tests.support.impacts import Machine

RATE = 12_000


def measured(windows, rate=RATE, rpm=None):
    return Signatures.of(SignatureFeatures(rate).transform(np.atleast_2d(windows), rpm))


def noise(*shape):
    return np.random.default_rng(0).standard_normal(shape)


def whole(samples, rpm):
    return Signatures.of(recording_signature(samples, rate=RATE, rpm=rpm)[None])


def test_without_tones_the_plain_spectrum_is_welchs():
    machine = Machine(seconds=20)
    signal = machine.ring(machine.white()) + 0.3 * machine.white()
    power = welch(signal, nperseg=512, noverlap=384)[1][2:-1]
    gap = measured(signal).plain[0, 1:-1] - 10 * np.log10(power)
    assert np.abs(gap - gap.mean()).max() < 0.3


def test_steady_tones_hardly_change_the_spectrum_of_a_recording():
    signal = noise(3 * RATE)
    tones = np.sin(2 * np.pi * np.outer([351.3, 1777.7, 4020.1], np.arange(len(signal)) / RATE)).sum(axis=0)
    by_welch = 10 * np.log10(welch(signal + tones, nperseg=256)[1] / welch(signal, nperseg=256)[1])
    change = whole(signal + tones, 600).levels[0] - whole(signal, 600).levels[0]
    assert np.ptp(by_welch) > 14 and np.ptp(change) < 4


def test_levelling_does_not_spread_a_strong_tone():
    (levels,) = measured(1000 * np.sin(0.1 * np.arange(8192)) + noise(8192)).levels
    assert levels[40:].std() < 1.5


@pytest.mark.parametrize("resonance", [1500, 4000])
def test_ringing_shows_the_resonance_of_the_impacts_and_not_a_steady_one(resonance):
    times, (floor, *sources) = np.arange(RATE) / RATE, noise(3, RATE)
    struck, steady = (
        sosfilt(butter(4, (centre - 200, centre + 200), "bandpass", fs=RATE, output="sos"), source)
        for centre, source in zip((resonance, 5500 - resonance), sources, strict=True)
    )
    (ringing,) = measured(floor + 30 * struck * (times % 0.05 < 0.015) + 60 * steady).ringing
    assert band_centres(len(ringing), RATE)[ringing.argmax()] == pytest.approx(resonance, abs=300)


@pytest.mark.parametrize(("rate", "length"), [(12_000, 2048), (51_200, 8192), (2_000, 300)])
def test_a_tone_peaks_at_its_frequency(rate, length):
    (levels,) = measured(np.sin(2 * np.pi * 0.2 * np.arange(length)) + 0.01 * noise(length), rate).levels
    hertz = band_centres(len(levels), rate)
    assert hertz[levels.argmax()] == pytest.approx(0.2 * rate, abs=hertz[0])


def test_one_hard_impact_rules_the_plain_spectrum_but_not_the_levelled_one():
    signal = noise(8192)
    signal[4000:4100] += 60 * noise(100) * np.hanning(100)
    found = measured(signal)
    assert found.plain.std() > 2 * found.levels.std()


def test_a_dropout_is_not_levelled_up():
    signal = noise(8192)
    signal[2000:4000] = 3 + 1e-6 * np.sin(np.arange(2000))
    assert measured(signal).levels.std() < 2


@pytest.mark.parametrize("rpm", [600, 1770, 3000])
@pytest.mark.parametrize("order", [1.3, 3.585, 7.1])
def test_the_pattern_peaks_at_the_order_of_the_modulation_at_any_speed(rpm, order):
    (pattern,) = whole(
        noise(5 * RATE) * (1 + 0.8 * np.cos(2 * np.pi * order * rpm / 60 * np.arange(5 * RATE) / RATE)), rpm
    ).patterns
    assert ORDERS[pattern.argmax()] == pytest.approx(order, rel=0.015)


def test_the_size_of_a_pattern_does_not_depend_on_the_length():
    machine = Machine(seconds=8)
    signal = machine.fault("outer", jitter=0) + 0.3 * machine.white()
    short, long = (np.linalg.norm(whole(signal[:count], machine.rpm).patterns) for count in (RATE, 8 * RATE))
    assert short == pytest.approx(long, rel=0.25)
    assert np.linalg.norm(whole(machine.white(), machine.rpm).patterns) < long / 5


@pytest.mark.parametrize(("order", "is_slow"), [(0.4, True), (0.76, True), (3.585, False)])
def test_modulation_slower_than_the_shaft_is_measured_apart(order, is_slow):
    swell = 1 + 0.8 * np.cos(2 * np.pi * order * 30 * np.arange(5 * RATE) / RATE)
    assert (whole(noise(5 * RATE) * swell, 1800).slow[0] > 0.2) == is_slow


def test_only_the_bands_that_impacts_ring_are_impulsive():
    machine = Machine(resonance=0.4, rpm=600)
    (impulsiveness,) = whole(machine.fault("outer") + machine.white(), machine.rpm).impulsiveness
    assert impulsiveness.argmax() in (12, 13) and impulsiveness[:6].max() < impulsiveness.max() - 1


@given(st.sampled_from([128, 700, 2048]), st.integers(-9, 9), st.floats(-1000, 1000))
def test_gain_and_offset_do_not_enter(length, exponent, offset):
    windows, step = noise(2, length), SignatureFeatures(RATE)
    np.testing.assert_allclose(step.transform((windows + offset) * 10.0**exponent), step.transform(windows), atol=0.02)


def test_a_batch_equals_its_rows_at_their_own_speeds():
    windows, speeds, step = noise(4, 2048), [900, 1800, 900, 3000], SignatureFeatures(RATE)
    alone = [step.transform(window[None], rpm)[0] for window, rpm in zip(windows, speeds, strict=True)]
    np.testing.assert_allclose(step.transform(windows, speeds), alone, atol=1e-3)


def test_a_constant_window_is_finite_and_marked():
    rows = SignatureFeatures(RATE).transform(np.vstack([np.full(2048, 7.0), noise(2048)]))
    assert np.isfinite(rows).all() and Signatures.of(rows).varies.tolist() == [False, True]


@pytest.mark.parametrize("length", [128, 2048, 8192])
def test_every_column_has_a_name(length):
    step = SignatureFeatures(RATE)
    assert step.fit_transform(noise(1, length)).shape[1] == len(set(step.get_feature_names_out()))


@pytest.mark.parametrize(
    ("rate", "length", "rpm", "message"),
    [
        (None, 2048, None, "sampling rate"),
        (RATE, 100, None, "too short"),
        (RATE, 2048, -5, "shaft speed"),
        (RATE, 2048, [1, 2], "one for each"),
    ],
)
def test_bad_input_is_named(rate, length, rpm, message):
    with pytest.raises(InputError, match=message):
        measured(noise(length), rate, rpm)
