import numpy as np
import plotly.graph_objects as go
import pytest
from numpy.testing import assert_allclose

from bearing_core.features.fusion import KernelFusion
from bearing_core.features.multifractal import mfdfa
from bearing_core.features.stable import AlphaStable
from bearing_core.plots.fusion import contribution_figure
from bearing_core.plots.multifractal import fluctuation_figure, hurst_figure, singularity_figure, tau_figure
from bearing_core.plots.stable import class_densities_figure, density_figure

WINDOWS = np.random.default_rng(0).standard_t(3, (4, 2048)) + 7
LABELS = ["<b>worn</b>", "new", "<b>worn</b>", "new"]
COLOURS = {"new": "#2e9e6b", "absent": "#000000", "<b>worn</b>": "#e0464e"}
ALL, ONE, FITS = mfdfa(WINDOWS), mfdfa(WINDOWS[:1]), AlphaStable().fit_transform(WINDOWS)
BY_CLASS = [
    *(draw(ALL, LABELS, COLOURS) for draw in (hurst_figure, tau_figure, singularity_figure)),
    *(class_densities_figure(FITS, LABELS, COLOURS, log=log) for log in (False, True)),
]
OTHERS = [
    *(draw(ONE) for draw in (fluctuation_figure, hurst_figure, tau_figure, singularity_figure)),
    fluctuation_figure(ALL, [0, 2]),
    density_figure(WINDOWS[0], FITS[0], unit="g"),
    density_figure(WINDOWS, FITS, log=True),
    contribution_figure(KernelFusion().fit(FITS)),
    contribution_figure(KernelFusion().fit(np.ones((2, 3)))),
]


@pytest.mark.parametrize("drawn", BY_CLASS + OTHERS)
def test_figures_pass_validation_and_label_their_axes(drawn):
    checked = go.Figure(drawn.to_dict())
    assert checked.layout.xaxis.title.text
    assert checked.layout.yaxis.title.text


@pytest.mark.parametrize("drawn", BY_CLASS)
def test_classes_keep_their_colours_and_their_names_stay_text(drawn):
    shown = [(trace.name, trace.line.color) for trace in drawn.data[:2]]
    assert shown == [("new", "#2e9e6b"), ("&lt;b&gt;worn&lt;/b&gt;", "#e0464e")]


def test_a_class_curve_is_the_mean_of_its_windows():
    assert_allclose(hurst_figure(ALL, LABELS, COLOURS).data[0].y, (ALL.h[1] + ALL.h[3]) / 2)


def test_the_spectrum_is_marked_with_its_five_features():
    _, points, width, rise = singularity_figure(ONE).data
    marks = [width.name, points.text[1], rise.name, points.text[0], points.text[2]]
    assert_allclose([float(mark.split("= ")[1]) for mark in marks], ONE.features[0], atol=5e-4)


def test_the_fitted_density_lies_over_the_histogram():
    bars, stable, _ = density_figure(WINDOWS, FITS).data
    assert_allclose(np.interp(bars.x, stable.x, stable.y), bars.y, atol=0.05)


def test_the_cut_follows_the_last_component_kept():
    fusion = KernelFusion().fit(WINDOWS[:, :50].T)
    kept, *_, cut = contribution_figure(fusion).data
    assert sum(kept.y[:-1]) < 95 <= sum(kept.y)
    assert cut.x[-1] == kept.x[-1] + 0.5
