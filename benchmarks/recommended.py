"""The recommended method's speed, against `scipy.signal.welch` alone. Run as `python -m benchmarks.recommended`."""

from functools import partial

import numpy as np
from scipy.signal import welch

from bearing_core import load_dataset
from bearing_core.models import METHODS, RECOMMENDED
from benchmarks.timing import best_seconds


def classify(model, windows, rate, rpm):
    return model.predict(model.method.measure(windows, rate=rate, rpm=rpm))


def main():
    method = METHODS[RECOMMENDED]
    print("| Points | Shots | Speed | Windows a second | Time, against `welch` alone |\n|---|---|---|---|---|")
    for window, shots, rpm in ((2048, 1, 1800), (2048, 1, None), (2048, 20, 1800), (256, 1, 1800), (16_384, 1, 1800)):
        dataset = load_dataset("simulated", window=window)
        windows, labels = dataset.windows, np.unique(dataset.labels, return_inverse=True)[1]
        known = np.concatenate([np.flatnonzero(labels == label)[:shots] for label in np.unique(labels)])
        model = method.fit(method.measure(windows[known], rate=dataset.rate, rpm=rpm), labels[known])
        ours = best_seconds(partial(classify, model, windows, dataset.rate, rpm))
        theirs = best_seconds(partial(welch, windows, nperseg=256))
        given = "given" if rpm else "unknown"
        print(f"| {window:,} | {shots} | {given} | {round(len(windows) / ours, -2):,.0f} | {ours / theirs:.1f} |")


if __name__ == "__main__":
    main()
