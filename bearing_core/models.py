"""The one table from names to pipelines. Pages and the command line list what it holds.

Every method has a stateless step, computed once per window, and fitted steps, which see the knowledge base alone.
"""

from collections.abc import Callable
from dataclasses import dataclass

from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from bearing_core.classifiers import AGRA, GRA, PSOLSSVM
from bearing_core.classifiers.baselines import bp_network, fair_svm
from bearing_core.classifiers.fingerprint.classifier import Fingerprint
from bearing_core.classifiers.location import NearestRhythm
from bearing_core.data.bearings import FaultOrders
from bearing_core.errors import InputError
from bearing_core.features.base import WindowFeatures
from bearing_core.features.box import BoxCounting
from bearing_core.features.fusion import JointFeatures, KernelFusion
from bearing_core.features.multifractal import Multifractal
from bearing_core.features.rhythm import Rhythm
from bearing_core.features.rms import RMS
from bearing_core.features.spectrum import BandSpectrum
from bearing_core.features.stable import AlphaStable

RECOMMENDED = "recommended"
Steps = list[tuple[str, BaseEstimator]]


@dataclass(frozen=True)
class FeatureSet:
    title: str
    measure: Callable[[float | None, FaultOrders | None], WindowFeatures]
    mixed_units: bool = False  # standardised for every classifier, or the largest feature would decide alone
    fused: bool = False
    needs_speed: bool = False


@dataclass(frozen=True)
class Classifier:
    title: str
    build: Callable[[], BaseEstimator]
    standardised: bool = False
    own_features: FeatureSet | None = None  # a whole method, whose two halves belong together


FEATURES = {
    "box": FeatureSet("Box", lambda *_: BoxCounting()),
    "box-slopes": FeatureSet("Box slopes", lambda *_: BoxCounting(kind="slopes")),
    "box-traditional": FeatureSet("Traditional box", lambda *_: BoxCounting(kind="traditional")),
    "mfdfa": FeatureSet("MFDFA", lambda *_: Multifractal(), mixed_units=True),
    "stable": FeatureSet("Stable", lambda *_: AlphaStable(), mixed_units=True),
    "mfdfa-kpca": FeatureSet("MFDFA with KPCA", lambda *_: Multifractal(), mixed_units=True, fused=True),
    "stable-kpca": FeatureSet("Stable with KPCA", lambda *_: AlphaStable(), mixed_units=True, fused=True),
    "fusion": FeatureSet("Fusion", lambda *_: JointFeatures(), mixed_units=True, fused=True),
    "rms": FeatureSet("Loudness (RMS)", lambda *_: RMS()),
}

CLASSIFIERS = {
    "gra": Classifier("GRA", GRA),
    "agra": Classifier("AGRA", AGRA),
    "svm": Classifier("SVM", fair_svm, standardised=True),
    "pso-lssvm": Classifier("PSO-LSSVM", PSOLSSVM, standardised=True),
    "bp": Classifier("BP network", bp_network, standardised=True),
    RECOMMENDED: Classifier(
        "Recommended", Fingerprint, own_features=FeatureSet("Spectrum", lambda rate, _: BandSpectrum(rate))
    ),
    "rhythm": Classifier("Rhythm", NearestRhythm, own_features=FeatureSet("Rhythm", Rhythm, needs_speed=True)),
}


@dataclass(frozen=True)
class Method:
    """A feature set with a classifier. A whole method has its own name for both."""

    features: str
    classifier: str

    @classmethod
    def of(cls, features: str, classifier: str) -> "Method":
        """`classifier` on `features`; a whole method brings its own features instead."""
        features, classifier = str(features).strip().lower(), str(classifier).strip().lower()
        if classifier not in CLASSIFIERS:
            raise InputError(f"There is no classifier {classifier!r}; choose from {', '.join(CLASSIFIERS)}.")
        if CLASSIFIERS[classifier].own_features:
            return cls(classifier, classifier)
        if features not in FEATURES:
            raise InputError(f"There is no feature set {features!r}; choose from {', '.join(FEATURES)}.")
        return cls(features, classifier)

    @classmethod
    def parse(cls, name: str) -> "Method":
        """From `features:classifier`, as in box:agra, or from the name of a whole method."""
        features, _, classifier = name.strip().lower().rpartition(":")
        if not features and classifier not in WHOLE_METHODS:
            raise InputError(
                f"A method is {', '.join(WHOLE_METHODS)} or features:classifier, such as box:agra; not {name!r}."
            )
        method = cls.of(features, classifier)
        if features not in ("", method.features):
            raise InputError(f"The method {classifier!r} brings its own features, so it cannot take {features!r}.")
        return method

    @property
    def whole(self) -> bool:
        return self.classifier in WHOLE_METHODS

    @property
    def name(self) -> str:
        return self.classifier if self.whole else f"{self.features}:{self.classifier}"

    @property
    def feature_set(self) -> FeatureSet:
        return CLASSIFIERS[self.classifier].own_features or FEATURES[self.features]

    @property
    def title(self) -> str:
        title = CLASSIFIERS[self.classifier].title
        return title if self.whole else f"{self.feature_set.title} + {title}"

    def fitted_steps(self) -> Steps:
        features, classifier = self.feature_set, CLASSIFIERS[self.classifier]
        steps: Steps = []
        if features.mixed_units or classifier.standardised:
            steps.append(("scale", StandardScaler()))
        if features.fused:
            steps.append(("fuse", KernelFusion()))
        return [*steps, ("classify", classifier.build())]


WHOLE_METHODS = tuple(name for name, row in CLASSIFIERS.items() if row.own_features)
LOUDNESS = Method("rms", "gra")  # the baseline that any method must beat
FIRST_PAPER = Method("box", "agra")
METHODS = {
    method.name: method
    for method in (
        *(Method.parse(name) for name in WHOLE_METHODS),
        *(Method.of(features, classifier) for features in FEATURES for classifier in CLASSIFIERS),
    )
}


def make_model(
    features: str = RECOMMENDED,
    classifier: str | None = None,
    *,
    rate: float | None = None,
    orders: FaultOrders | None = None,
) -> Pipeline:
    """A scikit-learn pipeline over windows of shape (n_windows, n_samples). Without names, the recommended method."""
    method = Method.parse(features if classifier is None else f"{features}:{classifier}")
    return Pipeline([("measure", method.feature_set.measure(rate, orders)), *method.fitted_steps()])
