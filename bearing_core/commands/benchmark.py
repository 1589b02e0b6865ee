"""`bearing-lab benchmark`."""

import argparse
import sys
from pathlib import Path

from bearing_core.commands.file_options import add_dataset_options, remarks_on
from bearing_core.data.dataset import Dataset
from bearing_core.data.loading import load_dataset
from bearing_core.data.public.rigs import BUILTIN, real_rigs
from bearing_core.errors import InputError
from bearing_core.evaluation.benchmark import benchmark
from bearing_core.evaluation.benchmark.cells import DEFAULT_TESTS, TESTS
from bearing_core.evaluation.benchmark.run import DEFAULT_METHODS
from bearing_core.evaluation.benchmark.setting import ALL, Rules
from bearing_core.models import own_methods
from bearing_core.report.benchmark import FORMATS

RIG_OPTIONS = ("classes", "load", "speed", "sensor", "window")
FOLDER_OPTIONS = ("classes", "window", "rate", "channel", "pattern")
OPTIONS = ("tests", "shots", "ways", "draws", "seed", "use_speed", "geometry", "speed_error", "jobs", "cache")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--methods", help=f"(default: {','.join(DEFAULT_METHODS)} and those of your plug-ins)")
    parser.add_argument(
        "--datasets", default=ALL, help=f"any of {', '.join(real_rigs())}, simulated, folders, or all (the default)"
    )
    extra = ", ".join(name for name in TESTS if name not in DEFAULT_TESTS)
    parser.add_argument("--tests", help=f"any of {', '.join(DEFAULT_TESTS)} (the default), {extra}; or all")

    data = parser.add_argument_group("for the data sets that are named")
    add_dataset_options(data)

    rules = parser.add_argument_group("rules")
    rules.add_argument("--shots", type=int, default=Rules.shots, help="windows per class (default: %(default)s)")
    rules.add_argument("--ways", type=int, help="classes in each draw, taken at random (default: all)")
    rules.add_argument("--draws", type=int, default=Rules.draws, help="(default: %(default)s)")
    rules.add_argument("--seed", type=int, default=0, help="(default: 0)")
    rules.add_argument("--without-speed", dest="use_speed", action="store_false", help="tell no method the shaft speed")
    rules.add_argument("--with-geometry", dest="geometry", action="store_true", help="tell knowledge bases the bearing")
    rules.add_argument(
        "--speed-error", type=float, default=0.0, metavar="PERCENT", help="misstate the speed of whole recordings"
    )

    parser.add_argument("--jobs", type=int, default=-1, help="processes (default: every core)")
    kept = parser.add_mutually_exclusive_group()
    kept.add_argument("--cache", default=True, metavar="FOLDER", help="where finished cells are kept")
    kept.add_argument("--no-cache", dest="cache", action="store_false", help="read and keep no finished cells")
    output = parser.add_mutually_exclusive_group()
    for name, form in FORMATS.items():
        output.add_argument(f"--{name}", dest="format", action="store_const", const=name, help=f"print {form.title}")


def _datasets(arguments: argparse.Namespace) -> list[str | Dataset]:
    """A name that needs no option stays a name, and so stands for the whole rig."""
    given = {name: value for name in {*RIG_OPTIONS, *FOLDER_OPTIONS} if (value := getattr(arguments, name)) is not None}
    datasets: list[str | Dataset] = []
    unused = set(given)
    for name in [arguments.datasets] if Path(arguments.datasets).is_dir() else arguments.datasets.split(","):
        is_folder = (name := name.strip()) not in (ALL, "", *BUILTIN, *real_rigs())
        heeded = FOLDER_OPTIONS if is_folder else RIG_OPTIONS if name in BUILTIN else ()
        options = {option: given[option] for option in heeded if option in given}
        unused -= set(options)
        datasets.append(load_dataset(name, **options) if options or is_folder else name)
    if unused:
        raise InputError(f"--{min(unused)} applies to none of these data sets: name one that takes it with --datasets.")
    return datasets


def run(arguments: argparse.Namespace) -> int:
    result = benchmark(
        [*DEFAULT_METHODS, *own_methods()] if arguments.methods is None else arguments.methods,
        _datasets(arguments),
        **{name: getattr(arguments, name) for name in OPTIONS},
        progress=sys.stderr.isatty(),
    )
    for entry in result.entries:
        for note in remarks_on(entry.dataset) if entry.dataset else ():
            print(f"{entry.title}: {note}", file=sys.stderr)
    print(FORMATS[arguments.format].write(result) if arguments.format else f"{result}\n", end="")
    for failure in result.failures if arguments.format else ():
        print(failure, file=sys.stderr)
    return 0
