"""All that can be said of one file: the knowledge base's verdict, the envelope's evidence, and whether they agree."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from bearing_core.data.bearings import PART_TITLES
from bearing_core.data.public.catalogue import HEALTHY
from bearing_core.data.user.files import OwnFile
from bearing_core.data.user.names import part_named
from bearing_core.diagnosis.knowledge_base import KnowledgeBase
from bearing_core.diagnosis.locate import FaultEvidence, locate_fault
from bearing_core.diagnosis.verdict import Verdict
from bearing_core.errors import InputError

NO_PART = "No part named"
AGREE, DISAGREE, UNCONFIRMED = "agree", "disagree", "unconfirmed"


@dataclass(frozen=True, eq=False)
class FileDiagnosis:
    """It keeps no samples, so a batch of any length fits in memory."""

    name: str
    verdict: Verdict | None = None
    evidence: FaultEvidence | None = None
    facts: str = ""  # what was read
    notes: tuple[str, ...] = ()
    problem: str | None = None
    simulated: bool = False
    channel: str | None = None

    @property
    def envelope(self) -> str | None:
        return PART_TITLES.get(self.evidence.location or "", NO_PART) if self.evidence else None

    @property
    def agreement(self) -> str | None:
        """None unless both have spoken, and the class's name says which part it is about."""
        part = part_named(self.verdict.label) if self.verdict and self.verdict.label else None
        if not part or not self.evidence:
            return None
        if self.evidence.location:
            return AGREE if part == self.evidence.location else DISAGREE
        return AGREE if part == HEALTHY else UNCONFIRMED

    @property
    def conclusion(self) -> str | None:
        """How the two answers stand to each other, in words."""
        if not self.verdict or not self.evidence:
            return None
        label, part = self.verdict.label, str(self.envelope).lower()
        if self.agreement == DISAGREE:
            return (
                f"The two disagree: the knowledge base says {label}, but the envelope points to the {part}. "
                "Check the speed and the bearing, and trust neither answer alone."
            )
        if self.agreement == AGREE:
            return "The knowledge base and the envelope agree."
        if self.agreement == UNCONFIRMED:
            return f"The envelope does not confirm {label}: it names no part, as it may for a weak or diffuse fault."
        if not self.evidence.location:
            return None
        if label:
            return f"The envelope points to the {part}; the name {label} does not say whether that agrees."
        return f"The knowledge base names no class, but the envelope points to the {part}."

    def record(self) -> dict[str, Any]:
        """Plain values, for JSON."""
        verdict, evidence = self.verdict, self.evidence
        return {
            "file": self.name,
            "class": verdict and verdict.label,
            "verdict": verdict and verdict.headline,
            "closest": verdict and verdict.closest,
            "grade": verdict and round(verdict.grades[verdict.closest], 4),
            "windows": verdict and len(verdict.ballots),
            "share": verdict and round(verdict.share, 4),
            "location": evidence and evidence.location,
            "envelope": evidence and evidence.summary,
            "agreement": self.agreement,
            "simulated": self.simulated,
            "problem": self.problem,
            "read": self.facts or None,
            "notes": list(self.notes),
            "channel": self.channel,
            "grades": verdict and {name: round(grade, 4) for name, grade in verdict.grades.items()},
            "votes": verdict and verdict.votes,
        }


def examine(file: OwnFile, base: KnowledgeBase | None) -> FileDiagnosis:
    """Whatever goes wrong with the file ends up in the finding's `problem`."""
    simulated = bool(base and base.simulated)
    if not (recording := file.recording):
        return FileDiagnosis(file.name, problem=file.problem, simulated=simulated)
    verdict, evidence, problems = None, None, []
    notes = list(recording.flaws)
    if base:
        try:
            verdict = base.diagnose(recording, orders=file.orders)
            notes += verdict.notes
        except InputError as error:
            problems.append(str(error))
    if recording.rpm and file.orders:
        try:
            evidence = locate_fault(recording.samples, rate=recording.rate, rpm=recording.rpm, orders=file.orders)
        except InputError as error:
            (notes if verdict else problems).append(str(error))
    elif file.orders or not base:
        missing = " and ".join(["the shaft speed"] * (not recording.rpm) + ["the bearing"] * (not file.orders))
        if base:
            notes.append(f"The envelope was not examined: it needs {missing}.")
        else:
            problems.append(f"For a diagnosis, give a knowledge base, or {missing}.")
    problem, channel = " ".join(problems) or None, recording.channel or None
    return FileDiagnosis(file.name, verdict, evidence, file.facts, tuple(notes), problem, simulated, channel)


def as_json(findings: Sequence[FileDiagnosis]) -> str:
    return json.dumps([finding.record() for finding in findings], indent=2)


def full_table(findings: Sequence[FileDiagnosis]) -> pd.DataFrame:
    """One row per file, for CSV."""
    records = [finding.record() | {"notes": " ".join(finding.notes)} for finding in findings]
    return pd.DataFrame(records).drop(columns=["grades", "votes"]).astype({"windows": "Int64"})


def short_table(findings: Sequence[FileDiagnosis]) -> pd.DataFrame:
    """One row per file, for reading. Columns with nothing in them are dropped."""
    rows = [
        {
            "File": finding.name,
            "Channel": finding.channel,
            "Class": finding.verdict and finding.verdict.headline,
            "Windows": finding.verdict and f"{max(finding.verdict.tally.values())} of {len(finding.verdict.ballots)}",
            "Grade": finding.verdict and f"{finding.verdict.grades[finding.verdict.closest]:.2f}",
            "Envelope": finding.envelope,
            "The two": finding.agreement,
            "Problem": finding.problem and "see below",
        }
        for finding in findings
    ]
    return pd.DataFrame(rows).dropna(axis=1, how="all").fillna("")
