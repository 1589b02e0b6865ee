import os
import subprocess
import sys
import threading

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from bearing_core import (
    InputError,
    KnowledgeBase,
    compare,
    load_dataset,
    register_classifier,
    register_features,
    register_method,
)
from bearing_core.evaluation import comparison
from bearing_core.evaluation.experiment import Experiment
from bearing_core.features import RMS, LogSpectrum
from bearing_core.features.base import WindowFeatures
from bearing_core.models import Method
from tests.support.pages import ROOT

DATASET = load_dataset("simulated", classes=["Healthy", "Inner 7 mil", "Outer 7 mil", "Ball 7 mil"])
NEAREST = KNeighborsClassifier(1)


def spectrum(windows):
    return np.log(np.abs(np.fft.rfft(windows))[:, 1:200])


class Answers(ClassifierMixin, BaseEstimator):
    def __init__(self, answer=None):
        self.answer = answer

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return self.answer(len(X))


class Centring(TransformerMixin, BaseEstimator):
    """It says that it needs no fitting, yet it learns."""

    def fit(self, X, y=None):
        self.mean_ = X.mean(axis=0)
        return self

    def transform(self, X):
        return X - getattr(self, "mean_", 0)

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


class Speed(WindowFeatures):
    def __init__(self, rate=None):
        self.rate = rate

    def transform(self, X, rpm=None):
        return np.full((len(X), 2), [self.rate, rpm or 0])


def plain_loop(pipeline, shots=2):
    (draw,) = Experiment(DATASET).split.draw(shots, seed=0, number=0)
    windows, labels = DATASET.windows, DATASET.labels
    named = pipeline.fit(windows[draw.references], labels[draw.references]).predict(windows[draw.queries])
    return 100 * balanced_accuracy_score(labels[draw.queries], named)


@pytest.mark.filterwarnings("ignore:What .* gives for one window")
@pytest.mark.parametrize(
    ("front", "stateless"),
    [
        ([], 0),
        ([FunctionTransformer(spectrum)], 1),
        ([FunctionTransformer(np.square), FunctionTransformer(spectrum), StandardScaler(copy=False)], 2),
        ([LogSpectrum(), PCA(3), FunctionTransformer(np.tanh)], 1),
        ([StandardScaler(), LogSpectrum()], 0),
        ([RMS(), FunctionTransformer(lambda rows: rows / rows.max())], 1),
        ([RMS(), Centring()], 1),
        ([FunctionTransformer(lambda rows: rows[:, None]), FunctionTransformer(lambda rows: rows.std(axis=2))], 0),
    ],
)
def test_only_steps_that_cannot_learn_are_computed_once(front, stateless):
    pipeline = make_pipeline(*front, NEAREST)
    assert len(Method.given(pipeline).feature_set.stateless) == stateless
    result = compare(DATASET, methods={"Mine": pipeline}, shots=2, draws=1)
    assert result.accuracy("Mine", 2) == pytest.approx(plain_loop(pipeline))


def test_a_step_that_mixes_windows_is_pointed_out():
    with pytest.warns(UserWarning, match="depends on other windows"):
        Method.given(make_pipeline(FunctionTransformer(lambda rows: rows - rows.mean(axis=0)), NEAREST))


def test_names_estimators_and_dicts():
    pipeline = make_pipeline(RMS(), NEAREST)
    listed = compare(DATASET, methods=["box:agra", pipeline, make_pipeline(LogSpectrum(), NEAREST)], draws=2)
    assert listed.table["method"].tolist() == ["box:agra", "KNeighborsClassifier", "KNeighborsClassifier 2"]
    named = compare(DATASET, methods={"paper": "box:agra", "Loud": pipeline}, draws=2)
    assert named.table["accuracy"].tolist() == listed.table["accuracy"].tolist()[:2]
    assert compare(DATASET, methods=pipeline, draws=2).table["accuracy"][0] == named.accuracy("Loud", 1)
    with pytest.raises(InputError, match=r"no method 'box:gra'; it has paper, Loud"):
        named.accuracy("box:gra", 1)
    with pytest.raises(InputError, match="with fit and predict"):
        compare(DATASET, methods=[StandardScaler()])


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda count: 1 / 0, "Bad failed with ZeroDivisionError: division by zero"),
        (lambda count: [0], r"shape \(1,\)"),
        (lambda count: None, r"shape \(\)"),
        (lambda count: np.full(count, -1), "predicted -1"),
        (lambda count: np.full(count, np.nan), "predicted nan"),
        (lambda count: ["inner"] * count, "predicted 'inner'"),
    ],
)
def test_a_method_that_fails_costs_only_its_own_row(monkeypatch, jobs, answer, message):
    monkeypatch.setattr(comparison, "_worth_workers", lambda *_: True)
    result = compare(DATASET, methods={"Bad": Answers(answer), "good": "box:gra"}, draws=3, jobs=jobs)
    rows = result.table.set_index("method")
    assert rows["accuracy"].isna().to_dict() == {"good": False, "Bad": True}
    assert rows["error"].str.contains(message).to_dict() == {"good": False, "Bad": True}
    assert rows["error"]["Bad"] in str(result)
    with pytest.raises(InputError, match=message):
        result.accuracy("Bad", 1)


