"""From the shots of a draw to a knowledge base that can be saved, and asked about new recordings."""

import numpy as np

from bearing_core.arrays import Ints
from bearing_core.diagnosis.knowledge_base import KnowledgeBase
from bearing_core.diagnosis.shots import Shot
from bearing_core.evaluation.experiment import Experiment
from bearing_core.models import Method
from bearing_core.wording import printable


def as_knowledge_base(experiment: Experiment, references: Ints, method: Method) -> KnowledgeBase:
    """The windows are undisturbed. One that is as published, at another rate, is cut anew from where it begins."""
    dataset, split, shots = experiment.dataset, experiment.split, []
    for position in dict.fromkeys(split.source_of[references].tolist()):
        source = experiment.sources[position]
        samples = dataset.recording(source).at_rate(dataset.rate).samples
        for number in references[split.source_of[references] == position]:
            start = min(round(experiment.seconds[number] * dataset.rate), len(samples) - dataset.window)
            window, label = samples[start : start + dataset.window], split.classes[split.labels[number]]
            rpm = float(source.rpm) if source.rpm else None
            shots.append(
                Shot(window - np.mean(window), label, printable(source.name), start / dataset.rate, rpm, source.orders)
            )
    return KnowledgeBase(tuple(shots), dataset.rate, method.name, dataset.unit, dataset.simulated)
