"""The questions on which the recommended method's constants are chosen, for one sensor of one rig at a time."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
import pandas as pd
from scipy import fft

from bearing_core import Recording, load_dataset
from bearing_core.data.public.rigs import BUILTIN
from bearing_core.diagnosis.answers import class_priors
from bearing_core.evaluation.benchmark.setting import Entry
from bearing_core.evaluation.benchmark.windows import OtherRig, joined
from bearing_core.evaluation.disturbances import UNDISTURBED, Disturbance
from bearing_core.evaluation.experiment import Experiment
from bearing_core.evaluation.splits import why_unavailable
from bearing_core.features.signature import Signatures, recording_signature
from bearing_core.models import METHODS, RECOMMENDED

NINE_FAULTS = [f"{part} {size} mil" for part in ("Inner", "Ball", "Outer") for size in (7, 14, 21)]
RIGS = {"cwru": NINE_FAULTS, "hit-sm": None, "adi": None}
# The usual sensor comes first. The others lie farther from the bearing or across the load, and ask harder questions.
SENSORS = {"cwru": ("DE", "FE", "BA"), "hit-sm": (None,), "adi": ("x", "y", "z")}
WINDOW_TESTS = {
    "another load": ("other-load", UNDISTURBED),
    "another speed": ("other-speed", UNDISTURBED),
    "unseen bearing": ("unseen-bearing", UNDISTURBED),
    "white noise, −4 dB": ("same-recording", Disturbance("white", -4)),
}
DRAWS, MOST_QUERIES = 8, 300


@dataclass(frozen=True, eq=False)
class Episodes:
    """Question i is `queries[asked[i]]`, put to the knowledge base `shots[known[i]]`."""

    queries: Signatures
    shots: Signatures
    asked: np.ndarray
    known: np.ndarray
    same_class: np.ndarray  # like `known`
    classes: np.ndarray = None  # like `known`
    same_part: np.ndarray = None  # like `known`
    true_part: np.ndarray = None  # like `asked`

    @cached_property
    def priors(self):
        return 1 if self.classes is None else np.array([class_priors(classes) for classes in self.classes])


@cache
def window_episodes(rig, sensor, others):
    """One window per class, by (test, whether the speed is given). At the usual sensor, `others` give shots too."""
    dataset, usual = _dataset(rig, sensor), sensor == SENSORS[rig][0]
    found = {
        (title, use_speed): _drawn(Experiment, dataset, test, disturbance, use_speed)
        for title, (test, disturbance) in WINDOW_TESTS.items()
        if not why_unavailable(dataset, test)
        for use_speed in ((True, False) if usual else (True,))
    }
    for other in others if usual else ():
        found[f"shots from {other}", True] = _drawn(OtherRig, _joined(rig, other), "other-rig", UNDISTURBED, True)
    return found


@cache
def _dataset(rig, sensor):
    return load_dataset(rig, classes=RIGS[rig], sensor=sensor)


@cache
def _joined(*rigs):
    return joined(*(Entry(rig, load_dataset(rig), BUILTIN[rig]) for rig in rigs))


@cache
def _drawn(kind, dataset, test, disturbance, use_speed):
    experiment, method = kind(dataset, test, disturbance, use_speed=use_speed), METHODS[RECOMMENDED]
    draws = [draw for number in range(DRAWS) for draw in experiment.split.draw(1, seed=1, number=number)]
    stride = 1 + len(np.unique(np.concatenate([draw.queries for draw in draws]))) // MOST_QUERIES
    asked = [draw.queries[draw.queries % stride == 0] for draw in draws]
    known = np.repeat([draw.references for draw in draws], list(map(len, asked)), axis=0)
    asked, labels = np.concatenate(asked), experiment.split.labels
    (queries, query_of), (shots, shot_of) = (np.unique(each, return_inverse=True) for each in (asked, known))
    return Episodes(
        Signatures.of(experiment.features(method, as_query=True)[queries]),
        Signatures.of(experiment.features(method)[shots]),
        query_of,
        shot_of,
        labels[known] == labels[asked, None],
    )


@cache
def _recordings(rig, sensor=None):
    """Each recording of the rig's classes, and a table of what it is."""
    row = BUILTIN[rig]
    needed = row.needed(RIGS[rig] and ["Healthy", *RIGS[rig]])
    records = [record for record in needed if record.present and sensor not in record.lacks]
    table = pd.DataFrame(
        {"label": r.label, "part": r.part, "size": r.label.partition(" ")[2], "condition": (r.load, r.rpm)}
        for r in records
    )
    return [replace(record.read(sensor).at_rate(row.rate), rpm=record.rpm) for record in records], table


