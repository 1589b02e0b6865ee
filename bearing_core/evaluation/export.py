"""An experiment as a few lines of Python, and as a command, that repeat it exactly."""

import json
import shlex
from collections.abc import Mapping, Sequence

from bearing_core.evaluation.experiment import Experiment
from bearing_core.models import Method


def _arguments(
    experiment: Experiment, methods: Sequence[Method], shots: Sequence[int], draws: int
) -> dict[str, object]:
    arguments: dict[str, object] = {
        "methods": [method.name for method in methods],
        "shots": shots[0] if len(shots) == 1 else list(shots),
        "draws": draws,
        "seed": experiment.seed,
        "test": experiment.test,
    }
    disturbance = experiment.disturbance
    if disturbance.noise:
        arguments |= {"noise": disturbance.noise, "snr": disturbance.snr}
    if disturbance.gain != (1, 1):
        arguments["gain"] = list(disturbance.gain)
    if disturbance and disturbance.side != "queries":
        arguments["disturb"] = disturbance.side
    return arguments


def _keywords(arguments: Mapping[str, object]) -> str:
    return "".join(f", {name}={json.dumps(value, ensure_ascii=False)}" for name, value in arguments.items())


def as_python(experiments: Sequence[Experiment], methods: Sequence[Method], shots: Sequence[int], draws: int) -> str:
    """The experiments share one data set."""
    dataset = experiments[0].dataset
    lines = [
        "from bearing_core import compare, load_dataset",
        "",
        f"dataset = load_dataset({json.dumps(dataset.name, ensure_ascii=False)}{_keywords(dataset.options)})",
    ]
    for experiment in experiments:
        lines += [
            f"result = compare(dataset{_keywords(_arguments(experiment, methods, shots, draws))})",
            "print(result)",
        ]
    return "\n".join(lines)


def as_command(experiments: Sequence[Experiment], methods: Sequence[Method], shots: Sequence[int], draws: int) -> str:
    commands = []
    for experiment in experiments:
        dataset, words = experiment.dataset, ["bearing-lab", "compare"]
        arguments = {"dataset": dataset.name, **dataset.options, **_arguments(experiment, methods, shots, draws)}
        for name, value in arguments.items():
            words += [f"--{name}", ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)]
        commands.append(shlex.join(words))
    return "\n".join(commands)
