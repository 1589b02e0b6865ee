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
    return in_draws(accuracies >= target, f"Mean {accuracies.mean():.1f} %; {target:.3g} % or more")


def stays_below(run: Rerun, cell: Cell, limit: float) -> ClaimResult:
    accuracies = run.accuracies(cell)
    return in_draws(accuracies < limit, f"Mean {accuracies.mean():.1f} %; under {limit:g} %")


def beats(run: Rerun, cell: Cell, *rivals: Cell) -> ClaimResult:
    """Judged against the strongest rival."""
    leads = {rival: run.accuracies(cell) - run.accuracies(rival) for rival in rivals}
    (method, _), lead = min(leads.items(), key=lambda pair: pair[1].mean())
    reliable = all(np.mean(each > 0) >= RELIABLE for each in leads.values())
    return ClaimResult(
        HOLDS if reliable else PARTLY if lead.mean() >= LEAD_POINTS else FAILS,
        f"Against {method.title}: {np.sum(lead > 0)} draws won, {np.sum(lead == 0)} tied, {np.sum(lead < 0)} lost; "
        f"mean lead {lead.mean():+z.1f} points.",
    )


def lies_above(higher: Floats, lower: Floats) -> bool:
    error = np.sqrt(higher.var(ddof=1) / len(higher) + lower.var(ddof=1) / len(lower))
    return bool(higher.mean() - lower.mean() > STANDARD_ERRORS * error)


def relation(first: Floats, second: Floats) -> str:
    return ">" if lies_above(first, second) else "<" if lies_above(second, first) else "≈"
