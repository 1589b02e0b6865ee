"""The feature sets and classifiers by name: the built-in ones, and those that plug-ins add."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

from bearing_core.classifiers import AGRA, GRA, PSOLSSVM
from bearing_core.classifiers.baselines import NearestNeighbour, bp_network, fair_svm, forest
from bearing_core.classifiers.fingerprint.classifier import Fingerprint
from bearing_core.classifiers.location import NearestRhythm
from bearing_core.errors import InputError
from bearing_core.features.baselines import LogSpectrum, Statistics, WaveletPackets
from bearing_core.features.box import BoxCounting
from bearing_core.features.fusion import JointFeatures, KernelFusion
from bearing_core.features.multifractal import Multifractal
from bearing_core.features.rhythm import Rhythm
from bearing_core.features.rms import RMS
from bearing_core.features.signature import SignatureFeatures
from bearing_core.features.stable import AlphaStable
from bearing_core.models.estimators import as_classifier, as_feature_set, as_whole_method
from bearing_core.models.parts import Classifier, FeatureSet
from bearing_core.plugins import load_installed

Part = TypeVar("Part", FeatureSet, Classifier)

RECOMMENDED = "recommended"
_FUSE = (("fuse", KernelFusion()),)

FEATURES = {
    row.name: row
    for row in (
        FeatureSet("box", "Box", (BoxCounting(),)),
        FeatureSet("box-slopes", "Box slopes", (BoxCounting(kind="slopes"),)),
        FeatureSet("box-traditional", "Traditional box", (BoxCounting(kind="traditional"),)),
        FeatureSet("mfdfa", "MFDFA", (Multifractal(),), mixed_units=True),
        FeatureSet("stable", "Stable", (AlphaStable(),), mixed_units=True),
        FeatureSet("mfdfa-kpca", "MFDFA with KPCA", (Multifractal(),), _FUSE, mixed_units=True),
        FeatureSet("stable-kpca", "Stable with KPCA", (AlphaStable(),), _FUSE, mixed_units=True),
        FeatureSet("fusion", "Fusion", (JointFeatures(),), _FUSE, mixed_units=True),
        FeatureSet("rms", "Loudness (RMS)", (RMS(),)),
        FeatureSet("log-spectrum", "Log spectrum", (LogSpectrum(),)),
        FeatureSet("statistics", "Statistics", (Statistics(),), mixed_units=True),
        FeatureSet("wavelet-packets", "Wavelet packets", (WaveletPackets(),)),
    )
}

CLASSIFIERS = {
    row.name: row
    for row in (
        Classifier("gra", "GRA", GRA(), "grey relational analysis: the class of the most similar shot"),
        Classifier("agra", "AGRA", AGRA(), "adaptive GRA, which also weighs the features for each window"),
        Classifier("svm", "SVM", fair_svm(), "a support vector machine, the usual baseline", standardised=True),
        Classifier(
            "pso-lssvm",
            "PSO-LSSVM",
            PSOLSSVM(),
            "a least-squares SVM, tuned by a particle swarm, as in the second paper",
            standardised=True,
        ),
        Classifier("bp", "BP network", bp_network(), "a small neural network", standardised=True),
        Classifier("knn", "Nearest neighbour", NearestNeighbour(), "the class of the nearest shot"),
        Classifier("prototype", "Prototype", NearestNeighbour("mean"), "the class whose shots' mean is nearest"),
        Classifier("forest", "Forest", forest(), "the vote of a hundred randomised decision trees"),
        Classifier(
            RECOMMENDED,
            "Recommended",
            Fingerprint(),
            "this project's method, which matches the spectrum and the pattern of impacts",
            own_features=FeatureSet(RECOMMENDED, "Signature", (SignatureFeatures(),)),
            judges_recordings=True,
        ),
        Classifier(
            "rhythm",
            "Rhythm",
            NearestRhythm(),
            "measures the rate of impacts per turn of the shaft, so it names parts and not sizes",
            own_features=FeatureSet("rhythm", "Rhythm", (Rhythm(),), needs_speed=True),
        ),
    )
}


def look_up(table: Mapping[str, Part], name: str, kind: str) -> Part:
    name = str(name).strip().lower()
    if name not in table:
        load_installed()
    if name not in table:
        raise InputError(f"There is no {kind} {name!r}; choose from {', '.join(table)}.")
    return table[name]


def register_method(name: str, estimator: Any, *, title: str | None = None, about: str = "") -> None:
    """Offer a scikit-learn classifier over windows, such as a pipeline, on every page and in every command.

    The steps before its last also become a feature set of the same name, to be paired with other classifiers.
    """
    row = as_whole_method(_free(name, CLASSIFIERS, FEATURES), title or name, estimator, about)
    assert row.own_features
    CLASSIFIERS[row.name], FEATURES[row.name] = row, row.own_features


def register_features(name: str, transformer: Any, *, title: str | None = None, mixed_units: bool = False) -> None:
    """Offer a transformer, or a function from windows to rows of features, to be paired with every classifier.

    With `mixed_units`, the features are standardised on the shots for every classifier.
    """
    row = as_feature_set(_free(name, FEATURES), title or name, transformer, mixed_units=mixed_units)
    FEATURES[row.name] = row


def register_classifier(
    name: str, estimator: Any, *, title: str | None = None, about: str = "", standardised: bool = False
) -> None:
    """Offer a scikit-learn classifier over features, to be paired with every feature set.

    With `standardised`, its features are first standardised on the shots.
    """
    row = as_classifier(_free(name, CLASSIFIERS), title or name, estimator, about=about, standardised=standardised)
    CLASSIFIERS[row.name] = row


def _free(name: str, *tables: Mapping[str, FeatureSet | Classifier]) -> str:
    """A name travels in addresses, commands and files. It may replace a user's own, but never a built-in one."""
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.-]{0,39}", name):
        raise InputError(f"A name has up to 40 letters, digits, dots, hyphens and underscores; not {name!r}.")
    if any(name.lower() in table and not table[name.lower()].own for table in tables):
        raise InputError(f"The name {name!r} is built in, so choose another.")
    return name.lower()
