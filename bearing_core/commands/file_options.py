"""The options that say what a user's files leave unsaid."""

import argparse

from bearing_core.data.user.table import Details

FILE_OPTIONS = ("rate", "speed", "bearing", "unit", "channel")


def add_file_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("for files that do not say (a folder's recordings.csv can say it per file)")
    group.add_argument("--rate", type=float, help="sampling rate in Hz")
    group.add_argument("--rpm", "--speed", dest="speed", type=float, help="shaft speed")
    group.add_argument(
        "--bearing",
        help="6205, 6203, orders as 'inner=5.42,outer=3.58,ball=4.71,cage=0.398' (or ball_spin=2.36), "
        "or geometry as 'elements=9,element_diameter=7.94,pitch_diameter=39.04'",
    )
    group.add_argument("--unit", help="such as g or m/s2")
    group.add_argument("--channel", help="name, or position from 0, for files that hold several")


def defaults_of(arguments: argparse.Namespace) -> Details:
    return Details(
        rate=arguments.rate,
        rpm=arguments.speed,
        bearing=arguments.bearing,
        channel=arguments.channel,
        unit=arguments.unit,
    ).checked()
