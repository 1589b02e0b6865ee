"""Finished comparisons on one data set as a few lines of Python, and as commands, that repeat them exactly."""

import json
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from bearing_core.evaluation.scores import Comparison
from bearing_core.plugins import FILES


def _arguments(comparison: Comparison) -> dict[str, object]:
    experiment, disturbance = comparison.experiment, comparison.experiment.disturbance
    shots = sorted({count for _, count in comparison.outcomes})
    arguments: dict[str, object] = {
        "methods": [method.name for method in comparison.methods],
        "shots": shots[0] if len(shots) == 1 else shots,
        "draws": max(map(len, comparison.outcomes.values())),
        "seed": experiment.seed,
        "test": experiment.test,
    }
    if disturbance.noise:
        arguments |= {"noise": disturbance.noise, "snr": disturbance.snr}
    if disturbance.gain != (1, 1):
        arguments["gain"] = list(disturbance.gain)
    if disturbance and disturbance.side != "queries":
        arguments["disturb"] = disturbance.side
    if experiment.ways:
        arguments["ways"] = experiment.ways
    if not experiment.use_speed:
        arguments["use_speed"] = False
    return arguments


def _call(function: str, first: str, keywords: Mapping[str, object]) -> str:
    return f"{function}({', '.join([first, *(f'{name}={_literal(value)}' for name, value in keywords.items())])})"


def _literal(value: object) -> str:
    return repr(value) if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)


def _plugins(comparisons: Sequence[Comparison]) -> list[str]:
    """By name alone, since a visitor has no business with the server's folders."""
    needed = any(method.own for comparison in comparisons for method in comparison.methods)
    return [Path(file).name for file in FILES] if needed else []


def as_python(comparisons: Sequence[Comparison]) -> str:
    dataset, plugins = comparisons[0].experiment.dataset, _plugins(comparisons)
    lines = [
        f"from bearing_core import compare, load_dataset{', load_plugin' if plugins else ''}\n",
        *(f"load_plugin({_literal(name)})" for name in plugins),
        f"dataset = {_call('load_dataset', _literal(dataset.name), dataset.options)}",
        *(f"result = {_call('compare', 'dataset', _arguments(each))}\nprint(result)" for each in comparisons),
    ]
    return "\n".join(lines)


def as_command(comparisons: Sequence[Comparison]) -> str:
    commands = []
    for comparison in comparisons:
        dataset, words = comparison.experiment.dataset, ["bearing-lab", "compare"]
        for name, value in {"dataset": dataset.name, **dataset.options, **_arguments(comparison)}.items():
            text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
            words += ["--without-speed"] if name == "use_speed" else [f"--{name}", text]
        words += [word for name in _plugins([comparison]) for word in ("--plugin", name)]
        commands.append(shlex.join(words))
    return "\n".join(commands)
