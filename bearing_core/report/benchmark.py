"""The files that a benchmark can be saved as."""

from collections.abc import Callable
from typing import NamedTuple

from bearing_core.evaluation.benchmark import Benchmark


def _svg(result: Benchmark) -> str:
    from bearing_core.plots.benchmark import benchmark_svg  # Plotly is slow to import

    return benchmark_svg(result)


class Format(NamedTuple):
    title: str
    suffix: str
    write: Callable[[Benchmark], str]


FORMATS = {
    "csv": Format("CSV", ".csv", Benchmark.to_csv),
    "json": Format("JSON", ".json", Benchmark.to_json),
    "markdown": Format("Markdown", ".md", Benchmark.to_markdown),
    "latex": Format("LaTeX", ".tex", Benchmark.to_latex),
    "svg": Format("SVG", ".svg", _svg),
}
