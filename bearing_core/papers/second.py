"""The second paper: multifractal and alpha-stable features, fused by kernel PCA, with a PSO-LSSVM."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform
from sklearn.pipeline import Pipeline

from bearing_core.arrays import Floats, Ints
from bearing_core.features.multifractal import MULTIFRACTAL_NAMES
from bearing_core.features.stable import STABLE_NAMES
from bearing_core.models import Method
from bearing_core.papers import orderings
from bearing_core.papers.checks import STANDARD_ERRORS, beats, in_draws, in_parts, reaches
from bearing_core.papers.published import PUBLISHED_COMPONENTS, PUBLISHED_SECOND
from bearing_core.papers.study import AS_PUBLISHED, Claim, ClaimResult, Exhibit, Paper, Rerun, Setup, Table
from bearing_core.papers.tables import SPREAD, beside, scored

SHOTS = 10
MFDFA, STABLE, MFDFA_KPCA, STABLE_KPCA, FUSION = FIVE_METHODS = tuple(
    (Method.of(features, "pso-lssvm"), SHOTS) for features in ("mfdfa", "stable", "mfdfa-kpca", "stable-kpca", "fusion")
)
NAMES = {MFDFA: MULTIFRACTAL_NAMES, STABLE: STABLE_NAMES}
# The paper gives no number for "effectively" or for "distinct areas".
EFFECTIVE, DISTINCT = 90, 95
LOST = "Our copy lacks the published values."


@dataclass(frozen=True)
class Fused:
    """One draw's training windows and their components."""

    windows: Ints
    components: Floats
    separation: float  # per cent of them whose nearest neighbour in the first two components is of their own class


def fused(run: Rerun, number: int = 0) -> Fused:
    experiment, (method, shots) = run.experiment, run.plan.here(FUSION)

    def compute() -> Fused:
        windows = run.shots(shots, number)
        components = Pipeline(method.fitted_steps()[:-1]).fit_transform(experiment.features(method)[windows])
        distances, labels = squareform(pdist(components[:, :2])), experiment.split.labels[windows]
        np.fill_diagonal(distances, np.inf)
        return Fused(windows, components, 100 * float(np.mean(labels[distances.argmin(axis=1)] == labels)))

    return experiment.dataset.memo.get(("fused", experiment.outcome_key(method, shots, number)), compute)


def _component_counts(run: Rerun) -> Floats:
    return np.array([fused(run, number).components.shape[1] for number in range(run.draws)], dtype=float)


def _separations(run: Rerun) -> Floats:
    return np.array([fused(run, number).separation for number in range(run.draws)])


def _by_class(values: Floats, labels: np.ndarray, names: Sequence[str], statistic: str) -> pd.DataFrame:
    return (
        pd.DataFrame(values, columns=list(names)).groupby(labels, sort=False).agg(statistic).reset_index(names="Class")
    )


def _waveforms(run: Rerun) -> list[Table]:
    windows = np.array([run.experiment.window(number) for number in run.shots(1)])
    frame = pd.DataFrame({"Class": run.classes, "RMS (g)": windows.std(axis=1), "Peak (g)": abs(windows).max(axis=1)})
    return [Table(frame, "One window of each state, drawn with the seed.", 3)]


def _feature_means(cell: tuple[Method, int], run: Rerun) -> list[Table]:
    """Over the same windows as the verdicts, so that each can be checked here."""
    table = partial(_by_class, run.experiment.features(cell[0]), run.experiment.dataset.labels, NAMES[cell])
    return [
        Table(table("mean"), f"The mean of each feature over all the windows of a class. {LOST}", 3),
        Table(
            table("sem"),
            f"The standard errors of those means. A verdict counts two means as different only if they are more than "
            f"{STANDARD_ERRORS}·√(a² + b²) apart, where a and b are their standard errors.",
            4,
        ),
    ]


def _components(run: Rerun) -> list[Table]:
    components = fused(run).components
    names = [f"Component {number + 1}" for number in range(components.shape[1])]
    count = pd.DataFrame([{"Figure": "Components kept", **beside(PUBLISHED_COMPONENTS, _component_counts(run))}])
    return [
        Table(count, f"Published: one draw. Here: the mean of {run.draws} draws, with their {SPREAD} range."),
        Table(
            _by_class(components, run.experiment.dataset.labels[run.shots(SHOTS)], names, "mean"),
            f"The mean of each component over the first draw's training windows. {LOST}",
            3,
        ),
    ]


def _by_name(run: Rerun, cell: tuple[Method, int]) -> dict[str, orderings.Feature]:
    by_class = run.features(cell[0])
    return {
        name: {label: rows[:, column] for label, rows in by_class.items()} for column, name in enumerate(NAMES[cell])
    }


