"""Chooses the recommended method's constants, on all three rigs and with each left out in turn.

Run as `python -m benchmarks.constants`. With `--shipped` it skips the search, and scores the shipped constants with
and without each one.
"""

import sys
from dataclasses import asdict, fields, replace
from functools import lru_cache
from multiprocessing import Pool
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import softmax

from bearing_core import benchmark
from bearing_core.classifiers.fingerprint import classifier
from bearing_core.classifiers.fingerprint.constants import Constants
from bearing_core.classifiers.fingerprint.loss import weigh
from bearing_core.classifiers.fingerprint.patterns import Patterns, StoredPatterns
from bearing_core.classifiers.fingerprint.spectra import NoisyVersions, fit_spectra
from bearing_core.diagnosis.answers import from_probabilities
from benchmarks.episodes import RIGS, SENSORS, recording_episodes, window_episodes

# These change what is compared, so only a few values are tried, starting from the first.
SPECTRAL = {"outlier_db": (4, 3, 6), "masking_penalty": (2, 1.5, 3), "detail_knee": (0.2, 0.1, 0.14, 0.3)}
PATTERN = {"order_emphasis": (0.5, 0.25, 0.75), "slow_weight": (0.25, 0.15, 0.4)}
# The others follow the gradient from these round guesses, and are pulled back to them a little.
GUESSES = {
    "detail_weight": 5,
    "impulse_weight": 1,
    "ringing_weight": 1,
    "faint_pattern": 0.1,
    "chance_cosine": 0.25,
    "strong_cosine": 0.5,
    "strength_penalty": 0.1,
    "few_turns": 5,
    "pattern_weight": 10,
    "sharpness": 3,
    "least_lead": 0.5,
    "unrelated_distance": 2,
}
# Chosen last, so that its caution costs no part.
SAME_BEARING_LEADS = (0.6, 0.9, 1.05, 1.2, 1.5, 1.8)
RIDGE = 0.5
# What a constant becomes when its term is taken out of the equations, if that is not 0.
REMOVED = {
    "outlier_db": 100,
    "faint_pattern": 1e-4,
    "sharpness": 1,
    "unrelated_distance": 1,
}
# How much each kind of question counts: about how often a user meets it.
SHARES = {"other conditions": 1, "unseen bearing": 0.5, "one bearing per part": 0.5, "unseen part": 0.2}
SHARES |= {"noise": 1, "one fault, noise": 1}  # rare, but naming anything there is the worst mistake
RARE, OTHER_SENSOR, WINDOW_SHARE = 0.1, 0.5, 0.3
CAUTION = 1  # a wrong size, or a wrong part from the spectrum alone, counts twice
LAPSE = 0.005  # so that one hopeless recording cannot decide


@lru_cache(maxsize=2000)
def _spectral_fit(queries, shots, constants):
    return fit_spectra(NoisyVersions.of(queries, constants), NoisyVersions.of(shots, constants), constants)


@lru_cache(maxsize=2000)
def _pattern_fit(queries, shots, constants):
    return StoredPatterns(Patterns.of(shots, constants)).fit(Patterns.of(queries, constants))


@lru_cache(maxsize=2000)
def _asked(compare, episodes, constants):
    """What `compare` finds between every query and every shot, for the pairs that the episodes ask about."""
    fit, shape = (
        compare(episodes.queries, episodes.shots, constants),
        (len(episodes.queries.rate), len(episodes.shots.rate)),
    )
    pairs = episodes.asked[:, None], episodes.known
    return type(fit)(*(np.broadcast_to(getattr(fit, field.name), shape)[pairs] for field in fields(fit)))


def weighed(episodes, constants):
    def only(names):
        return Constants(**{name: getattr(constants, name) for name in names})

    spectra, patterns = _asked(_spectral_fit, episodes, only(SPECTRAL)), _asked(_pattern_fit, episodes, only(PATTERN))
    return weigh(spectra, patterns, np.arange(episodes.known.shape[1])[:, None], constants, episodes.priors)


def _log_loss(probabilities, true, *, caution=0):
    """Where nothing is true, "none of these" is the right answer."""
    right, wrong = (probabilities * true).sum(axis=1), (probabilities * ~true).sum(axis=1)
    return -np.mean(np.log(np.where(true.any(axis=1), right, 1 - wrong) + LAPSE) + caution * np.log(1 + LAPSE - wrong))


def _fault_cost(rig, sensor, others, constants):
    """The log loss of the part of whole recordings with a speed, plus the logarithms of the windows' error rates."""
    total = 0.0
    for (kind, use_speed), episodes in recording_episodes(rig, sensor, others).items():
        if use_speed:
            total += SHARES.get(kind, RARE) * _part_loss(kind, episodes, weighed(episodes, constants))
    for episodes in window_episodes(rig, sensor, others).values():
        soft = softmax(-20 * weighed(episodes, constants).loss, axis=1)
        total += WINDOW_SHARE * np.log((soft * ~episodes.same_class).sum(axis=1).mean() + LAPSE)
    return total


def _bearing_cost(rig, sensor, others, constants):
    """The log loss of what rests on knowing the very bearing: the class, and without the speed the part."""
    total = 0.0
    for (kind, use_speed), episodes in recording_episodes(rig, sensor, others).items():
        found = weighed(episodes, constants)
        of_class = _log_loss(found.same_fault * found.same_bearing, episodes.same_class, caution=CAUTION)
        total += SHARES.get(kind, RARE) * (of_class if use_speed else _part_loss(kind, episodes, found, CAUTION))
    return total


