"""Finished comparisons as the start of a lesson file, which runs as it stands and repeats them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bearing_core.data.public.rigs import BUILTIN
from bearing_core.evaluation.lessons.lesson import Bar
from bearing_core.evaluation.lessons.reading import DATA_KEYS, MAX_BARS
from bearing_core.evaluation.options import spelled
from bearing_core.evaluation.scores import Comparison
from bearing_core.evaluation.splits import TESTS
from bearing_core.wording import counted

HELP = """\
# A lesson for Bearing Lab. Change its words, put it in a folder, and run: bearing-lab --lessons FOLDER
# A name in braces, such as {bar1}, becomes that bar's accuracy. Indent a line to continue a text.
"""


def as_lesson(comparisons: Sequence[Comparison]) -> str:
    bars = {f"bar{number}": bar for number, bar in enumerate(_bars(comparisons)[:MAX_BARS], 1)}
    first, *others = (bar.label.replace("{", "{{").replace("}", "}}") for bar in bars.values())
    texts = {
        "title": "My lesson",
        "setting": f"Over {{draws}} draws, “{first}” scores {{bar1}} on average.",
        "question": f"What does “{others[0]}” score?" if others else "What does the worst of those draws score?",
        "answer": "bar2" if others else "bar1 worst",
        "explanation": "Going from the first to the second {bar1 to bar2}."
        if others
        else "The draws scored from {bar1 worst} to {bar1 best}.",
    }
    experiment = comparisons[0].experiment
    dataset = experiment.dataset
    draws = max(len(outcomes) for comparison in comparisons for outcomes in comparison.outcomes.values())
    options = {**dataset.options, "draws": draws, "seed": experiment.seed}
    if dataset.name in BUILTIN:
        data = _lines({key: ({"dataset": dataset.name} | options).get(key) for key in DATA_KEYS})
    else:
        data = "# With no data set named, it runs on the chosen one. To offer your own, add --folder FOLDER.\n"
        data += _lines({key: options.get(key) for key in ("window", "draws", "seed")})
    sections = (f"[{name}]\n{_lines(_settings(bar))}" for name, bar in bars.items())
    return "\n".join([HELP, _lines(texts), data, *sections])


def _bars(comparisons: Sequence[Comparison]) -> list[Bar]:
    """One per method and experiment. Of a learning curve, they are its two ends."""
    bars = []
    for comparison in comparisons:
        each = comparison.experiment
        for method in comparison.methods:
            tried = [shots for other, shots in comparison.outcomes if other == method]
            ends = sorted({min(tried), max(tried)})
            bars += [Bar("", method, shots, each.test, each.disturbance, each.ways) for shots in ends]
    labelled = {_label(bar, bars): bar for bar in bars}
    return [replace(bar, label=label) for label, bar in labelled.items()]


def _label(bar: Bar, bars: Sequence[Bar]) -> str:
    """Its method, and whatever else sets it apart."""
    facts = {
        "shots": counted(bar.shots, "shot"),
        "test": TESTS[bar.test].title.lower(),
        "disturbance": str(bar.disturbance),
        "ways": f"{bar.ways}-way" if bar.ways else "",
    }
    apart = [words for name, words in facts.items() if len({getattr(other, name) for other in bars}) > 1]
    return " ".join(", ".join(filter(None, [bar.method.title, *apart])).split())


def _settings(bar: Bar) -> dict[str, object]:
    disturbance = bar.disturbance
    return {
        "label": bar.label,
        "method": bar.method.name,
        "shots": bar.shots,
        "test": bar.test,
        "noise": disturbance.noise,
        "snr": disturbance.snr if disturbance.noise else None,
        "gain": " to ".join(map(spelled, dict.fromkeys(disturbance.gain))) if disturbance.gain != (1, 1) else None,
        "disturb": disturbance.side if disturbance else None,
        "ways": bar.ways,
    }


def _lines(values: Mapping[str, object]) -> str:
    stated = {key: value for key, value in values.items() if value is not None}
    return "".join(
        f"{key}: {', '.join(value) if isinstance(value, list | tuple) else spelled(value)}\n"
        for key, value in stated.items()
    )
