"""The tests that diagnose whole recordings as a user would, and count answers as right, unanswered or wrong."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from bearing_core.data.bearings import FaultOrders
from bearing_core.data.dataset import Source, speed_settings
from bearing_core.data.public.catalogue import HEALTHY
from bearing_core.data.public.recordings import known_recordings
from bearing_core.data.recording import Recording
from bearing_core.diagnosis.knowledge_base import KnowledgeBase
from bearing_core.diagnosis.locate import locate_fault
from bearing_core.errors import InputError
from bearing_core.evaluation.benchmark.setting import Entry, Rules
from bearing_core.evaluation.benchmark.windows import Steps, check_apart, true_part
from bearing_core.evaluation.disturbances import NOISES, Disturbance
from bearing_core.evaluation.splits import Unavailable, grouped
from bearing_core.models import CLASSIFIERS, METHODS, Method, MethodError

COUNTS = ("right", "unanswered", "wrong", "called_healthy")  # the last are faults, and count among the wrong too
NOTHING = ""  # as the truth: whatever is named is wrong
GROUPS = {"inner": "race faults", "outer": "race faults", "ball": "ball faults", "cage": "cage faults"}
NOISE_SECONDS, NOISE_REPEATS, MAINS_HZ = 2, 4, 50


@dataclass(frozen=True)
class Question:
    """A recording with the truth about it. Where that is None, the answer is not counted."""

    recording: Recording
    orders: FaultOrders | None
    label: str | None
    part: str | None


@dataclass(frozen=True)
class Round:
    """One knowledge base, and what it is asked."""

    teacher: Entry
    shots: Sequence[Source]
    questions: Iterable[Question]


def _questions(entry: Entry, sources: Iterable[Source], label: Callable[[Source], str | None]) -> Iterator[Question]:
    dataset = entry.dataset
    assert dataset
    for source in sources:  # at the data set's rate, or a class could be told by the rate that it was recorded at
        recording = replace(dataset.recording(source).at_rate(dataset.rate), rpm=source.rpm)
        yield Question(recording, source.orders, label(source), true_part(source))


def _check_whole(*entries: Entry) -> None:
    if cut := [entry.title for entry in entries if entry.dataset and entry.dataset.precut]:
        raise Unavailable(f"It needs whole recordings, and the windows of {cut[0]} came cut.")


def _conditions(entry: Entry) -> Iterator[tuple[list[Source], list[Source]]]:
    """For each speed and load that has every class: one recording per class, and those of the other conditions."""
    assert entry.dataset
    _check_whole(entry)
    sources = entry.sources
    speeds = speed_settings(source.rpm for source in sources)
    conditions = grouped(sources, lambda source: (speeds[source.rpm], source.load))
    for here, members in conditions.items():
        shots = [first for first, *_ in grouped(members, lambda source: source.label).values()]
        if len(shots) == len(entry.dataset.classes):
            yield shots, [source for other, rest in conditions.items() if other != here for source in rest]


def other_conditions(entry: Entry, _: Entry | None, __: Rules) -> list[Round]:
    rounds = [
        Round(entry, shots, _questions(entry, others, lambda source: source.label))
        for shots, others in _conditions(entry)
        if others
    ]
    if not rounds:
        raise Unavailable("It needs one speed and load with every class, and recordings at another.")
    return rounds


def unseen_bearings(entry: Entry, _: Entry | None, __: Rules) -> list[Round]:
    """Each fault size is left out in turn, and asked about at the other conditions if there are any."""
    rounds = []
    for shots, others in _conditions(entry):
        faults = [source for source in others or shots if source.specimen and true_part(source) in GROUPS]
        for size, unseen in grouped(faults, lambda source: source.size).items():
            seen = [source for source in shots if source.size != size or true_part(source) == HEALTHY]
            parts, bearings = set(map(true_part, seen)), {source.specimen for source in seen}
            asked = [source for source in unseen if true_part(source) in parts and source.specimen not in bearings]
            if asked and len(parts) > 1:
                rounds.append(Round(entry, seen, _questions(entry, asked, lambda _: None)))
    if not rounds:
        raise Unavailable("It needs a faulty part that was recorded on two or more bearings.")
    return rounds


def other_rig(entry: Entry, teacher: Entry | None, _: Rules) -> list[Round]:
    """No class of one rig is a class of another, though the part may be right."""
    assert entry.dataset and teacher and teacher.dataset
    _check_whole(entry, teacher)
    check_apart(entry, teacher)
    return [Round(teacher, teacher.dataset.sources, _questions(entry, entry.dataset.sources, lambda _: NOTHING))]


def no_machine(entry: Entry, _: Entry | None, rules: Rules) -> list[Round]:
    """Simulated: white and pink noise, and a stopped machine, whose sensor gives mains hum in coarse steps."""
    dataset = entry.dataset
    assert dataset
    _check_whole(entry)
    chance, like = np.random.default_rng(rules.seed), dataset.sources[0]
    times = np.arange(max(round(NOISE_SECONDS * dataset.rate), 4 * dataset.window)) / dataset.rate
    hum = np.tile(np.sin(2 * np.pi * MAINS_HZ * times), (NOISE_REPEATS, 1))
    noises = [Disturbance(colour, snr=-60).apply(hum, chance) for colour in NOISES]
    stopped = np.round(3 * Disturbance("white").apply(hum, chance))
    level = dataset.recording(like).samples.std()
    signals = [*(level * row / row.std() for rows in noises for row in rows), *(stopped * level / 1000)]
    asked = [Question(Recording(row, dataset.rate, rpm=like.rpm), like.orders, NOTHING, NOTHING) for row in signals]
    return [Round(entry, dataset.sources, asked)]


@contextmanager
def _named(method: Method) -> Iterator[str]:
    """A knowledge base knows its method by name, so one that came as an object is given a name for a while."""
    plain = replace(method, label="")
    if METHODS.get(plain.name) == plain:
        yield plain.name
        return
    name = uuid.uuid4().hex
    CLASSIFIERS[name] = replace(method.classifier, name=name, title=method.title, own_features=method.feature_set)
    try:
        yield name
    finally:
        del CLASSIFIERS[name]


def _count(tally: Counter[str], named: str | None, truth: str) -> None:
    tally["unanswered" if named is None else "right" if named == truth else "wrong"] += 1


def _as_scores(tallies: dict[str, Counter[str]]) -> dict[str, dict[str, list[int]]]:
    return {"counts": {counted: [tally[name] for name in COUNTS] for counted, tally in tallies.items()}}


def diagnosis_counts(rounds: list[Round], method: Method, rules: Rules) -> Steps:
    if method.feature_set.needs_speed and not (rules.use_speed and rules.geometry):
        raise Unavailable(f"{method.title} needs the shaft speed and the bearing's geometry, which are not both given.")
    tallies = defaultdict[str, Counter[str]](Counter)
    with _named(method) as name:
        for each in rounds:
            assert each.teacher.dataset
            yield
            shots = tuple(
                replace(shot, rpm=shot.rpm if rules.use_speed else None, orders=shot.orders if rules.geometry else None)
                for shot in each.shots
            )
            base = KnowledgeBase.from_dataset(replace(each.teacher.dataset, sources=shots, related=()), method=name)
            for question in each.questions:
                yield
                label, part = _answer(base, question, rules)
                if question.label is not None:
                    _count(tallies["class"], label, question.label)
                if question.part is not None:
                    _count(tallies["part"], part, question.part)
                    tallies["part"]["called_healthy"] += part == HEALTHY and question.part in GROUPS
    return _as_scores(tallies)


def _answer(base: KnowledgeBase, question: Question, rules: Rules) -> tuple[str | None, str | None]:
    """The class and the part. A refusal is no answer, and "damaged" is a wrong one where nothing is."""
    recording = replace(question.recording, name="", rpm=rules.stated(question.recording.rpm))
    try:
        verdict = base.diagnose(recording, orders=question.orders if rules.geometry else None)
    except MethodError:
        raise
    except InputError:
        return None, None
    false_alarm = verdict.answer.damaged and question.part in (HEALTHY, NOTHING)
    return verdict.label, verdict.part or ("damaged" if false_alarm else None)


def _known(entry: Entry) -> Iterator[Question]:
    if entry.rig and entry.whole_rig:
        for each in known_recordings(entry.rig.name, every_sensor=entry.rig.run_to_failure):
            yield Question(replace(each.recording, rpm=each.rpm), each.orders, None, each.part)
    elif dataset := entry.dataset:
        for source in entry.sources:
            yield Question(replace(dataset.original(source), rpm=source.rpm), source.orders, None, true_part(source))


def location_counts(entry: Entry, rules: Rules) -> Steps:
    """`locate_fault` never says "healthy", so on a sound bearing silence is the best that it can do."""
    _check_whole(entry)
    if not rules.use_speed:
        raise Unavailable("It needs the shaft speed, which is withheld.")
    tallies = defaultdict[str, Counter[str]](Counter)
    for question in _known(entry):
        yield
        recording = question.recording
        if (rpm := rules.stated(recording.rpm)) and question.orders and question.part:
            try:
                named = locate_fault(recording.samples, rate=recording.rate, rpm=rpm, orders=question.orders).location
            except InputError:
                named = None
            _count(tallies[GROUPS.get(question.part, "sound bearings")], named, question.part)
    if not tallies:
        raise Unavailable("It needs recordings whose speed, bearing geometry and faulty part are known.")
    order = [*GROUPS.values(), "sound bearings"]
    return _as_scores({group: tallies[group] for group in order if group in tallies})