def test_results_are_remembered_by_parameters_and_code(registry):
    scores = []
    for last in (NEAREST, DummyClassifier()):
        register_method("mine", make_pipeline(LogSpectrum(), last))
        scores.append(compare(DATASET, methods="mine", draws=2).accuracy("mine", 1))
    for column in (0, 1):
        register_features("one", lambda windows, column=column: np.outer(windows.std(axis=1), [column]))
        scores.append(compare(DATASET, methods="one:knn", draws=2).accuracy("one:knn", 1))
    assert scores[0] > 90 and scores[1:3] == [25, 25] and scores[3] > 40


def test_a_plug_ins_key_is_the_same_in_every_process_until_its_code_changes(tmp_path):
    code = (ROOT / "docs/examples/my_method.py").read_text() + (
        "class Own(LogisticRegression):\n    def fit(self, X, y):\n        return super().fit(band_levels(X), y)\n"
        "register_method('own', Own())\n"
    )
    for name, text in {"same.py": code, "other.py": code.replace("32", "16")}.items():
        (tmp_path / name).write_text(text)
    program = (
        "import sys, bearing_core as b; from bearing_core.models import METHODS\n"
        "for file in sys.argv[1:]: b.load_plugin(file); print(METHODS['bands'].key, METHODS['own'].key)"
    )
    first, second = (
        subprocess.check_output([sys.executable, "-c", program, *(tmp_path / name for name in names)], cwd=ROOT).split()
        for names in (["same.py"], ["other.py", "same.py"])
    )
    assert first == second[2:] and len(set(second)) == 4


def test_a_remembered_first_draw_leaves_a_long_sweep_parallel(registry, monkeypatch):
    here = os.getpid()
    register_classifier("where", Answers(lambda count: np.full(count, int(os.getpid() != here))))
    compare(DATASET, methods="rms:where", draws=1)
    monkeypatch.setattr(comparison, "_worth_workers", lambda *_: True)
    confusion = compare(DATASET, methods="rms:where", draws=6, jobs=2).confusion("rms:where", 1)
    assert confusion[:, 1].sum() == 2 * confusion[:, 0].sum()  # the second draw is run here, to time it
    assert Experiment(DATASET).knows(Method.parse("rms:where"), 1, 5)


def test_a_method_that_cannot_be_sent_to_a_worker_runs_here(monkeypatch):
    monkeypatch.setattr(comparison, "_worth_workers", lambda *_: True)
    lock = threading.Lock()
    method = Answers(lambda count: np.full(count, int(lock.locked())))
    assert compare(DATASET, methods={"locked": method}, draws=4, jobs=2).accuracy("locked", 1) == 25


def test_an_unseeded_estimator_is_repeatable():
    method = Method.given(make_pipeline(RMS(), RandomForestClassifier(3)))
    first, second = (Experiment(DATASET).trial(method).run(3, 0).confusion for _ in range(2))
    assert (first == second).all()


def test_a_step_gets_the_rate_and_the_speed_unless_that_is_withheld(registry):
    register_features("speed", Speed())
    method, rpm = Method.parse("speed:knn"), DATASET.sources[0].rpm
    assert Experiment(DATASET).features(method)[0].tolist() == [DATASET.rate, rpm]
    assert Experiment(DATASET, use_speed=False).features(method)[0].tolist() == [DATASET.rate, 0]
    result = compare(DATASET, methods="rhythm,speed:knn", draws=1, use_speed=False)
    assert "withheld" in result.table.set_index("method")["error"]["rhythm"]


@pytest.mark.parametrize("name", ["box", "recommended", "a:b", "a,b", "", None])
def test_a_name_that_is_taken_or_cannot_travel_is_refused(registry, name):
    with pytest.raises(InputError, match="name"):
        register_method(name, NEAREST)


def test_a_knowledge_base_grades_by_probabilities(registry):
    register_classifier("logistic", LogisticRegression())
    base = KnowledgeBase.from_dataset(DATASET, shots=3, method="log-spectrum:logistic")
    grades = base.diagnose(DATASET.recording(DATASET.sources[2])).grades
    assert next(iter(grades)) == DATASET.sources[2].label
    assert sum(grades.values()) == pytest.approx(1) and min(grades.values()) > 0
