"""A lesson about a run to failure: how long before its loudness does a bearing give itself away?"""

from collections.abc import Collection, Mapping

import streamlit as st

from bearing_core.data.public.rigs import RUNS_TO_FAILURE
from bearing_core.diagnosis.trend import Point
from bearing_core.diagnosis.trend.examples import EXAMPLES, SIMULATED, first_doubling, is_here
from bearing_core.errors import InputError
from bearing_core.plots.trend import warning_figure
from pages.common.downloads import download_button
from pages.common.output import SIMULATED as BADGE
from pages.common.output import Output
from pages.views.diagnose.build import TAB, TREND_TAB
from pages.views.diagnose.trend.view import example


class EarlyWarning:
    scale = 100, "hours"

    def __init__(self) -> None:
        self.key = next(filter(is_here, EXAMPLES))
        self.simulated = self.key == SIMULATED
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f":orange-badge[{BADGE}]" if self.simulated else f":blue-badge[{EXAMPLES[self.key]}]")
            if self.simulated:
                download_button(
                    list(next(iter(RUNS_TO_FAILURE.values())).records.values()), "Get a real run to failure"
                )

    def numbers(self, names: Collection[str], *, whole: bool) -> Mapping[str, str]:
        if not names and not whole:
            return {}
        self.trend = example(self.key)
        alarm = self.trend.first_alarm()
        points = self.trend.lines[alarm.line] if alarm else []
        if not (alarm and alarm.deviation and (doubled := first_doubling(points))):
            raise InputError("Too many files of this run are damaged: download them again.")
        self.alarm, self.doubled = alarm, doubled
        return {
            "lead": _hours(alarm, doubled),
            "alarm": _hours(points[0], alarm),
            "doubling": _hours(points[0], doubled),
            "length": _hours(points[0], points[-1]),
            "loudness": f"{alarm.deviation.loudness:.2f} times",
        }

    def chart(self) -> None:
        Output(self.simulated).chart(warning_figure(self.trend, self.alarm, self.doubled))

    def follow_up(self, address: Mapping[str, str]) -> None:
        st.page_link(
            "pages/diagnose.py",
            label="See and hear this run on Diagnose",
            icon=":material/monitoring:",
            query_params={TAB: TREND_TAB, "run": EXAMPLES[self.key]},
        )


def _hours(start: Point, end: Point) -> str:
    assert start.time and end.time
    return f"{(end.time - start.time).total_seconds() / 3600:.0f} hours"
