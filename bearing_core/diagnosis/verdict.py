"""The diagnosis of one recording: a knowledge base's match and the envelope's own evidence, as one answer."""

from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from bearing_core.classifiers.fingerprint.classifier import Explanation
from bearing_core.data.bearings import FaultOrders
from bearing_core.data.public.catalogue import HEALTHY
from bearing_core.data.recording import Recording
from bearing_core.data.user.names import part_named
from bearing_core.diagnosis.answers import CANNOT_TELL, Answer, with_envelope
from bearing_core.diagnosis.baseline import ALARM, CHANGED, NORMAL, Baseline, Deviation
from bearing_core.diagnosis.baseline.deviation import FAR_LOUDER
from bearing_core.diagnosis.changes import steady_stretches
from bearing_core.diagnosis.judge import Judge
from bearing_core.diagnosis.locate import FaultEvidence, locate_fault
from bearing_core.diagnosis.votes import Votes
from bearing_core.errors import InputError
from bearing_core.features.indicators import Indicators, indicators

STRETCH_TURNS = 12  # a shorter stretch is too short to judge, and would pass for a change of state
USUAL_SIMILARITY = 0.7  # impacts this like those of the healthy shots belong to the machine


class Period(NamedTuple):
    start: float  # seconds
    end: float
    answer: Answer


@dataclass(frozen=True, eq=False)
class Verdict:
    """The answer, and the evidence for it. Without a knowledge base there are no grades, votes or `why`."""

    answer: Answer
    grades: dict[str, float]  # per class, closest first
    windows: Votes | None
    why: Explanation | None  # the recording's signature beside those of the classes
    evidence: FaultEvidence | None
    matched: Answer | None  # what the knowledge base says without `evidence`
    timeline: tuple[Period, ...] = ()  # empty unless the state changes
    simulated: bool = False
    notes: tuple[str, ...] = ()
    indicators: Indicators | None = None  # of the whole recording
    deviation: Deviation | None = None  # from a knowledge base that is a baseline
    louder: float | None = None  # times the healthy shots' RMS, where that is all that speaks against health

    def __repr__(self) -> str:
        return f"<{self.summary}{' Simulated knowledge base.' if self.simulated else ''}>"

    @property
    def label(self) -> str | None:
        """The class, only when that is sure."""
        return self.answer.label

    @property
    def part(self) -> str | None:
        """The damaged part, or "healthy". It may be known when the class is not."""
        return self.answer.part

    @property
    def state(self) -> str | None:
        """Against a baseline: "normal", "changed", "alarm" or "other conditions"."""
        return self.deviation.state if self.deviation else None

    @property
    def is_worrying(self) -> bool:
        return self.answer.damaged or bool(self.louder) or self.state in (CHANGED, ALARM)

    @property
    def headline(self) -> str:
        return self.answer.headline + (", part of the time" if self.timeline else "")

    @property
    def summary(self) -> str:
        periods = "; ".join(f"{start:.1f} to {end:.1f} s, {answer.headline}" for start, end, answer in self.timeline)
        return self.answer.summary + (f" The state changes within the recording: {periods}." if periods else "")

    @property
    def closest(self) -> str | None:
        return self.label or next(iter(self.grades), None)

    @property
    def votes(self) -> list[str | None]:
        """Each window's class, or None where it is unlike anything known."""
        return self.windows.names if self.windows else []


def verdict_on(recording: Recording, orders: FaultOrders | str | None = None, judge: Judge | None = None) -> Verdict:
    """A recording whose sound changes is also judged stretch by stretch, and damage in any stretch is the answer."""
    name, extremes = recording.name or "The recording", (recording.samples.min(), recording.samples.max())
    if not np.isfinite(extremes).all():
        raise InputError(f"{name} holds a missing or infinite value (NaN or inf).")
    if extremes[0] == extremes[1]:
        raise InputError(f"{name} never changes, so there is nothing to diagnose.")
    case = _Case(recording, FaultOrders.of(orders), judge)
    whole = replace(case.verdict(0, recording.seconds), indicators=indicators(recording))
    rpm = recording.rpm or (whole.evidence and whole.evidence.rpm)
    shortest = max(2 * judge.window / judge.rate if judge else 0, STRETCH_TURNS * 60 / rpm if rpm else 0)
    stretches = steady_stretches(recording, shortest=shortest)
    if len(stretches) == 1:
        return whole

    def state(stretch: tuple[float, float]) -> tuple[str | None, bool]:
        return verdicts[stretch].part, verdicts[stretch].answer.damaged

    def surest(candidates: list[Verdict]) -> Verdict:
        return max(candidates, key=lambda each: (each.answer.damaged, bool(each.part), each.answer.probability or 0))

    verdicts = {stretch: case.verdict(*stretch, must_answer=True) for stretch in stretches}
    runs = [list(run) for _, run in groupby(stretches, key=state)]
    timeline = tuple(Period(run[0][0], run[-1][1], surest([verdicts[each] for each in run]).answer) for run in runs)
    parts = {period.answer.part for period in timeline} - {None}
    if whole.answer.damaged and whole.part and parts <= {whole.part}:
        shown = whole
    elif any(period.answer.damaged for period in timeline):
        shown = surest(list(verdicts.values()))
    elif len(timeline) > 1:  # healthy for a while, and otherwise unknown
        shown = next(each for each in verdicts.values() if each.part != HEALTHY)
    else:
        shown = whole if not whole.answer.damaged or not parts else surest(list(verdicts.values()))
    timeline = timeline if len(timeline) > 1 else ()
    return replace(shown, windows=whole.windows, timeline=timeline, indicators=whole.indicators)


