import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bearing_core import KnowledgeBase, load_dataset
from bearing_core.errors import InputError
from bearing_core.evaluation.experiment import Experiment
from bearing_core.evaluation.kept import as_knowledge_base
from bearing_core.evaluation.splits import TESTS
from bearing_core.models import FIRST_PAPER

CLASSES = ["Inner 7 mil", "Inner 14 mil", "Outer 7 mil", "Outer 14 mil"]


def first_draw(test="same-recording"):
    experiment = Experiment(load_dataset("simulated", classes=CLASSES), test)
    return experiment, experiment.split, experiment.split.draw(2, seed=0, number=0)[0]


@pytest.mark.parametrize("test", TESTS)
@given(st.data())
def test_picking_by_hand_keeps_the_test_honest(test, data):
    _, split, draw = first_draw(test)
    windows = data.draw(st.lists(st.sampled_from(split.pickable(draw, 0).tolist()), unique=True, max_size=1))
    windows = list({*windows, int(draw.references[0])})
    edited = split.edited(draw, 0, windows)
    assert set(edited.references) == set(draw.references) ^ set(windows)
    assert not set(edited.references) & set(edited.queries)
    if test == "same-recording":
        assert len(edited.references) + len(edited.queries) == len(split.labels)
    else:
        assert list(edited.queries) == list(draw.queries)


@pytest.mark.parametrize("test", [*TESTS][1:])
def test_a_window_that_a_harder_test_holds_back_cannot_be_picked(test):
    _, split, draw = first_draw(test)
    with pytest.raises(InputError, match="apart from the shots"):
        split.edited(draw, 0, [draw.queries[0]])


def test_two_classes_must_keep_a_shot():
    _, split, draw = first_draw()
    with pytest.raises(InputError, match="two classes"):
        split.edited(draw, 0, draw.references[2:])


def test_the_saved_file_holds_the_very_windows_of_the_draw():
    experiment, split, draw = first_draw("unseen-bearing")
    base = KnowledgeBase.from_bytes(as_knowledge_base(experiment, draw.references, FIRST_PAPER).to_bytes())
    assert [shot.label for shot in base.shots] == list(split.names[draw.references])
    assert [shot.samples for shot in base.shots] == pytest.approx(np.array([*map(experiment.window, draw.references)]))


def test_an_as_published_healthy_window_has_its_true_times_and_is_saved_at_the_files_rate(real_data):
    experiment = Experiment(load_dataset("cwru-published-11"))
    assert experiment.seconds[[1, 51]] == pytest.approx([2048 / 48_000, 2048 / 12_000])
    healthy = as_knowledge_base(experiment, np.array([4, 51]), FIRST_PAPER).shots[0]
    assert healthy.samples == pytest.approx(load_dataset("cwru").windows[1])
