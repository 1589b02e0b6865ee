"""How the diagnoses of files whose classes are known turned out. Names are read only here, after the diagnosis."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

import pandas as pd

from bearing_core.data.user.classes import propose_classes, spelled_alike
from bearing_core.data.user.names import names_only_its_part, part_named
from bearing_core.diagnosis.files import FileDiagnosis
from bearing_core.diagnosis.verdict import Verdict

RIGHT, PART_ONLY, WRONG, UNDECIDED = "Right", "Part only", "Wrong", "Undecided"


def true_classes(stated: Mapping[str, str | None], classes: Collection[str] = ()) -> dict[str, str]:
    """The files' classes as `stated` in a table or by a pattern, or else as their paths plainly give them.

    Only what can be checked is kept: the knowledge base's `classes`, and parts of the bearing if answers name parts.
    """
    proposal = propose_classes([name.replace("\\", "/") for name in stated], classes)
    proposed = {} if proposal.doubtful else proposal.classes
    said = {
        name: proposed.get(name.replace("\\", "/"), "") if label is None else label for name, label in stated.items()
    }
    by_part = all(map(part_named, classes))
    return {
        name: label
        for name, label in zip(said, spelled_alike(said.values(), classes), strict=True)
        if label in classes or (by_part and part_named(label)) or (classes and stated[name] and not part_named(label))
    }


@dataclass(frozen=True)
class Tally:
    outcomes: tuple[tuple[str, str, str | None], ...]  # of each file: its true class, the outcome and the answer

    def __str__(self) -> str:
        counts, files = Counter(outcome for _, outcome, _ in self.outcomes), len(self.outcomes)
        known = "1 file whose class is" if files == 1 else f"{files:,} files whose classes are"
        partly = f", {counts[PART_ONLY]:,} with just the part right" if counts[PART_ONLY] else ""
        rest = f"{counts[WRONG]:,} wrong, {counts[UNDECIDED]:,} undecided"
        return f"Of {known} known: {counts[RIGHT]:,} right{partly}, {rest}."

    @property
    def table(self) -> pd.DataFrame:
        """One row per true class."""
        rows = []
        for label in dict.fromkeys(true for true, _, _ in self.outcomes):
            own = [(outcome, answer) for true, outcome, answer in self.outcomes if true == label]
            counts = Counter(outcome for outcome, _ in own)
            mistakes = Counter(answer for outcome, answer in own if outcome == WRONG)
            taken_for = ", ".join(f"{answer} ({count})" for answer, count in mistakes.most_common())
            rows.append(
                [label, len(own), counts[RIGHT], counts[PART_ONLY], counts[WRONG], counts[UNDECIDED], taken_for]
            )
        return pd.DataFrame(rows, columns=["True class", "Files", RIGHT, PART_ONLY, WRONG, UNDECIDED, "Taken for"])


def tally(findings: Iterable[FileDiagnosis], truth: Mapping[str, str], classes: Collection[str] = ()) -> Tally | None:
    """None if no diagnosed file's class is known. A class that the knowledge base lacks is checked by its part."""
    outcomes = []
    for finding in findings:
        if (true := truth.get(finding.name)) and (verdict := finding.verdict):
            outcomes.append((true, _outcome(verdict, true, true in classes), verdict.label or verdict.part))
    return Tally(tuple(outcomes)) if outcomes else None


def _outcome(verdict: Verdict, true: str, is_known: bool) -> str:
    part = part_named(true)
    if verdict.label and (is_known or not part):
        return RIGHT if verdict.label == true else WRONG
    if not verdict.part or not part:
        return UNDECIDED
    if verdict.part != part:
        return WRONG
    if verdict.label and not names_only_its_part(verdict.label):  # another size than its own
        return PART_ONLY
    return PART_ONLY if is_known and not names_only_its_part(true) else RIGHT
