"""A plug-in. Try it with: bearing-lab --plugin my_method.py"""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from bearing_core import register_method


def band_levels(windows):
    power = np.abs(np.fft.rfft(windows - windows.mean(axis=1, keepdims=True))) ** 2
    return np.log([band.sum(axis=1) / power.sum(axis=1) for band in np.array_split(power, 32, axis=1)]).T


register_method(
    "bands", make_pipeline(FunctionTransformer(band_levels), LogisticRegression(max_iter=1000)), title="My bands"
)
