"""The first paper: box-counting dimensions with grey relation."""

from functools import partial

import numpy as np
import pandas as pd

from bearing_core.arrays import Floats
from bearing_core.features.box import box_sizes
from bearing_core.models import Method
from bearing_core.papers.checks import beats, in_draws, reaches, stays_below
from bearing_core.papers.published import PUBLISHED_DIMENSIONS, PUBLISHED_FIRST
from bearing_core.papers.study import AS_PUBLISHED, Claim, ClaimResult, Exhibit, Paper, Rerun, Setup, Table
from bearing_core.papers.tables import SPREAD, beside, scored

TRADITIONAL = Method.of("box-traditional", "gra")
GRA, AGRA, SVM, BP = (Method.of("box", classifier) for classifier in ("gra", "agra", "svm", "bp"))
FAULT_TYPES = ("Healthy", "Inner 7 mil", "Ball 7 mil", "Outer 7 mil")
FAULT_SIZES = ("Inner 7 mil", "Inner 14 mil", "Inner 21 mil", "Inner 28 mil")
# The paper gives no number for "poor". The two results that it calls so are 47 % and 55 %.
POOR = 70


def _traditional(classes: tuple[str, ...], run: Rerun) -> list[Table]:
    ours = run.features(TRADITIONAL)
    rows = [{"Class": name, **beside(PUBLISHED_DIMENSIONS[name], ours[name][:, 0])} for name in classes]
    caption = f"Published: one window. Here: the mean of the class's windows, with their {SPREAD} range."
    return [Table(pd.DataFrame(rows), caption, 4)]


def drawn_dimensions(classes: tuple[str, ...], run: Rerun) -> dict[str, Floats]:
    """The improved dimensions of one randomly drawn window of each class."""
    drawn = dict(zip(run.classes, run.experiment.features(GRA)[run.shots(1)], strict=True))
    return {name: drawn[name] for name in classes}


def _improved(classes: tuple[str, ...], run: Rerun) -> list[Table]:
    frame = pd.DataFrame({"Box size k": box_sizes(run.experiment.dataset.window), **drawn_dimensions(classes, run)})
    return [Table(frame, "One window of each class, drawn with the seed. Our copy lacks the published curves.", 3)]


def _health_is_never_mistaken(run: Rerun) -> ClaimResult:
    healthy = run.classes.index("Healthy")
    confusions = np.array([[outcome.confusion for outcome in run.outcomes[method, 10]] for method in (BP, SVM, AGRA)])
    right = confusions[..., healthy, healthy]
    alarms, missed = confusions[..., healthy, :].sum(axis=-1) - right, confusions[..., healthy].sum(axis=-1) - right
    return in_draws(
        ~(alarms + missed).any(axis=0),
        f"False alarms in all draws: {alarms.sum()}; faulty windows called healthy: {missed.sum()}. Both are zero",
    )


FIRST = Paper(
    name="first",
    title="Box counting and grey relation",
    citation="Advances in Mechanical Engineering, 2016, doi 10.1177/1687814016675583",
    about="Eleven CWRU classes at 0 hp, each with 50 windows of 2,048 samples: 10 or 1 to learn from, and 40 to test. "
    "The paper does not give the settings of its SVM and BP network; ours get standardised features.",
    dataset="cwru-published-11",
    setups=(AS_PUBLISHED, Setup("One rate", one_rate=True)),
    published=PUBLISHED_FIRST,
    headline=(AGRA, 10),
    exhibits=(
        Exhibit("Table 2", "Traditional dimension by fault type", partial(_traditional, FAULT_TYPES)),
        Exhibit("Figure 2", "Improved dimensions by fault type", partial(_improved, FAULT_TYPES)),
        Exhibit("Table 3", "Traditional dimension by fault size", partial(_traditional, FAULT_SIZES)),
        Exhibit("Figure 3", "Improved dimensions by fault size", partial(_improved, FAULT_SIZES)),
        scored("Table 4", "Traditional against improved dimensions, ten shots", (TRADITIONAL, 10), (GRA, 10)),
        scored("Table 5", "GRA against AGRA, ten shots", (GRA, 10), (AGRA, 10)),
        scored("Table 6", "BP and SVM against AGRA, ten shots", (BP, 10), (SVM, 10), (AGRA, 10)),
        scored("Table 7", "GRA against AGRA, one shot", (GRA, 1), (AGRA, 1)),
        scored("Table 8", "BP and SVM against AGRA, one shot", (BP, 1), (SVM, 1), (AGRA, 1)),
    ),
    claims=(
        Claim("Accuracy", "GRA reaches 96 % with ten shots.", lambda run: reaches(run, (GRA, 10), 96)),
        Claim("Accuracy", "AGRA reaches 97 % with ten shots.", lambda run: reaches(run, (AGRA, 10), 97)),
        Claim("Accuracy", "AGRA reaches 92 % with one shot.", lambda run: reaches(run, (AGRA, 1), 92)),
        Claim("Accuracy", "BP, SVM and AGRA all tell healthy from faulty.", _health_is_never_mistaken),
        Claim("Method ranking", "AGRA beats GRA with ten shots.", lambda run: beats(run, (AGRA, 10), (GRA, 10))),
        Claim("Method ranking", "AGRA beats GRA with one shot.", lambda run: beats(run, (AGRA, 1), (GRA, 1))),
        Claim("Method ranking", "AGRA beats the SVM with ten shots.", lambda run: beats(run, (AGRA, 10), (SVM, 10))),
        Claim("Method ranking", "AGRA beats the SVM with one shot.", lambda run: beats(run, (AGRA, 1), (SVM, 1))),
        Claim(
            "Method ranking", "AGRA beats the BP network with ten shots.", lambda run: beats(run, (AGRA, 10), (BP, 10))
        ),
        Claim("Method ranking", "AGRA beats the BP network with one shot.", lambda run: beats(run, (AGRA, 1), (BP, 1))),
        Claim("Method ranking", "A BP network does poorly on ten shots.", lambda run: stays_below(run, (BP, 10), POOR)),
        Claim(
            "Features",
            "The traditional dimension tells the classes apart poorly.",
            lambda run: stays_below(run, (TRADITIONAL, 10), POOR),
        ),
        Claim(
            "Features",
            "The improved dimensions beat the traditional one.",
            lambda run: beats(run, (GRA, 10), (TRADITIONAL, 10)),
        ),
    ),
)
