"""How the classes lie in feature space. These are pictures of a whole data set; no score is taken from them."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from bearing_core.arrays import Floats, Ints
from bearing_core.models import Method

GRID_STEPS = 110


def principal_components(features: Floats) -> tuple[Floats, Floats]:
    """The first two of the standardised features, and the share of variance in each."""
    pca = PCA(2, random_state=0)
    standard = np.pad(StandardScaler().fit_transform(features), ((0, 0), (0, int(features.shape[1] == 1))))
    with np.errstate(invalid="ignore"):  # features that never change have no variance to share
        return pca.fit_transform(standard), np.nan_to_num(pca.explained_variance_ratio_)


def eta_squared(features: Floats, labels: np.ndarray) -> Floats:
    """For each feature, the share of its variance that lies between the classes, from 0 to 1."""
    within = sum(features[labels == name].var(axis=0) * np.mean(labels == name) for name in np.unique(labels))
    total = features.var(axis=0)
    return np.divide(total - within, total, out=np.zeros_like(total), where=total > 0)


def regions(shots: Floats, labels: Ints, classifier: str, *, over: Floats) -> tuple[Floats, Floats, Ints]:
    """A grid over the points `over`, with the class named in each cell by a classifier that knows the `shots`."""
    low, high = over.min(axis=0), over.max(axis=0)
    margin = 0.05 * np.where(high - low > 1e-9, high - low, 1)
    across, up = np.linspace(low - margin, high + margin, GRID_STEPS).T
    model = Method.of("box", classifier).fit(shots, labels)
    cells = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
    return across, up, model.predict(cells).reshape(GRID_STEPS, GRID_STEPS)
