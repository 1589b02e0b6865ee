"""Chooses the recommended method's constants, on all three rigs and with each left out in turn.

Run as `python -m benchmarks.constants`. With `--shipped` it skips the search, and scores the shipped constants with
and without each one.
"""

import sys
from dataclasses import asdict, fields, replace
from functools import cache, lru_cache

import numpy as np
import pandas as pd
from scipy.special import softmax

from bearing_core.classifiers.fingerprint.constants import Constants
from bearing_core.classifiers.fingerprint.loss import weigh
from bearing_core.classifiers.fingerprint.patterns import StoredPatterns
from bearing_core.classifiers.fingerprint.spectra import NoisyVersions, fit_spectra
from bearing_core.diagnosis.answers import from_probabilities
from benchmarks.episodes import RIGS, recording_episodes, window_episodes

# The search starts from the first value of each, which is a round guess.
CHOICES = {
    "broad_waves": (4, 2, 8),
    "outlier_db": (3, 4, 6),
    "masking_penalty": (1, 1.5, 2),
    "impulse_weight": (0.2, 0.1, 0.3, 0.5),
    "order_emphasis": (0.5, 0.75, 1),
    "faint_pattern": (0.1, 0.14, 0.17, 0.2, 0.28),
    "empty_similarity": (0.5, 0.4, 0.6, 0.7, 0.8),
    "similarity_without_speed": (0.7, 0.6, 0.65, 0.8),
    "pattern_weight": (3, 2, 2.5, 3.5, 4, 5),
    "sharpness": (5, 3, 4, 6, 7),
    "unknown_similarity": (0.5, 0.4, 0.45, 0.55, 0.6, 0.65, 0.7),
    "unrelated_misfit": (10, 8, 13, 16, 20),
    "same_bearing_lead": (0.5, 0.2, 0.3, 0.4, 0.6),
}
# What each becomes when its term is taken out of the equations.
REMOVED = {
    "broad_waves": 1e-6,
    "outlier_db": 100,
    "masking_penalty": 0,
    "impulse_weight": 0,
    "order_emphasis": 0,
    "faint_pattern": 1e-4,
    "empty_similarity": 0,
    "similarity_without_speed": 1,
    "pattern_weight": 0,
    "sharpness": 1,
    "unknown_similarity": 0,
    "unrelated_misfit": 100,
    "same_bearing_lead": 0,
}
# How much each kind of question counts: about how often a user meets it.
SHARES = {"other conditions": 1, "unseen bearing": 0.5, "one bearing per part": 0.5}
RARE, WITHOUT_SPEED, CLASS_SHARE, WINDOW_SHARE = 0.2, 0.5, 0.4, 0.5
CAUTION = 0.5
LAPSE = 0.005  # so that one hopeless recording cannot decide


@lru_cache(maxsize=2000)
def _spectral_fit(queries, shots, constants):
    return fit_spectra(NoisyVersions(queries, constants), NoisyVersions(shots, constants))


@lru_cache(maxsize=2000)
def _pattern_fit(queries, shots, constants):
    return StoredPatterns(shots, constants).fit(queries)


def weighed(episodes, constants):
    def only(*names):
        return Constants(**{name: getattr(constants, name) for name in names})

    def chosen(fit):
        shape = len(episodes.queries.rate), len(episodes.shots.rate)
        pairs = episodes.asked[:, None], episodes.known
        return type(fit)(*(np.broadcast_to(getattr(fit, field.name), shape)[pairs] for field in fields(fit)))

    spectra = _spectral_fit(episodes.queries, episodes.shots, only("broad_waves", "outlier_db", "masking_penalty"))
    patterns = _pattern_fit(episodes.queries, episodes.shots, only("order_emphasis"))
    return weigh(chosen(spectra), chosen(patterns), np.arange(episodes.known.shape[1])[:, None], constants)


def _log_loss(probabilities, true):
    """A wrong answer costs more than none. Where nothing is true, "none of these" is the right answer."""
    right, wrong = (probabilities * true).sum(axis=1), (probabilities * ~true).sum(axis=1)
    return -np.mean(np.log(np.where(true.any(axis=1), right, 1 - wrong) + LAPSE) + CAUTION * np.log(1 + LAPSE - wrong))


@cache
def cost(rig, others, constants):
    """The log loss of the part and the class of whole recordings, plus the logarithm of the windows' error rates."""
    total = 0.0
    for (kind, use_speed), episodes in recording_episodes(rig, others).items():
        found, same_part = weighed(episodes, constants), episodes.parts == episodes.true_part[:, None]
        # On another rig the true part may be named, and need not be.
        allowed = same_part * (kind == "another rig")
        of_part = _log_loss(found.same_fault * ~allowed, same_part & ~allowed)
        of_class = _log_loss(found.same_fault * found.same_bearing, episodes.same_class)
        total += SHARES.get(kind, RARE) * (1 if use_speed else WITHOUT_SPEED) * (of_part + CLASS_SHARE * of_class)
    for episodes in window_episodes(rig).values():
        soft = softmax(-30 * weighed(episodes, constants).loss, axis=1)
        total += WINDOW_SHARE * np.log((soft * ~episodes.same_class).sum(axis=1).mean() + LAPSE)
    return total


