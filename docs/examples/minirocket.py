"""MiniRocket as a plug-in. It needs aeon, which the extra `minirocket` installs.

bearing-lab compare --plugin minirocket.py --methods minirocket,log-spectrum:knn --test other-load --draws 5
"""

import numpy as np
from aeon.transformations.collection.convolution_based import MiniRocket
from sklearn.linear_model import RidgeClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from bearing_core import register_method


def unit_variance(windows):
    """So that the sensor's gain plays no part."""
    return (windows - windows.mean(axis=1, keepdims=True)) / windows.std(axis=1, keepdims=True)


register_method(
    "minirocket",
    make_pipeline(
        FunctionTransformer(unit_variance),
        MiniRocket(random_state=0),  # takes its thresholds from the shots, so it is fitted in every draw
        StandardScaler(with_mean=False),
        RidgeClassifierCV(alphas=np.logspace(-3, 3, 10)),
    ),
    title="MiniRocket",
    about="about 10,000 convolution features, with a ridge classifier",
)
