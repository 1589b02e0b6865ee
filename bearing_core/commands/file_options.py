"""The options that say what a user's files leave unsaid."""

import argparse

from bearing_core.data.dataset import Dataset
from bearing_core.data.user.folders import OwnDataset
from bearing_core.data.user.pattern import PATTERN_HELP
from bearing_core.data.user.table import Details

FILE_OPTIONS = ("rate", "speed", "bearing", "unit", "channel", "pattern")


def add_file_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "for files that do not state it outright (a folder's recordings.csv can say it per file)"
    )
    group.add_argument("--rate", type=float, help="sampling rate in Hz")
    group.add_argument("--rpm", "--speed", dest="speed", type=float, help="shaft speed")
    group.add_argument(
        "--bearing",
        help="6205, 6203, orders as 'inner=5.42,outer=3.58,ball=4.71,cage=0.398' (or ball_spin=2.36), "
        "or geometry as 'elements=9,element_diameter=7.94,pitch_diameter=39.04'",
    )
    group.add_argument("--unit", help="such as g or m/s2")
    group.add_argument(
        "--channel", help="name, part of a name such as DE, or 1st, 2nd, ..., for files that hold several"
    )
    parser.add_argument("--pattern", help=PATTERN_HELP)


def add_dataset_options(data: argparse._ArgumentGroup) -> None:
    """The options of `load_dataset`."""
    data.add_argument("--classes", type=lambda text: text.split(","), help="such as 'Healthy,Inner 7 mil'")
    data.add_argument("--load", type=float, help="in the rig's own unit")
    data.add_argument("--speed", type=float, help="in rpm")
    data.add_argument("--sensor", help="on a rig that has several")
    data.add_argument("--window", type=int, help="samples per window")
    data.add_argument("--rate", type=float, help="in Hz, for a folder whose files do not state it")
    data.add_argument("--channel", help="name or position, for a folder whose files hold several")
    data.add_argument("--pattern", help=PATTERN_HELP)


def remarks_on(dataset: Dataset) -> list[str]:
    """What a command says of the data set that it has loaded."""
    return [dataset.found, *dataset.notes] if isinstance(dataset, OwnDataset) else list(dataset.notes)


def defaults_of(arguments: argparse.Namespace) -> Details:
    return Details(
        rate=arguments.rate,
        rpm=arguments.speed,
        bearing=arguments.bearing,
        channel=arguments.channel,
        unit=arguments.unit,
    ).checked()
