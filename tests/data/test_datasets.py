import numpy as np
import pytest
from scipy.io import savemat
from scipy.signal import hilbert

from bearing_core import FaultOrders, InputError, Recording, compare, load_dataset
from bearing_core.data.loading import default_dataset_name
from bearing_core.data.public.builtin import NotDownloaded
from bearing_core.data.public.rigs import BUILTIN, CWRU
from bearing_core.data.public.simulation import SimulatedRun, simulate


def place(name, samples, **more):
    record = CWRU.records[name]
    record.path.parent.mkdir(parents=True, exist_ok=True)
    savemat(record.path, {**more, f"{record.variable}_DE_time": samples[:, None]})
    return record


def tone(hertz, rate, seconds=2):
    return np.sin(2 * np.pi * hertz * np.arange(int(rate * seconds)) / rate)


def test_the_catalogues_are_complete():
    assert (len(CWRU.records), len(BUILTIN["hit-sm"].records)) == (161, 21)


def test_an_empty_folder_opens_on_the_simulation_but_never_stands_in_for_real_data(no_recordings):
    assert default_dataset_name() == "simulated"
    with pytest.raises(NotDownloaded, match="bearing-lab fetch"):
        load_dataset("cwru")


def test_a_missing_baseline_says_how_to_download_it(no_recordings):
    with pytest.raises(NotDownloaded, match="bearing-lab fetch --dataset cwru"):
        load_dataset("cwru", classes=["Healthy"])


def test_a_partly_filled_folder_gives_what_it_has_at_one_rate(no_recordings):
    place("97", tone(750, 48_000) + 5)
    place("105", tone(750, 12_000))
    dataset = load_dataset("cwru")
    assert default_dataset_name() == "cwru"
    assert dataset.counts == {"Healthy": 11, "Inner 7 mil": 11}
    assert "Ball 7 mil" in dataset.notes[0]
    assert set(np.abs(np.fft.rfft(dataset.windows)).argmax(axis=1)) == {750 * 2048 / 12_000}


def test_a_damaged_file_costs_only_its_class(no_recordings):
    for name in ("105", "118", "130"):
        record = place(name, tone(750, 12_000))
    record.path.write_bytes(b"<html>")
    dataset = load_dataset("cwru")
    assert dataset.classes == ("Inner 7 mil", "Ball 7 mil")
    assert "130.mat is damaged" in dataset.notes[0]


def test_a_file_that_also_holds_another_record_gives_its_own(no_recordings):
    record = place("99", tone(750, 48_000), X098_DE_time=tone(500, 48_000)[:, None])
    assert np.array_equal(record.read().samples, tone(750, 48_000))


def test_a_replaced_file_is_read_afresh(no_recordings):
    place("105", tone(750, 12_000))
    place("118", tone(750, 12_000))
    assert load_dataset("cwru").counts["Ball 7 mil"] == 11
    place("118", tone(750, 12_000, seconds=1))
    assert load_dataset("cwru").counts["Ball 7 mil"] == 5


def test_lowering_the_rate_does_not_alias():
    assert Recording(tone(10_000, 48_000), 48_000).at_rate(12_000).samples[100:-100].std() < 0.01


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"classes": ["Inner 7 mil"]}, "at least two"),
        ({"classes": ["Healthy", "Cracked"]}, "no class 'Cracked'"),
        ({"load": 9}, "no load 9"),
        ({"sensor": "FE"}, "no such choice"),
        ({"window": 3}, "3 is outside"),
        ({"rate": 100}, "no option rate"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(InputError, match=message):
        load_dataset("simulated", **options)


@pytest.mark.parametrize(
    ("name", "orders"), [("6205", (5.4152, 3.5848, 4.7135, 0.39828)), ("6203", (4.9469, 3.0530, 3.9874, 0.3817))]
)
def test_orders_from_geometry_match_the_published_ones(name, orders):
    assert tuple(FaultOrders.from_name(name).hertz(60).values()) == pytest.approx(orders, rel=2e-4)  # rounded geometry


def test_a_bearing_is_known_by_its_full_designation():
    assert FaultOrders.from_name("SKF 6205-2RS JEM") == FaultOrders.from_name("6205")
    with pytest.raises(InputError, match="16205"):
        FaultOrders.from_name("16205")


def test_a_folder_refuses_an_option_of_the_built_in_sets(tmp_path):
    with pytest.raises(InputError, match="no option sensor"):
        load_dataset(tmp_path, sensor="DE")


def test_the_ball_order_can_be_typed_as_a_spin_frequency():
    assert FaultOrders.parse("inner=5.4, outer=3.6, ball_spin=2.35, cage=0.4").ball == 4.7


@pytest.mark.parametrize(("location", "order"), [("inner", 5.4152), ("outer", 3.5848), ("ball", 4.7135)])
@pytest.mark.parametrize("speed", [1800.0, 1200.0])
def test_a_simulated_fault_knocks_at_its_fault_frequency(location, order, speed):
    recording = simulate(SimulatedRun(location, 14, speed=speed))
    spectrum = np.abs(np.fft.rfft(np.abs(hilbert(recording.samples))))
    orders = np.fft.rfftfreq(len(recording.samples), 1 / recording.rate) / (speed / 60)
    assert orders[orders > 3][spectrum[orders > 3].argmax()] == pytest.approx(order, rel=0.01)


def test_the_simulation_is_seeded():
    first, again, other = (simulate(SimulatedRun("inner", 7), seed=seed).samples for seed in (0, 0, 1))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_shots_matter_on_the_simulated_rig():
    one, ten = compare(load_dataset("simulated"), classifiers="agra", shots=[1, 10], draws=10).table["accuracy"]
    assert 40 < one < ten - 10


def test_real_sets_have_the_papers_sizes(real_data):
    assert load_dataset("cwru").counts["Healthy"] == 29
    assert load_dataset("cwru-published-11").windows.shape == (550, 2048)
    assert load_dataset("cwru-published-7").windows.shape == (140, 6000)


def test_the_sensor_offset_of_hit_sm_never_reaches_a_classifier(real_data):
    assert np.abs(load_dataset("hit-sm").windows.mean(axis=1)).max() < 1e-12