def _others(rig, rigs):
    return tuple(other for other in rigs if other != rig)


def choose(rigs):
    """Coordinate descent. No recording of any other rig plays a part, not even as a foreign one."""
    best, before = Constants(**{name: values[0] for name, values in CHOICES.items()}), None
    while best != before:
        before = best
        for name, values in reversed(CHOICES.items()):
            trials = [replace(best, **{name: value}) for value in values]
            best = min(trials, key=lambda trial: sum(cost(rig, _others(rig, rigs), trial) for rig in rigs))
    return best


def answers(episodes, constants):
    """What a user would be told, beside the truth."""
    found, rows = weighed(episodes, constants), []
    for number, classes in enumerate(episodes.classes.tolist()):
        answer = from_probabilities(classes, found.same_fault[number], found.same_bearing[number], has_speed=True)
        part_is_right = answer.part == episodes.true_part[number]
        class_is_right = answer.label in episodes.classes[number, episodes.same_class[number]]
        rows.append((answer.part, part_is_right, answer.label, class_is_right, answer.sureness))
    return pd.DataFrame(rows, columns=["part", "part is right", "class", "class is right", "sureness"])


def accuracies(rig, constants):
    found = {}
    for key, episodes in window_episodes(rig).items():
        named = weighed(episodes, constants).loss.argmin(axis=1)
        found[key] = 100 * episodes.same_class[np.arange(len(named)), named].mean()
    return found


def figures(rig, constants):
    """Per cent. For whole recordings, right / wrong; the rest is unanswered."""
    found = {(f"window, {test}", speed): f"{score:.1f}" for (test, speed), score in accuracies(rig, constants).items()}
    for (kind, use_speed), episodes in recording_episodes(rig, _others(rig, RIGS)).items():
        told = answers(episodes, constants)
        for what in ("part", "class"):
            right = told[f"{what} is right"]
            found[f"{what}, {kind}", use_speed] = (
                f"{100 * right.mean():.0f} / {100 * (told[what].notna() & ~right).mean():.1f}"
            )
    return pd.Series(found)


def table(constants_for):
    columns = {rig: figures(rig, constants).unstack() for rig, constants in constants_for.items()}
    return pd.concat(columns, axis=1).rename(columns={True: "speed", False: "no speed"}).fillna("").to_string()


def calibration(constants_for):
    """How often an answer is right, by the words that came with it, and by whether its part had any shot."""
    told = pd.concat(
        answers(episodes, constants).assign(taught=kind != "unseen part")
        for rig, constants in constants_for.items()
        for (kind, _), episodes in recording_episodes(rig, _others(rig, RIGS)).items()
    ).dropna(subset="part")
    told["right"] = told["class is right"].where(told["class"].notna(), told["part is right"])
    return (
        pd.concat({"all": told, "taught": told[told.taught]})
        .groupby([pd.Grouper(level=0), "sureness"])
        .right.agg(["mean", "size"])
    )


def worth(constants):
    """What each rig loses without each constant: the rise in cost, and the points of mean accuracy on windows."""

    def scores(trial):
        costs = {("cost", rig): cost(rig, _others(rig, RIGS), trial) for rig in RIGS}
        return pd.Series(costs | {("windows", rig): -np.mean(list(accuracies(rig, trial).values())) for rig in RIGS})

    return pd.DataFrame(
        {name: scores(replace(constants, **{name: value})) for name, value in REMOVED.items()}
    ).T - scores(constants)


def main():
    if "--shipped" not in sys.argv:
        left_out = {rig: choose(_others(rig, RIGS)) for rig in RIGS}
        chosen = {"all three": choose(tuple(RIGS))} | {f"without {rig}": each for rig, each in left_out.items()}
        print(f"Chosen on:\n{pd.DataFrame({name: asdict(each) for name, each in chosen.items()}).to_string()}")
        print(
            f"\nEach rig, with the constants chosen without it:\n{table(left_out)}\n{calibration(left_out)}\n",
            flush=True,
        )
    shipped = dict.fromkeys(RIGS, Constants())
    print(f"With the shipped constants:\n{table(shipped)}\n{calibration(shipped)}")
    print(f"\nWhat is lost without each:\n{worth(Constants()).round(2).to_string()}")


if __name__ == "__main__":
    main()
