import plotly.graph_objects as go
import pytest

from bearing_core import locate_fault
from bearing_core.classifiers.location import NearestRhythm
from bearing_core.plots.envelope import envelope_figure, rhythm_figure
from bearing_core.plots.style import PART_COLOURS
from tests.support.impacts import Machine


def traces(figure):
    """By name, after Plotly's validation."""
    return {trace.name: trace for trace in go.Figure(figure.to_dict()).data}


def drawn(strength):
    machine = Machine(rpm=1800)
    signal = strength * machine.fault("inner") + machine.white()
    return traces(envelope_figure(locate_fault(signal, rate=machine.rate, rpm=1800, orders="6205")))


def test_the_harmonics_found_are_marked_in_their_parts_colour():
    found = drawn(1)["Harmonics found"]
    assert found.marker.color == PART_COLOURS["inner"]
    assert found.x == pytest.approx([162.5, 324.9, 487.4, 649.8], rel=0.002)


def test_each_line_of_the_axis_title_fits_a_phone():
    machine = Machine(rpm=1800)
    figure = envelope_figure(locate_fault(machine.white(), rate=machine.rate, rpm=1800, orders="6205"))
    assert max(map(len, figure.to_dict()["layout"]["xaxis"]["title"]["text"].split("<br>"))) <= 45


def test_with_no_fault_only_the_fault_frequencies_are_marked():
    names = {"Inner race, 162.5 Hz", "Outer race, 107.5 Hz", "Ball, 141.4 Hz", "Cage, 11.9 Hz"}
    assert drawn(0).keys() - {None} == names


def test_the_closest_class_stands_next_to_the_window_with_its_name_as_text():
    model = NearestRhythm().fit([[1, 0, 0, 0], [0, 1, 0, 0]], ["a", "z<b>"])
    bars = traces(rhythm_figure(model, [0, 0.75, 0, 0], colours={"z<b>": "#123456"}))
    assert list(bars) == ["This window", "z&lt;b&gt;: grade 0.50", "a: grade 0.04"]
    assert bars["z&lt;b&gt;: grade 0.50"].marker.color == "#123456"


def test_impacts_are_marked_with_neither_speed_nor_bearing():
    machine = Machine(rpm=1800)
    found = traces(envelope_figure(locate_fault(machine.fault("outer") + machine.white(), rate=machine.rate)))
    assert found["Harmonics found"].x == pytest.approx([107.5, 215.1, 322.6, 430.2], rel=0.002)