def minding_level(verdict: Verdict, healthy_rms: float | None) -> Verdict:
    """The methods are blind to gain, so a recording far louder than the loudest healthy shot may pass as healthy."""
    answer = verdict.answer
    ratio = verdict.indicators.rms / healthy_rms if verdict.indicators and healthy_rms else 0
    if ratio < FAR_LOUDER or answer.damaged:
        return verdict
    times = f"{ratio:,.{1 if ratio < 10 else 0}f} times"
    reason = (
        f"{answer.reason} But it is far louder than the healthy shots, with {times} the RMS of the loudest. "
        "A changed gain would look the same."
    )
    answer = replace(answer, headline=f"{answer.headline}, but {times} as loud", reason=reason, probability=None)
    return replace(verdict, answer=answer, louder=ratio)


def verdict_against(baseline: Baseline, label: str, recording: Recording, orders: FaultOrders | str | None) -> Verdict:
    """The state of a recording, and the part if its envelope names one. `label` is the baseline's class."""
    deviation = baseline.judge(recording)
    case = _Case(recording, FaultOrders.of(orders), None)
    verdict = Verdict(Answer("", ""), {}, None, None, None, None)
    if deviation.running:
        verdict = case.verdict(0, recording.seconds, must_answer=True)
    part = verdict.evidence.location if verdict.evidence else None
    sound = deviation.state == NORMAL and not part
    answer = Answer(
        deviation.headline(part),
        deviation.summary(part),
        label if sound else None,
        HEALTHY if sound else part,
        bool(part),
    )
    return replace(verdict, answer=answer, indicators=deviation.indicators, deviation=deviation)


class _Case:
    """One recording, ready to be judged over any stretch."""

    def __init__(self, recording: Recording, orders: FaultOrders | None, judge: Judge | None) -> None:
        self.recording, self.orders, self.judge = recording, orders, judge
        self.brought = recording.at_rate(judge.rate) if judge else recording
        self.votes = judge.votes(self.brought, orders) if judge else None

    def verdict(self, start: float, end: float, *, must_answer: bool = False) -> Verdict:
        def cut(recording: Recording) -> np.ndarray:
            return recording.samples[round(start * recording.rate) : round(end * recording.rate)]

        rpm, evidence, notes = self.recording.rpm, None, []
        try:
            evidence = locate_fault(cut(self.recording), rate=self.recording.rate, rpm=rpm, orders=self.orders)
        except InputError as error:
            if not self.judge and not must_answer:
                raise
            notes += [str(error)] * bool(self.orders)
        if evidence and evidence.rpm_source == "estimated":
            rpm = evidence.rpm
            notes.append(f"No shaft speed was given, so it was estimated from the recording as {rpm:,.0f} rpm.")

        why, matched, grades = None, None, {}
        if self.judge and self.votes:
            why, votes = self.judge.compare(cut(self.brought), rpm), self.votes.between(start, end)
            matched, grades = self.judge.answer(why, votes), self.judge.grades(why, votes)
        if evidence:
            answer = with_envelope(matched, evidence, impacts_are_usual=why is not None and _like_healthy(why))
        else:
            answer = matched or Answer(CANNOT_TELL, "This stretch is too short or too quiet.")
        return Verdict(answer, grades, self.votes, why, evidence, matched, notes=tuple(notes))


def _like_healthy(why: Explanation) -> bool:
    healthy = [part_named(label) == HEALTHY for label in why.classes.tolist()]
    return bool((why.similarity[healthy] >= USUAL_SIMILARITY).any())
