import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from bearing_core.errors import InputError
from bearing_core.features.box import KINDS, BoxCounting, box_counts, column_ranges, upsample
from bearing_core.features.rms import RMS

batches = arrays(
    np.float64, st.tuples(st.integers(1, 3), st.sampled_from([4, 8, 64])), elements=st.floats(-1e3, 1e3, width=32)
)


def noise(*shape):
    return np.random.default_rng(0).normal(size=shape)


def transcribed_count(x, k):
    """Equations 2–5, one column at a time."""
    columns = [x[k * i : k * i + k + 1] for i in range(len(x) // k)]
    return sum(abs(max(column) - min(column)) for column in columns) / (k / len(x)) + 1


def test_counts_of_a_window_worked_on_paper():
    sizes, counts = box_counts([[0, 2, 1, 5]])
    assert sizes.tolist() == [1, 2]
    assert counts.tolist() == [[(2 + 1 + 4) * 4 + 1, (2 + 4) * 2 + 1]]


@given(batches)
def test_counts_match_the_equations(windows):
    sizes, counts = box_counts(windows)
    np.testing.assert_allclose(counts, [[transcribed_count(x, k) for k in sizes] for x in windows])


@given(batches)
def test_the_columns_drawn_are_the_columns_counted(windows):
    sizes, counts = box_counts(windows)
    for k, count in zip(sizes, counts[0], strict=True):
        lows, highs = column_ranges(windows[0], k)
        assert (highs - lows).sum() * windows.shape[1] / k + 1 == pytest.approx(count)


def test_columns_share_their_edge_sample():
    lows, highs = column_ranges([0, 2, 1, 5, 3, 4, -1], 3)
    assert (lows.tolist(), highs.tolist()) == ([0, -1, -1], [5, 5, -1])


def test_dimension_is_equation_1_at_each_size():
    x = noise(2048)
    expected = [np.log(transcribed_count(x, 2**j)) / np.log(2048 / 2**j) for j in range(11)]
    np.testing.assert_allclose(BoxCounting().transform([x])[0], expected)


def test_traditional_dimension_is_the_least_squares_slope():
    sizes, counts = box_counts(noise(1, 512))
    slope = np.polyfit(np.log(sizes), np.log(counts[0]), 1)[0]
    assert BoxCounting("traditional").transform(noise(1, 512)).item() == pytest.approx(-slope)


def test_a_straight_line_has_slope_one_at_every_size():
    np.testing.assert_allclose(BoxCounting("slopes").transform([np.linspace(0, 1e9, 256)]), 1, atol=1e-6)


def test_brownian_motion_has_dimension_one_and_a_half():
    slopes = BoxCounting("slopes").transform(noise(20, 2**15).cumsum(axis=1))
    assert slopes[:, 7:11].mean() == pytest.approx(1.5, abs=0.04)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("length", [64, 100])
def test_a_constant_window_gives_zeros(kind, length):
    assert not BoxCounting(kind).transform(np.full((1, length), 3.3)).any()


@pytest.mark.parametrize("step", [*map(BoxCounting, KINDS), RMS()], ids=repr)
def test_an_offset_changes_no_feature(step):
    np.testing.assert_allclose(step.transform(noise(3, 300) + 1e4), step.transform(noise(3, 300)), rtol=1e-8)


@pytest.mark.parametrize("step", [*map(BoxCounting, KINDS), BoxCounting(exponent=13), RMS()], ids=repr)
def test_a_batch_equals_its_rows(step):
    windows = noise(70, 2000)
    np.testing.assert_allclose(step.transform(windows), [step.transform([x])[0] for x in windows], rtol=1e-12)


def test_memory_layout_changes_nothing():
    windows = noise(5, 64)
    np.testing.assert_array_equal(box_counts(np.asfortranarray(windows))[1], box_counts(windows)[1])


def test_very_small_units_still_tell_windows_apart():
    quiet, loud = BoxCounting().transform(noise(1, 64) * [[1e-20], [2e-20]])
    np.testing.assert_allclose(loud / quiet, 2)


def test_upsampling_keeps_the_height_of_a_fast_tone():
    def tone(length):
        return np.cos(np.pi * 70 * (np.arange(length) + 0.5) / length)

    np.testing.assert_allclose(upsample([tone(100)])[0], tone(128), atol=1e-12)


def test_other_lengths_are_counted_after_upsampling():
    windows = noise(2, 100)
    np.testing.assert_allclose(box_counts(windows, exponent=9)[1], box_counts(upsample(windows, exponent=9))[1])


@pytest.mark.parametrize("step", [*map(BoxCounting, KINDS), BoxCounting(exponent=9), RMS()], ids=repr)
def test_every_feature_has_a_name(step):
    assert step.fit_transform(noise(2, 100)).shape[1] == len(set(step.get_feature_names_out()))


def test_rms_of_a_sine():
    assert RMS().transform([3 * np.sin(np.arange(100) * np.pi / 10)]).item() == pytest.approx(3 / np.sqrt(2))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: box_counts(noise(1, 3)), "3 samples is too short"),
        (lambda: box_counts(noise(1, 100), exponent=6), "from 7 to 20, not 6"),
        (lambda: box_counts(noise(1, 100), exponent=60), "not 60"),
        (lambda: upsample(noise(1, 100), exponent=7.5), "not 7.5"),
        (lambda: box_counts([[0, 1, np.nan, 2]]), "NaN"),
        (lambda: column_ranges(noise(8), 0), "not 0"),
        (lambda: BoxCounting("boxes").transform(noise(1, 8)), "'boxes'"),
        (lambda: BoxCounting().get_feature_names_out(), "before `fit`"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
