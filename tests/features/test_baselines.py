import numpy as np
import pytest
import pywt
from numpy.testing import assert_allclose
from scipy import signal, stats

from bearing_core import InputError, compare, load_dataset
from bearing_core.features import LogSpectrum, Statistics, WaveletPackets

WINDOWS = np.random.default_rng(0).standard_t(4, (5, 2000))


def sine(cycles_per_sample):
    return np.sin(2 * np.pi * cycles_per_sample * np.arange(4096))[np.newaxis]


@pytest.mark.parametrize("length", [256, 301, 2000])
def test_the_log_spectrum_is_welchs(length):
    segment = min(length, 512)
    levels = 10 * np.log10(signal.welch(WINDOWS[:, :length], nperseg=segment)[1][:, 1 : (segment + 1) // 2])
    assert_allclose(LogSpectrum().transform(WINDOWS[:, :length]), levels - levels.mean(axis=1)[:, None], atol=1e-6)


def test_the_statistics_of_a_sine():
    step = Statistics()
    found = dict(zip(step.get_feature_names_out(), step.transform(3 * sine(1 / 64) + 7)[0], strict=True))
    expected = {
        "Log RMS": np.log(3 / 2**0.5),
        "Log peak to peak": np.log(6),
        "Skewness": 0,
        "Log kurtosis": np.log(1.5),
        "Crest factor": 2**0.5,
        "Shape factor": np.pi / 8**0.5,
        "Impulse factor": np.pi / 2,
        "Spectral centroid": 1 / 64,
        "RMS frequency": 1 / 64,
        "Spectral spread": 0,
        "Spectral entropy": 0,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=2e-3)


def test_the_moments_are_scipys():
    features = Statistics().transform(WINDOWS)
    assert_allclose(features[:, 2], stats.skew(WINDOWS, axis=1))
    assert_allclose(np.exp(features[:, 3]), stats.kurtosis(WINDOWS, axis=1, fisher=False))


@pytest.mark.parametrize("band", [0, 5, 18, 31])
def test_a_tone_lands_in_its_wavelet_packet(band):
    assert WaveletPackets().transform(sine((band + 0.5) / 64)).argmax() == band


def test_one_level_of_packets_is_the_wavelet_transform():
    low, high = (np.sum(part**2) for part in pywt.dwt(WINDOWS[0] - WINDOWS[0].mean(), "haar"))
    half = 5 * np.log10(low / high)
    assert_allclose(WaveletPackets("haar", 1).transform(WINDOWS[:1]), [[half, -half]])


@pytest.mark.parametrize("step", [LogSpectrum(), WaveletPackets()])
def test_gain_and_offset_change_no_shape(step):
    assert_allclose(step.transform(1e-7 * WINDOWS + 1e-5), step.transform(WINDOWS), atol=1e-6)
    assert not step.transform(np.ones((1, 512))).round(9).any()


def test_a_constant_window_has_no_statistics():
    with pytest.raises(InputError, match="never changes"):
        Statistics().transform(np.ones((1, 512)))


@pytest.mark.parametrize(
    ("name", "test", "independent_figure"),
    [("cwru", "other-load", 99), ("hit-sm", "other-speed", 77), ("adi", "other-speed", 40), ("adi", "other-load", 31)],
)
def test_the_baseline_to_beat_is_at_full_strength(real_data, name, test, independent_figure):
    dataset = load_dataset(name, **({"window": 4096} if name == "adi" else {}))
    result = compare(dataset, methods="log-spectrum:knn", test=test, draws=20)
    assert result.accuracy("log-spectrum:knn", 1) == pytest.approx(independent_figure, abs=4)
