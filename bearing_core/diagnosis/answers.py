"""One answer about a recording, as specific as the evidence allows, and how sure it is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.data.bearings import PART_TITLES
from bearing_core.data.public.catalogue import HEALTHY
from bearing_core.data.user.names import names_only_its_part, part_named
from bearing_core.diagnosis.locate import FaultEvidence

DAMAGED, NO_DAMAGE, CANNOT_TELL = "Damaged, part unclear", "No sign of damage", "Cannot tell"
# The least probability at which a part is named states what a wrong answer costs against none, and is not fitted.
PART_PROBABILITY, LIKELY, VERY_LIKELY = 0.7, 0.85, 0.97
LONE_SIZE_PROBABILITY = 0.93  # alone, a size cannot show how much sizes differ
SILENCE = "A weak fault or a stopped machine would look the same."
SURENESS = {VERY_LIKELY: "very likely", LIKELY: "likely", 0.0: "more likely than not"}


@dataclass(frozen=True)
class Answer:
    """`part` is "healthy", "inner", "outer", "ball" or "cage". It can be known when `label`, the class, is not."""

    headline: str
    reason: str
    label: str | None = None
    part: str | None = None
    damaged: bool = False
    probability: float | None = None  # None where nothing calibrated can be said

    @property
    def sureness(self) -> str | None:
        chance = self.probability
        return None if chance is None else next(words for least, words in SURENESS.items() if chance >= least)

    @property
    def summary(self) -> str:
        return f"{self.headline}{f' ({self.sureness})' if self.sureness else ''}. {self.reason}"


def naming(classes: Sequence[str], label: str | None, part: str | None, reason: str, chance: float | None) -> Answer:
    """An answer that names a class or a part. Beside a healthy class, any other class is damage."""
    damaged = part != HEALTHY and (part is not None or HEALTHY in map(part_named, classes))
    return Answer(label or PART_TITLES.get(str(part), NO_DAMAGE), reason, label, part, damaged, chance)


def class_priors(classes: Sequence[str]) -> Floats:
    """With a mean of 1. A part is no likelier for having been taught in more sizes."""
    kinds = [part_named(label) or place for place, label in enumerate(classes)]
    return len(kinds) / len(set(kinds)) / np.array([kinds.count(kind) for kind in kinds])


def from_probabilities(classes: Sequence[str], faults: Floats, bearings: Floats, *, has_speed: bool) -> Answer:
    """For each class, the probability of its fault, and given that, of its very bearing."""
    parts, ranking = list(map(part_named, classes)), np.argsort(-faults, kind="stable")
    label, part, fault, bearing = (each[ranking[0]] for each in (classes, parts, faults.tolist(), bearings.tolist()))
    # Another bearing with the same fault is of the class "inner", but need not be of the class "inner 7 mil".
    says_size = part is not None and (not names_only_its_part(label) or parts.count(part) > 1)
    chance = fault * bearing if says_size else fault
    for_size = LIKELY if parts.count(part) > 1 else LONE_SIZE_PROBABILITY
    if chance >= (for_size if says_size else PART_PROBABILITY) and bearing >= 0.5:
        return naming(classes, label, part, "Its spectrum and its envelope both match that class's shots.", chance)

    chances = {kind: float(faults[[each == kind for each in parts]].sum()) for kind in dict.fromkeys(parts)}
    part = max(filter(None, chances), key=chances.__getitem__, default=None)
    if part and chances[part] >= PART_PROBABILITY:
        closest = next(place for place in ranking if parts[place] == part)
        reason = f"It is most like {classes[closest]}, but may be another bearing or run under other conditions."
        if part == HEALTHY and bearings[closest] < 0.5:  # only the lack of impacts speaks for it
            return Answer(NO_DAMAGE, f"{reason} {SILENCE}")
        return naming(classes, None, part, reason, chances[part])

    damage = sum(chance for kind, chance in chances.items() if kind != HEALTHY and (kind or HEALTHY in chances))
    if damage >= VERY_LIKELY:
        reason = f"It is more like the damaged shots than like a sound bearing, and closest to {label}."
        return Answer(DAMAGED, reason, damaged=True, probability=damage)
    if faults.sum() < 0.5:
        return undecided("It is unlike anything known.", has_speed=has_speed)
    return undecided(f"It is somewhat like {label}, but not clearly enough.", has_speed=has_speed)


def undecided(found: str, *, has_speed: bool) -> Answer:
    helps = "shots taken at this speed and load" + ("" if has_speed else ", or the shaft speed of every recording")
    return Answer(CANNOT_TELL, f"{found} Check that the machine was running. What would help is {helps}.")


def with_envelope(matched: Answer | None, evidence: FaultEvidence, *, impacts_are_usual: bool) -> Answer:
    """What the knowledge base `matched`, if there is one, together with what the envelope shows unaided.

    An envelope that shows nothing changes nothing: a weak fault and a stopped machine show nothing too.
    """
    if part := evidence.location:
        located = naming((), None, part, _sentence(evidence.summary.partition(": ")[2]), LIKELY)
        if not matched or not (matched.label or matched.part):
            return located
        if matched.part == part or (matched.part is None and matched.damaged):
            reason = f"{matched.reason} The envelope points to the {PART_TITLES[part].lower()} by itself."
            chance = matched.probability and max(matched.probability, LIKELY)
            return replace(matched, part=part, damaged=True, reason=reason, probability=chance)
        if matched.part is None:
            return replace(located, headline=matched.headline, label=matched.label, probability=matched.probability)
        reason = (
            f"The knowledge base says “{matched.headline}”, but the envelope points to the "
            f"{PART_TITLES[part].lower()}: check the speed, the bearing and the shots' classes."
        )
        return Answer(DAMAGED, reason, damaged=True)
    found = _sentence(evidence.summary.removeprefix("No part is named").removeprefix(", but").lstrip(": "))
    if matched and evidence.harmless and matched.damaged and not (matched.label or _is_sure_of_part(matched)):
        # Heavy unbalance modulates a sound bearing's noise much as a fault's sidebands do.
        return Answer(CANNOT_TELL, f"{found} {matched.reason} What would help is the bearing's geometry.")
    if matched and (matched.label or matched.part or matched.damaged or not evidence.impacts or impacts_are_usual):
        return matched
    if evidence.impacts:
        return Answer(DAMAGED, found, damaged=True)
    if evidence.scores:
        return Answer(NO_DAMAGE, f"{found} {SILENCE}")
    return Answer(CANNOT_TELL, f"{found} A knowledge base would help too.")


def _is_sure_of_part(answer: Answer) -> bool:
    return answer.part is not None and (answer.probability or 0) >= VERY_LIKELY


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