def _alpha(run: Rerun) -> orderings.Feature:
    return _by_name(run, STABLE)["α"]


def _all_effective(run: Rerun) -> ClaimResult:
    means = [run.accuracies(cell).mean() for cell in FIVE_METHODS]
    return in_parts(
        [mean >= EFFECTIVE for mean in means],
        f"The means are {', '.join(f'{mean:.1f}' for mean in means)} %; {EFFECTIVE} % or more counts as effective.",
    )


def _distinct_areas(run: Rerun) -> ClaimResult:
    separations = _separations(run)
    return in_draws(
        separations >= DISTINCT,
        f"The nearest neighbour is of the same state for {separations.mean():.1f} % of windows, "
        f"and for {DISTINCT} % or more",
    )


def _five_components(run: Rerun) -> ClaimResult:
    counts = _component_counts(run)
    return in_draws(
        counts == PUBLISHED_COMPONENTS, f"On average it takes {counts.mean():.1f}, and exactly {PUBLISHED_COMPONENTS}"
    )


def _another_stable_feature(run: Rerun) -> ClaimResult:
    others = {name: feature for name, feature in _by_name(run, STABLE).items() if name != "α"}
    return orderings.track_severity(others, ">", 1)


SECOND = Paper(
    name="second",
    title="MFDFA, alpha-stable fit and PSO-LSSVM",
    citation="Xiong, Zhang, Lu, Mei and Liang, Shock and Vibration, 2016, doi 10.1155/2016/1232893",
    about="Seven CWRU states, each with 20 windows of 6,000 samples: 10 to learn from, and 10 to test. The text that "
    "we have lacks its tables and symbols, so the records (7 mil for slight, 21 mil for serious, 0 hp), q and the "
    "scales are this project's choices. A claim that fails here may hold for the authors' own.",
    dataset="cwru-published-7",
    setups=(AS_PUBLISHED, Setup("Mixed rates, 5 + 5", windows=10), Setup("One rate, 5 + 5", one_rate=True, windows=10)),
    published=PUBLISHED_SECOND,
    headline=FUSION,
    exhibits=(
        Exhibit("Figure 5", "The seven waveforms", _waveforms),
        Exhibit("Figure 6 and Table 2", "Multifractal spectra and their features", partial(_feature_means, MFDFA)),
        Exhibit("Figure 7 and Table 3", "Alpha-stable densities and their features", partial(_feature_means, STABLE)),
        Exhibit("Figure 8 and Table 4", "The fused features", _components),
        scored("Table 5", "Five feature sets with the PSO-LSSVM", *FIVE_METHODS),
    ),
    claims=(
        Claim(
            "Accuracy",
            "Fusion makes at most one mistake in 70.",
            lambda run: reaches(run, FUSION, run.paper.published_accuracy(FUSION)),
        ),
        Claim("Accuracy", "All five feature sets tell the states apart effectively.", _all_effective),
        Claim(
            "Method ranking",
            "Fusion beats MFDFA, with or without KPCA.",
            lambda run: beats(run, FUSION, MFDFA, MFDFA_KPCA),
        ),
        Claim(
            "Method ranking",
            "Fusion beats the stable features, with or without KPCA.",
            lambda run: beats(run, FUSION, STABLE, STABLE_KPCA),
        ),
        Claim(
            "Features",
            "Two MFDFA features set healthy apart and fall from slight to serious faults.",
            lambda run: orderings.track_severity(_by_name(run, MFDFA), ">", 2),
        ),
        Claim(
            "Features",
            "An MFDFA feature sets healthy apart and rises from slight to serious faults.",
            lambda run: orderings.track_severity(_by_name(run, MFDFA), "<", 1),
        ),
        Claim("Features", "The healthy signal is Gaussian.", lambda run: orderings.healthy_is_gaussian(_alpha(run))),
        Claim("Features", "No fault signal is Gaussian.", lambda run: orderings.faults_are_not_gaussian(_alpha(run))),
        Claim("Features", "α: healthy > ball > inner > outer.", lambda run: orderings.falls_by_part(_alpha(run))),
        Claim(
            "Features", "α falls from slight to serious faults.", lambda run: orderings.falls_with_severity(_alpha(run))
        ),
        Claim(
            "Features",
            "Another stable feature sets healthy apart and falls from slight to serious faults.",
            _another_stable_feature,
        ),
        Claim(
            "Features",
            "β is close to zero for every fault.",
            lambda run: orderings.faults_are_symmetric(_by_name(run, STABLE)["β"]),
        ),
        Claim("Features", "Five components reach 95 % of the contribution.", _five_components),
        Claim("Features", "Two components put the seven states in distinct areas.", _distinct_areas),
    ),
)
