"""Diagnoses, or a trend, as one HTML file that needs nothing else to be read."""

from collections.abc import Sequence
from datetime import date

import plotly.graph_objects as go
from jinja2 import Environment, PackageLoader
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from bearing_core.diagnosis.files import FileDiagnosis, short_table
from bearing_core.diagnosis.knowledge_base import KnowledgeBase
from bearing_core.diagnosis.trend import Trend
from bearing_core.plots import trend as trend_plots
from bearing_core.plots.diagnosis import votes_figure
from bearing_core.plots.envelope import envelope_figure
from bearing_core.plots.fingerprint import why_caption, why_figure
from bearing_core.plots.style import class_colours

MAX_CHARTED = 40  # files; a browser draws every chart before it shows the report
MAX_CHARTED_LINES = 8


def _chart(figure: go.Figure) -> Markup:
    figure.layout["template"] = {"layout": {"xaxis": {"gridcolor": "#e8ebf0"}, "yaxis": {"gridcolor": "#e8ebf0"}}}
    config = {"displayModeBar": False, "responsive": True}
    return Markup(figure.to_html(include_plotlyjs=False, full_html=False, config=config, validate=False))


def _page(template: str, **values: object) -> str:
    environment = Environment(loader=PackageLoader("bearing_core.report"), autoescape=True)
    return environment.get_template(template).render(
        today=date.today().isoformat(), plotly=Markup(get_plotlyjs()), **values
    )


def trend_report(trend: Trend) -> str:
    return _page(
        "trend.html",
        title="Bearing trend",
        trend=trend,
        simulated=trend.simulated,
        charted=MAX_CHARTED_LINES,
        chart=_chart,
        plots=trend_plots,
    )


def html_report(findings: Sequence[FileDiagnosis], base: KnowledgeBase | None = None) -> str:
    colours = class_colours(base.classes if base else ())
    return _page(
        "report.html",
        title="Bearing diagnosis",
        findings=findings,
        base=base,
        table=short_table(findings),
        simulated=any(finding.simulated for finding in findings),
        charted=MAX_CHARTED,
        votes=lambda windows: _chart(votes_figure(windows, colours)),
        signature=lambda why: _chart(why_figure(why, colours)),
        why_caption=why_caption,
        spectrum=lambda deviation: _chart(chart) if (chart := trend_plots.deviation_figure(deviation)) else "",
        envelope=lambda evidence: _chart(envelope_figure(evidence)),
    )
