"""What every registered method promises."""

import numpy as np
import pytest

from bearing_core import KnowledgeBase, compare, load_dataset, load_plugin, make_model
from bearing_core.evaluation.experiment import Experiment
from bearing_core.models import METHODS, Method
from tests.support.pages import ROOT

DATASET = load_dataset("simulated", classes=["Healthy", "Inner 21 mil", "Outer 21 mil"])
EXPERIMENT = Experiment(DATASET)


@pytest.mark.parametrize("name", [*METHODS, "bands", "bands:knn"])
def test_the_contract(registry, name):
    load_plugin(ROOT / "docs/examples/my_method.py")
    method = Method.parse(name)
    assert (method.name, method.key) == (name, Method.parse(name.upper()).key)

    trial = EXPERIMENT.trial(method)
    (draw,) = trial.split.draw(2, seed=0, number=0)
    model, queries = trial.fit(draw), trial.queries[draw.queries]
    before = queries.copy()
    named, grades = model.predict(queries), model.grades(queries)
    assert grades.shape == (len(queries), 3) and grades.min() >= 0 and grades.max() <= 1 + 1e-9
    assert (grades[np.arange(len(named)), named] == grades.max(axis=1)).all()
    assert (model.votes(queries)[0] == named).all()
    assert (queries == before).all()
    # No test window has a say in another's answer.
    assert model.predict(np.vstack([queries[:1], queries[-1:]])).tolist() == [named[0], named[-1]]

    # As a plain pipeline it is the same method, though fitted afresh.
    pipeline = make_model(name, rate=DATASET.rate)
    (outcome,) = compare(DATASET, methods={"mine": pipeline}, shots=2, draws=1).outcomes_of("mine", 2)
    expected = np.zeros((3, 3))
    np.add.at(expected, (trial.split.labels[draw.queries], named), 1)
    assert (outcome.confusion == expected).all() and np.trace(expected) > 0.4 * len(named)

    base = KnowledgeBase.from_dataset(DATASET, shots=2, method=name)
    assert KnowledgeBase.from_bytes(base.to_bytes()).method == name
