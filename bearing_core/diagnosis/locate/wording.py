"""The sentences of `FaultEvidence.summary`."""

from collections.abc import Sequence

from bearing_core.data.bearings import PART_TITLES, PARTS
from bearing_core.diagnosis.locate.evidence import Impacts, Line
from bearing_core.diagnosis.locate.explanations import Explanation
from bearing_core.wording import counted

FAULTS = {
    "inner": "an inner-race fault",
    "outer": "an outer-race fault",
    "ball": "a ball fault",
    "cage": "a cage fault",
}
ANY_FAULT = "a bearing fault, or something that strikes in time with the shaft"
BALL_OR_CAGE = "a ball or cage fault"
SHAFT = "multiples of the shaft speed, as from unbalance, a rub or looseness"
MAINS = "the electricity supply"
DRIVE = "the ripple of a variable-speed drive"


def named(passed: Sequence[Explanation], lines: Sequence[Line], *, confirmed: bool) -> str:
    first = passed[0]
    sidebands = sum(line.sideband != 0 for line in lines)
    found = counted(len(lines) - sidebands, "harmonic")
    if sidebands:
        found += f" and {counted(sidebands, 'sideband')}"
    summary = f"{PART_TITLES[first.source]}: impacts repeat at {first.rate:.1f} Hz, its fault frequency, with {found}"
    summary += "." if confirmed else ", if the stated speed is right to within 8 %."
    for other in passed[1:]:
        summary += f" Impacts at {other.rate:.1f} Hz point to the {PART_TITLES[other.source].lower()} as well."
    return summary


def unplaced(impacts: Impacts, best: Explanation, *, has_speed: bool, has_bearing: bool) -> str:
    rate = f"{impacts.hertz:.1f} Hz" + (f" ({impacts.order:.2f} × the shaft speed)" if impacts.order else "")
    opening = f"No part is named, but strong impacts repeat at {rate}. They resemble {impacts.resembles}"
    if not has_speed or not has_bearing:
        missing = _missing(has_speed, has_bearing)
        return f"{opening}: check the speed and the bearing. Naming the part needs {missing}."
    if best.source in PARTS:
        return f"{opening} at {60 * best.shaft:,.0f} rpm, which is not certain: check the speed and the bearing."
    return f"{opening}, but fit no part of this bearing: check the speed and the bearing."


def harmless(hertz: float, cause: str) -> str:
    return f"No part is named: the envelope's strong lines, such as the one at {hertz:.1f} Hz, go with {cause}."


def quiet(*, has_speed: bool, has_bearing: bool) -> str:
    if has_speed and has_bearing:
        return "No part is named: no fault frequency stands out with its harmonics in the envelope spectrum."
    return (
        "No part is named: the envelope spectrum shows no strong, regular impacts. "
        f"For a closer look, give {_missing(has_speed, has_bearing)}."
    )


def _missing(has_speed: bool, has_bearing: bool) -> str:
    return "the bearing" if has_speed else "the shaft speed" if has_bearing else "both the shaft speed and the bearing"