def _noises(rate):
    """White, pink and brown, each with and without mains hum: what a stopped machine gives."""
    count = int(3 * rate)
    for number in range(6):
        spectrum = fft.rfft(np.random.default_rng(number).standard_normal(count))
        noise = fft.irfft(spectrum / np.arange(1, len(spectrum) + 1) ** (number % 3 / 2), count)
        yield Recording(
            noise / noise.std() + number // 3 * np.sin(2 * np.pi * 50 * np.arange(count) / rate), rate, rpm=1800
        )


def _knowledge_bases(table):
    """For each condition and kind of question: which recordings are asked, and which are known."""
    own, healthy = table.role == "own", table.part == "healthy"
    for condition in table.condition[own].unique():
        home = own & (table.condition == condition)
        if (own & healthy).any() and not (home & healthy).any():
            home[(own & healthy)[::-1].idxmax()] = True
        yield "other conditions", own & ~home, home
        yield "another rig", table.role == "foreign", home
        yield "rotor fault", table.role == "rotor", home
        yield "noise", table.role == "noise", home
        for size in table["size"][own & ~healthy].unique():
            sized = table["size"] == size
            yield "unseen bearing", own & sized, home & ~sized
            few = home & (sized | healthy)
            yield "one bearing per part", own & ~few, few
            yield "few classes, another rig", table.role == "foreign", few
            for part in table.part[own & ~healthy].unique() if (home & healthy).any() else ():
                pair = few & (healthy | (table.part == part))
                yield "one fault, other conditions", own & ~pair & (healthy | (table.part == part)), pair
                yield "one fault, unseen part", own & sized & (table.part != part), pair
                yield "one fault, noise", table.role == "noise", pair
        for part in table.part[own & ~healthy].unique():
            yield "unseen part", own & (table.part == part), home & (table.part != part)


@cache
def recording_episodes(rig, sensor, others):
    """One recording per class, by (kind of question, whether the speed is given). `others` lend foreign recordings."""
    recordings, table = _recordings(rig, sensor)
    rate, tables = recordings[0].rate, [table.assign(role="own")]
    for other in others:
        foreign, described = _recordings(other)
        recordings = recordings + [recording.at_rate(rate) for recording in foreign[::2]]
        tables.append(described[::2].assign(role="foreign", label=None))
    rotor_faults = [
        r for r in BUILTIN[rig].records.values() if r.present and r.part == "healthy" and r.label != "Healthy"
    ]
    recordings = [*recordings, *(record.read(sensor) for record in rotor_faults), *_noises(rate)]
    tables.append(pd.DataFrame({"role": ["rotor"] * len(rotor_faults), "part": "healthy", "label": "Healthy"}))
    table = pd.concat([*tables, pd.DataFrame({"role": ["noise"] * 6, "part": "none"})], ignore_index=True)
    labels, parts, found = table.label.to_numpy(), table.part.to_numpy(str), {}
    for use_speed in (True, False):
        rows = [_signature(recording, use_speed) for recording in recordings]
        signatures, kinds = Signatures.of(np.array(rows)), {}
        for kind, asked, known in _knowledge_bases(table):
            kinds.setdefault(kind, []).extend((query, np.flatnonzero(known)) for query in np.flatnonzero(asked))
        for kind, pairs in filter(lambda item: item[1], kinds.items()):
            asked, known = (np.array(each) for each in zip(*pairs, strict=True))
            same_class = labels[known] == labels[asked, None]
            shots = signatures[: len(tables[0])]
            found[kind, use_speed] = Episodes(
                signatures,
                shots,
                asked,
                known,
                same_class,
                labels[known],
                parts[known] == parts[asked, None],
                parts[asked],
            )
    return found


def _signature(recording, use_speed):
    return recording_signature(recording.samples, rate=recording.rate, rpm=recording.rpm if use_speed else None)
