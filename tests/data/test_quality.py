import numpy as np
import pytest

from bearing_core.data.quality import find_flaws

NOISE = np.random.default_rng(0).normal(size=20_000)
PHASE = 2 * np.pi * np.arange(20_000)

CLEAN = {
    "noise": NOISE,
    "coarse noise": (NOISE * 2).round(),
    "noise of about one level": (NOISE / 2).round(),
    "offset counts": (NOISE * 30 + 2048).round(),
    "sine": np.sin(PHASE * 0.01234),
    "sine that repeats exactly": np.sin(PHASE / 12),
    "slow sine that repeats exactly": np.sin(PHASE / 400),
    "sine in 8 bits": (127 * np.sin(PHASE * 0.01234)).round(),
    "slow sine in 8 bits": (100.4 * np.sin(PHASE / 1000.3)).round(),
    "sine to four decimals": np.sin(PHASE / 120).round(4),
    "short": NOISE[:3],
}


@pytest.mark.parametrize("name", CLEAN)
def test_a_clean_signal_has_no_flaws(name):
    assert find_flaws(CLEAN[name], 1000) == ()


def test_clipping_is_counted():
    count = np.count_nonzero(abs(NOISE) >= 3)
    assert find_flaws(NOISE.clip(-3, 3), 1000) == (
        f"The signal is clipped: {count} of 20,000 samples sit at -3 and 3.",
    )


@pytest.mark.parametrize(
    "samples",
    [NOISE.clip(max=2.5), (NOISE * 300 + 512).round().clip(0, 1023), np.sin(PHASE / 1000.3).clip(-0.8, 0.8)],
    ids=["one side", "converter counts", "flat tops"],
)
def test_clipping_is_found_and_not_called_a_dropout(samples):
    (flaw,) = find_flaws(samples, 1000)
    assert "clipped" in flaw


@pytest.mark.parametrize(("offset", "held"), [(0, 0), (0, 0.25), (10, 0)])
def test_a_dropout_is_placed_in_time(offset, held):
    samples = NOISE + offset
    samples[5000:5040] = held
    assert find_flaws(samples, 1000) == (f"The signal drops out once: it stays at {held} for 40 samples from 5 s.",)


def test_a_signal_that_is_dead_for_most_of_its_length_is_flagged():
    assert "drops out" in find_flaws(np.where(np.arange(20_000) < 500, NOISE, 0), 1000)[0]


def test_a_constant_is_flagged():
    assert find_flaws(np.full(50, 2.0), 1000) == ("The signal never changes: every sample is 2.",)
