"""The rules that turn results into verdicts. They are the same for both papers."""

from collections.abc import Sequence

import numpy as np

from bearing_core.arrays import Bools, Floats
from bearing_core.evaluation.scores import Cell
from bearing_core.papers.study import FAILS, HOLDS, PARTLY, ClaimResult, Rerun

TYPICAL, POSSIBLE = 0.5, 0.05
RELIABLE, LEAD_POINTS = 0.8, 0.5
STANDARD_ERRORS = 2
RULES = (
    f"A figure holds if at least {100 * TYPICAL:g} % of draws give it, and partly if at least {100 * POSSIBLE:g} % do.",
    f"One method beats another if it wins at least {100 * RELIABLE:g} % of the same draws, and partly if it leads "
    f"by {LEAD_POINTS:g} points or more on average.",
    f"One class lies above another if their means are more than {STANDARD_ERRORS} standard errors apart.",
    "A claim with several parts holds if all of them do, and partly if at least half do.",
    "A result close to one of these limits can fall on either side by chance, the more so with few draws.",
)


def in_draws(true: Bools, what: str) -> ClaimResult:
    """`what` leads up to “in n of m draws”."""
    share = np.mean(true)
    verdict = HOLDS if share >= TYPICAL else PARTLY if share >= POSSIBLE else FAILS
    return ClaimResult(verdict, f"{what} in {np.sum(true)} of {len(true)} draws.")


def in_parts(true: Sequence[bool], evidence: str) -> ClaimResult:
    return ClaimResult(HOLDS if all(true) else PARTLY if 2 * sum(true) >= len(true) else FAILS, evidence)


def reaches(run: Rerun, cell: Cell, target: float) -> ClaimResult:
    accuracies = run.accuracies(cell)
    return in_draws(accuracies >= target, f"The mean is {accuracies.mean():.1f} %. It scores {target:.3g} % or more")


def stays_below(run: Rerun, cell: Cell, limit: float) -> ClaimResult:
    accuracies = run.accuracies(cell)
    return in_draws(accuracies < limit, f"The mean is {accuracies.mean():.1f} %. It scores under {limit:g} %")


def beats(run: Rerun, cell: Cell, *rivals: Cell) -> ClaimResult:
    """It must beat every rival."""
    leads = {rival: run.accuracies(cell) - run.accuracies(rival) for rival in rivals}
    reliable = all(np.mean(lead > 0) >= RELIABLE for lead in leads.values())
    ahead = all(lead.mean() >= LEAD_POINTS for lead in leads.values())
    results = (
        f"Against {method.title}: {np.sum(lead > 0)} draws won, {np.sum(lead == 0)} tied, {np.sum(lead < 0)} lost; "
        f"mean lead {lead.mean():+z.2f} points."
        for (method, _), lead in leads.items()
    )
    return ClaimResult(HOLDS if reliable else PARTLY if ahead else FAILS, " ".join(results))


def standard_error(values: Floats) -> float:
    return float(values.std(ddof=1) / np.sqrt(len(values)))


def margin(first: Floats, second: Floats) -> float:
    """How far apart two means must be to count as different."""
    return STANDARD_ERRORS * float(np.hypot(standard_error(first), standard_error(second)))


def lies_above(higher: Floats, lower: Floats) -> bool:
    return bool(higher.mean() - lower.mean() > margin(higher, lower))


def relation(first: Floats, second: Floats) -> str:
    return ">" if lies_above(first, second) else "<" if lies_above(second, first) else "≈"


def compared(first: Floats, second: Floats) -> str:
    """Two means with their relation and, where that is undecided, the numbers that leave it so."""
    sign, gap = relation(first, second), abs(first.mean() - second.mean())
    undecided = f" (a gap of {gap:.3f}, where more than {margin(first, second):.3f} is needed)"
    return f"{first.mean():z.3f} {sign} {second.mean():z.3f}" + undecided * (sign == "≈")
