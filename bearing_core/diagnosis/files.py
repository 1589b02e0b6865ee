"""The diagnosis of a user's file, and of many as a table, CSV or JSON."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from bearing_core.data.user.files import OwnFile
from bearing_core.diagnosis.baseline.deviation import deviation_record
from bearing_core.diagnosis.knowledge_base import KnowledgeBase
from bearing_core.diagnosis.verdict import Verdict, verdict_on
from bearing_core.errors import InputError
from bearing_core.features.indicators import indicator_cells, indicator_record


@dataclass(frozen=True, eq=False)
class FileDiagnosis:
    """It has a verdict or a problem. It keeps no samples, so a batch of any length fits in memory."""

    name: str
    verdict: Verdict | None = None
    facts: str = ""  # what was read
    notes: tuple[str, ...] = ()
    problem: str | None = None
    simulated: bool = False
    channel: str | None = None
    answerable: bool = False  # other details would solve the problem

    def record(self) -> dict[str, Any]:
        """Plain values, for JSON."""
        verdict = self.verdict
        evidence, votes = (verdict.evidence, verdict.windows) if verdict else (None, None)
        grades = {name: round(grade, 4) for name, grade in verdict.grades.items()} if verdict and votes else None
        periods = verdict.timeline if verdict else ()
        return {
            "file": self.name,
            "channel": self.channel,
            "verdict": verdict and verdict.headline,
            "class": verdict and verdict.label,
            "part": verdict and verdict.part,
            "damaged": verdict and verdict.answer.damaged,
            **deviation_record(verdict.deviation if verdict else None),
            "louder": verdict and verdict.louder and round(verdict.louder, 2),
            **indicator_record(verdict.indicators if verdict else None),
            "sureness": verdict and verdict.answer.sureness,
            "summary": verdict and verdict.summary,
            "closest": verdict and verdict.closest,
            "grade": grades[verdict.closest] if grades and verdict and verdict.closest else None,
            "windows": votes and len(votes.ballots),
            "share": votes and round(max(votes.tally.values()) / len(votes.ballots), 4),
            "location": evidence and evidence.location,
            "envelope": evidence and evidence.summary,
            "agreement": verdict and _agreement(verdict),
            "simulated": self.simulated,
            "problem": self.problem,
            "read": self.facts or None,
            "notes": list(self.notes),
            "timeline": [
                {"start": round(start, 2), "end": round(end, 2), "verdict": answer.headline, "part": answer.part}
                for start, end, answer in periods
            ],
            "grades": grades,
            "votes": votes and votes.names,
        }


def _agreement(verdict: Verdict) -> str | None:
    """Whether the envelope by itself bears out the knowledge base's part. Its silence bears out nothing."""
    if not (verdict.matched and verdict.matched.part and verdict.evidence and verdict.evidence.scores):
        return None
    if not verdict.evidence.location:
        return "unconfirmed"
    return "agree" if verdict.evidence.location == verdict.matched.part else "disagree"


def examine(file: OwnFile, base: KnowledgeBase | None) -> FileDiagnosis:
    """Whatever goes wrong with the file ends up in the diagnosis's `problem`."""
    found = FileDiagnosis(
        file.name, problem=file.problem, simulated=bool(base and base.simulated), answerable=file.answerable
    )
    if not (recording := file.recording):
        return found
    found = replace(found, facts=file.facts, notes=recording.flaws, channel=recording.channel or None)
    try:
        verdict = base.diagnose(recording, orders=file.orders) if base else verdict_on(recording, file.orders)
    except InputError as error:
        return replace(found, problem=str(error))
    return replace(found, verdict=verdict, notes=found.notes + verdict.notes)


def as_json(diagnoses: Sequence[FileDiagnosis]) -> str:
    return json.dumps([each.record() for each in diagnoses], indent=2)


def full_table(diagnoses: Sequence[FileDiagnosis]) -> pd.DataFrame:
    """One row per file, for CSV."""
    records = [each.record() | {"notes": " ".join(each.notes)} for each in diagnoses]
    return pd.DataFrame(records).drop(columns=["timeline", "grades", "votes"]).astype({"windows": "Int64"})


def short_table(diagnoses: Sequence[FileDiagnosis]) -> pd.DataFrame:
    """One row per file, for reading. Columns with nothing in them are dropped."""
    rows = [
        {
            "File": each.name,
            "Channel": each.channel,
            "Answer": each.verdict and each.verdict.headline,
            "How sure": each.verdict and each.verdict.answer.sureness,
            "Distance": each.verdict and each.verdict.deviation and _rounded(each.verdict.deviation.distance),
            "Closest class": each.verdict.closest if each.verdict and not each.verdict.label else None,
            "Condition": each.verdict and _condition(each.verdict),
            **indicator_cells(each.verdict.indicators if each.verdict else None),
            "Problem": each.problem and "see below",
        }
        for each in diagnoses
    ]
    return pd.DataFrame(rows).dropna(axis=1, how="all").fillna("")


def _rounded(distance: float | None) -> str | None:
    return None if distance is None else f"{distance:.1f}"


def _condition(verdict: Verdict) -> str | None:
    """What the answer rests on, where its summary says so."""
    if verdict.evidence and verdict.evidence.rpm_source == "estimated":
        return f"at an estimated {verdict.evidence.rpm:,.0f} rpm"
    conditions = ("if the stated speed is right", "check the speed")
    return next((words for words in conditions if words in verdict.summary), None)