def _part_loss(kind, episodes, found, caution=0):
    allowed = episodes.same_part * ("another rig" in kind)  # there the true part may be named, and need not be
    return _log_loss(found.same_fault * ~allowed, episodes.same_part & ~allowed, caution=caution)


def cost(rig, rigs, constants, of=_fault_cost):
    """Of one rig, to which the other `rigs` lend foreign recordings."""
    usual, *rest = (of(rig, sensor, _others(rig, rigs), constants) for sensor in SENSORS[rig])
    return usual + OTHER_SENSOR * sum(rest)


def _others(rig, rigs):
    return tuple(other for other in rigs if other != rig)


def choose(rigs):
    """No recording of any other rig plays a part, not even as a foreign one."""

    def total(constants, of=_fault_cost):
        return sum(cost(rig, rigs, constants, of) for rig in rigs)

    def descend(start):
        def moved(steps):
            return replace(start, **dict(zip(GUESSES, (guesses * np.exp(steps)).tolist(), strict=True)))

        first = np.log([getattr(start, name) for name in GUESSES] / guesses)
        options = {"eps": 1e-3, "ftol": 2e-4}
        return moved(minimize(lambda x: total(moved(x)) + RIDGE * x @ x, first, method="L-BFGS-B", options=options).x)

    guesses, choices = np.array(list(GUESSES.values())), SPECTRAL | PATTERN
    best = descend(Constants(**GUESSES, **{name: values[0] for name, values in choices.items()}))
    for name, values in choices.items():
        best = min((replace(best, **{name: value}) for value in values), key=total)
    best = descend(best)
    trials = (replace(best, same_bearing_lead=lead) for lead in SAME_BEARING_LEADS)
    return min(trials, key=lambda trial: total(trial, _bearing_cost))


def answers(episodes, constants):
    """What a user would be told, beside the truth."""
    found, rows = weighed(episodes, constants), []
    has_speed = bool(episodes.queries.has_speed.all())
    for number, classes in enumerate(episodes.classes.tolist()):
        answer = from_probabilities(classes, found.same_fault[number], found.same_bearing[number], has_speed=has_speed)
        part_is_right = answer.part == episodes.true_part[number]
        class_is_right = answer.label in episodes.classes[number, episodes.same_class[number]]
        rows.append((answer.part, part_is_right, answer.label, class_is_right, answer.sureness))
    return pd.DataFrame(rows, columns=["part", "part is right", "class", "class is right", "sureness"])


def _usual_recordings(rig):
    return recording_episodes(rig, SENSORS[rig][0], _others(rig, RIGS))


def accuracies(rig, constants):
    found = {}
    for key, episodes in window_episodes(rig, SENSORS[rig][0], _others(rig, RIGS)).items():
        named = weighed(episodes, constants).loss.argmin(axis=1)
        found[key] = 100 * episodes.same_class[np.arange(len(named)), named].mean()
    return found


def figures(rig, constants):
    """Per cent, at the rig's usual sensor. For whole recordings, right / wrong; the rest is unanswered."""
    found = {(f"window, {test}", speed): f"{score:.1f}" for (test, speed), score in accuracies(rig, constants).items()}
    for (kind, use_speed), episodes in _usual_recordings(rig).items():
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
        answers(episodes, constants).assign(taught="unseen part" not in kind)
        for rig, constants in constants_for.items()
        for (kind, _), episodes in _usual_recordings(rig).items()
    ).dropna(subset="part")
    told["right"] = told["class is right"].where(told["class"].notna(), told["part is right"])
    return (
        pd.concat({"all": told, "taught": told[told.taught]})
        .groupby([pd.Grouper(level=0), "sureness"])
        .right.agg(["mean", "size"])
    )


def worth(constants):
    """How much each rig's cost rises without each constant."""

    def costs(trial):
        return pd.Series({rig: sum(cost(rig, RIGS, trial, of) for of in (_fault_cost, _bearing_cost)) for rig in RIGS})

    without = {name: costs(replace(constants, **{name: REMOVED.get(name, 0)})) for name in asdict(constants)}
    return pd.DataFrame(without).T - costs(constants)


def benchmarked(rig, constants):
    """The rig's figures from the benchmark itself. Results are remembered, so each call needs a new process."""
    tests = "other-load,other-speed,unseen-bearing,whole-recordings,whole-unseen-bearing,no-machine"
    with patch.object(classifier, "Constants", lambda: constants):
        found = benchmark("recommended", datasets=rig, tests=tests, jobs=1, cache=False)
    return f"{found.table.round(1).to_string()}\n{found.recordings.to_string()}"


def main():
    if "--shipped" not in sys.argv:
        subsets = [tuple(RIGS), *(_others(rig, RIGS) for rig in RIGS)]
        with Pool(maxtasksperchild=1) as pool:
            on_all, *others = pool.map(choose, subsets, chunksize=1)
            left_out = dict(zip(RIGS, others, strict=True))
            scored = pool.starmap(benchmarked, left_out.items(), chunksize=1)
        chosen = {"all three": on_all} | {f"without {rig}": each for rig, each in left_out.items()}
        print(f"Chosen on:\n{pd.DataFrame({name: asdict(each) for name, each in chosen.items()}).round(3).to_string()}")
        print(f"\nEach rig, with the constants chosen without it:\n{table(left_out)}\n{calibration(left_out)}\n")
        print("The same, in the benchmark:", *scored, sep="\n", flush=True)
    shipped = dict.fromkeys(RIGS, Constants())
    print(f"With the shipped constants:\n{table(shipped)}\n{calibration(shipped)}")
    print(f"\nWhat is lost without each:\n{worth(Constants()).round(2).to_string()}")


if __name__ == "__main__":
    main()
