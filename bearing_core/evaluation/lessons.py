"""Five short lessons. Each sets up a few experiments, asks for a prediction, and explains what was computed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bearing_core.arrays import Floats
from bearing_core.data.dataset import Dataset
from bearing_core.evaluation.disturbances import UNDISTURBED, Disturbance
from bearing_core.evaluation.experiment import Experiment
from bearing_core.evaluation.splits import Unavailable
from bearing_core.models import Method

Results = Sequence[Floats]  # for each arm, the accuracy of every draw


@dataclass(frozen=True)
class Arm:
    """One bar of a lesson's chart."""

    label: str
    method_name: str = "box:agra"
    shots: int = 1
    test: str = "same-recording"
    disturbance: Disturbance = UNDISTURBED

    @property
    def method(self) -> Method:
        return Method.parse(self.method_name)

    def experiment(self, dataset: Dataset, seed: int) -> Experiment:
        experiment = Experiment(dataset, self.test, self.disturbance, seed)
        if experiment.split.max_shots < self.shots:
            raise Unavailable(f"This lesson needs {self.shots} shots of each class: choose shorter windows.")
        if reason := experiment.why_not(self.method):
            raise Unavailable(f"This lesson is unavailable, because {reason}")
        return experiment


@dataclass(frozen=True)
class Lesson:
    """The first arm is given away in `setting`, as {given}. The `asked` arm is the one to predict."""

    title: str
    setting: str
    question: str
    arms: tuple[Arm, ...]
    explain: Callable[[Results], str]
    asked: int = 1
    worst: bool = False  # the question is about the worst draw, and not the mean

    def answer(self, results: Results) -> float:
        return float(results[self.asked].min() if self.worst else results[self.asked].mean())


def _change(before: float, after: float) -> str:
    if abs(after - before) < 0.05:
        return "changes nothing"
    return f"{'gains' if after > before else 'costs'} {abs(after - before):.1f} points"


def _explain_shots(results: Results) -> str:
    ten, one, three, loudness = (draws.mean() for draws in results)
    return (
        f"Going from ten shots to one {_change(ten, one)}: of 100 windows, {100 - one:.0f} are now missed, against "
        f"{100 - ten:.0f}. Going back up to three shots {_change(one, three)}. For scale, one shot of loudness alone "
        f"scores {loudness:.1f} %: that much of the task needs nothing but a level meter."
    )


def _explain_luck(results: Results) -> str:
    one, ten = results
    if one.min() == one.max():
        return f"Every draw scored {one.min():.1f} %, so luck had no say here. Try more classes, or more draws."
    return (
        f"With one shot, the {len(one)} knowledge bases scored from {one.min():.1f} to {one.max():.1f} %, though "
        f"nothing differed between them except which windows were drawn. With ten shots they span "
        f"{ten.max() - ten.min():.1f} points, against {one.max() - one.min():.1f}. A result from a single draw is one "
        "ticket in this lottery, so ask for the mean and the range of many."
    )


def _explain_features(results: Results) -> str:
    box_gra, one_svm, box_svm, one_gra = (draws.mean() for draws in results)
    features_matter = abs(box_gra - one_gra) > abs(box_svm - box_gra)
    return (
        f"Changing only the classifier, from GRA to an SVM, {_change(box_gra, box_svm)}. Changing only the features, "
        f"to the one traditional dimension, {_change(box_gra, one_gra)}, and bringing in the SVM then "
        f"{_change(one_gra, one_svm)}. "
        + (
            "Here the features matter more: no classifier can recover what was not measured."
            if features_matter
            else "Here, unusually, the choice of classifier matters more than these features do."
        )
    )


def _explain_noise(results: Results) -> str:
    clean, gain, noise, best_clean, best_gain, best_noise = (draws.mean() for draws in results)
    return (
        f"For the paper's method, the changed gain {_change(clean, gain)}, and noise as strong as the signal "
        f"{_change(clean, noise)}. A box count grows with amplitude, so to it a louder sensor is another bearing. "
        "The recommended method compares the shape of the spectrum and allows for a noise floor: for it, the gain "
        f"{_change(best_clean, best_gain)} and the noise {_change(best_clean, best_noise)}."
    )


def _explain_unseen(results: Results) -> str:
    same, unseen, spectrum, rhythm = (draws.mean() for draws in results)
    return (
        "The question got easier: only the faulty part is asked for, so even guessing (the grey mark) does better. "
        f"Yet moving to an unseen bearing {_change(same, unseen)}, and the recommended method scores {spectrum:.1f} %. "
        "A test on the same recording rewards recognising one bearing on one rig, which is not the same as recognising "
        "a fault. What another bearing with the same fault shares is how often it is struck per turn: the rhythm "
        f"method measures only that, and scores {rhythm:.1f} %."
    )


_GAIN, _NOISE = Disturbance(gain=(0.5, 2.0)), Disturbance("white", 0)

LESSONS = {
    "shots": Lesson(
        "One shot against ten",
        "With ten labelled windows of each class, the first paper's method names **{given}** of the others rightly.",
        "What does it score with just one labelled window of each class?",
        (
            Arm("Ten shots", shots=10),
            Arm("One shot"),
            Arm("Three shots", shots=3),
            Arm("Loudness alone, one shot", "rms:gra"),
        ),
        _explain_shots,
    ),
    "luck": Lesson(
        "The luck of the draw",
        "One shot of each class is drawn at random, many times over. On average the paper's method scores **{given}**.",
        "What does the unluckiest of those draws score?",
        (Arm("One shot"), Arm("Ten shots", shots=10)),
        _explain_luck,
        asked=0,
        worst=True,
    ),
    "features": Lesson(
        "Features against classifier",
        "With three shots, a box dimension at every box size and the simple GRA classifier score **{given}**.",
        "Now measure just one dimension per window, but give it to an SVM. What does that score?",
        (
            Arm("Every box size + GRA", "box:gra", 3),
            Arm("One dimension + SVM", "box-traditional:svm", 3),
            Arm("Every box size + SVM", "box:svm", 3),
            Arm("One dimension + GRA", "box-traditional:gra", 3),
        ),
        _explain_features,
    ),
    "noise": Lesson(
        "Noise and gain",
        "With one shot, and the sensor untouched between learning and testing, the paper's method scores **{given}**.",
        "Someone remounts the sensor, so the same signals arrive at half to twice the size. What does it score now?",
        (
            Arm("Paper's method, untouched"),
            Arm("Paper's method, gain × 0.5 to 2", disturbance=_GAIN),
            Arm("Paper's method, noise at 0 dB", disturbance=_NOISE),
            Arm("Recommended, untouched", "recommended"),
            Arm("Recommended, gain × 0.5 to 2", "recommended", disturbance=_GAIN),
            Arm("Recommended, noise at 0 dB", "recommended", disturbance=_NOISE),
        ),
        _explain_noise,
    ),
    "bearing": Lesson(
        "The unseen bearing",
        "Tested on the very recordings that gave its one shot, the paper's method scores **{given}**.",
        "Now it gets a bearing it has never seen, and need only say which part is damaged. What does it score?",
        (
            Arm("Paper's method, same recording"),
            Arm("Paper's method, unseen bearing", test="unseen-bearing"),
            Arm("Recommended, unseen bearing", "recommended", test="unseen-bearing"),
            Arm("Rhythm, unseen bearing", "rhythm", test="unseen-bearing"),
        ),
        _explain_unseen,
    ),
}
