"""`bearing-lab compare`."""

import argparse
import json
import sys

from bearing_core.commands.file_options import add_dataset_options, remarks_on
from bearing_core.data.loading import default_dataset_name, load_dataset
from bearing_core.data.public.rigs import BUILTIN
from bearing_core.evaluation.comparison import FOUR_CLASSIFIERS, compare
from bearing_core.evaluation.disturbances import NOISES, SIDES
from bearing_core.evaluation.splits import TESTS
from bearing_core.models import CLASSIFIERS, FEATURES
from bearing_core.tables import to_csv

DATASET_OPTIONS = ("classes", "load", "speed", "sensor", "window", "rate", "channel", "pattern")
EXPERIMENT_OPTIONS = (
    *("features", "classifiers", "methods", "shots", "draws", "seed"),
    *("ways", "test", "noise", "snr", "gain", "disturb", "use_speed", "jobs"),
)
MOST_SHOTS = 10_000


def shots(text: str) -> list[int]:
    counts: list[int] = []
    for part in text.split(","):
        first, _, last = part.partition("-")
        if not int(first) <= int(last or first) <= MOST_SHOTS:
            raise argparse.ArgumentTypeError(f"{part!r} must run upwards, to at most {MOST_SHOTS:,}")
        counts += range(int(first), int(last or first) + 1)
    return counts


def factors(text: str) -> list[float]:
    return [float(factor) for factor in text.split(",")]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    data = parser.add_argument_group("data")
    data.add_argument("--dataset", help=f"{', '.join(BUILTIN)} or a folder (default: real data if downloaded)")
    add_dataset_options(data)

    methods = parser.add_argument_group("methods")
    methods.add_argument("--features", default="box", help=f"any of {', '.join(FEATURES)} (default: box)")
    methods.add_argument(
        "--classifiers", default=FOUR_CLASSIFIERS, help=f"any of {', '.join(CLASSIFIERS)} (default: the first four)"
    )
    methods.add_argument("--methods", help="single methods instead, such as box:agra,log-spectrum:knn,recommended")

    test = parser.add_argument_group("test")
    test.add_argument("--shots", type=shots, default=[1], help="such as 1, 1,5,10 or 1-20 (default: 1)")
    test.add_argument("--ways", type=int, help="classes in each draw, taken at random (default: all)")
    test.add_argument("--draws", type=int, default=100, help="(default: 100)")
    test.add_argument("--seed", type=int, default=0, help="(default: 0)")
    test.add_argument("--test", choices=TESTS, default="same-recording", metavar="TEST", help=", ".join(TESTS))
    test.add_argument("--noise", choices=NOISES)
    test.add_argument("--snr", type=float, help="signal-to-noise ratio in dB (default with --noise: 0)")
    test.add_argument("--gain", type=factors, default=1.0, help="a factor, or a range such as 0.5,2")
    test.add_argument("--disturb", choices=SIDES, default="queries", help="who gets noise and gain (default: queries)")
    test.add_argument("--without-speed", dest="use_speed", action="store_false", help="tell no method the shaft speed")

    parser.add_argument("--jobs", type=int, default=-1, help="processes for long sweeps (default: every core)")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print JSON")
    output.add_argument("--csv", action="store_true", help="print CSV")


def run(arguments: argparse.Namespace) -> int:
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    dataset = load_dataset(
        arguments.dataset or default_dataset_name(), **{name: given[name] for name in DATASET_OPTIONS if name in given}
    )
    for note in remarks_on(dataset):
        print(note, file=sys.stderr)
    options = {name: given[name] for name in EXPERIMENT_OPTIONS if name in given}
    result = compare(dataset, **options, progress=sys.stderr.isatty())
    if arguments.json:
        print(json.dumps(result.table.replace({float("nan"): None}).to_dict("records"), indent=2))
    elif arguments.csv:
        print(to_csv(result.table), end="")
    else:
        print(f"{result.experiment}. Sensor: {result.experiment.sensor}.")
        print(f"Accuracy in %, with its 5–95 % range over draws.\n{result}")
        if len(arguments.shots) == 1 and (winner := result.winner(arguments.shots[0])):
            print(winner)
    if arguments.json or arguments.csv:
        for error in dict.fromkeys(map(str, result.failures.values())):
            print(error, file=sys.stderr)
    return 0
