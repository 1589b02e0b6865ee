"""`bearing-lab trend`."""

import argparse
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from tqdm import tqdm

from bearing_core.commands.diagnosing import check_files, print_aligned
from bearing_core.commands.file_options import FILE_OPTIONS, add_file_options
from bearing_core.diagnosis.baseline import NORMAL
from bearing_core.diagnosis.storage import write_atomically
from bearing_core.diagnosis.trend import Trend, trend
from bearing_core.diagnosis.trend.examples import EXAMPLES, example_trend
from bearing_core.diagnosis.trend.follow import DEFAULT_BASELINE
from bearing_core.diagnosis.trend.parts import with_depths
from bearing_core.diagnosis.trend.snapshots import Progress
from bearing_core.errors import InputError
from bearing_core.tables import to_csv
from bearing_core.wording import some

ALARM_STATUS = 3  # 1 is an error, and 2 a slip in the command itself
MOST_NOTES = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help=f"one machine's recordings, or folders or zips of them; or the example {' or '.join(EXAMPLES)}",
    )
    baseline = parser.add_mutually_exclusive_group()
    baseline.add_argument(
        "--baseline", type=int, metavar="N", help=f"the first N recordings are healthy (default: {DEFAULT_BASELINE})"
    )
    baseline.add_argument("-k", "--knowledge-base", type=Path, metavar="FILE", help="its healthy class is the baseline")
    add_file_options(parser)
    parser.add_argument("--report", type=Path, metavar="FILE", help="also write a self-contained HTML report")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print JSON")
    output.add_argument("--csv", action="store_true", help="print CSV")
    parser.epilog = (
        f"The exit status is {ALARM_STATUS} if any recording is in alarm; otherwise 1 after an error or if any file "
        "could not be judged; otherwise 0."
    )


def run(arguments: argparse.Namespace) -> int:
    check_files(arguments.files, arguments.report)
    with tqdm(unit=" files", leave=False, disable=None, delay=1) as bar:

        def progress(doing: str, done: int, total: int) -> None:
            bar.desc, bar.total = doing, total
            bar.update(done - bar.n)

        found = _trend(arguments, progress)
        found = with_depths(found, progress=progress) if arguments.report or arguments.csv else found
    remarks, unwritten = [found.order, found.baseline, *found.notes], False
    if arguments.report:  # before anything is printed, since a closed pipe ends the command
        from bearing_core.report.html import trend_report  # Plotly is slow to import

        try:
            write_atomically(arguments.report, trend_report(found).encode())
            remarks.append(f"The report is in {arguments.report}.")
        except InputError as error:  # an alarm must still get through
            remarks.append(f"bearing-lab: {error}")
            unwritten = True
    if arguments.json or arguments.csv:
        print(found.to_json() + "\n" if arguments.json else to_csv(found.table), end="")
        print(*remarks, sep="\n", file=sys.stderr)
    else:
        _print_trend(found, remarks)
    return ALARM_STATUS if found.alarmed else int(unwritten or bool(found.problems))


def _trend(arguments: argparse.Namespace, progress: Progress) -> Trend:
    baseline: Any = DEFAULT_BASELINE if arguments.baseline is None else arguments.baseline
    if arguments.knowledge_base:
        from bearing_core.diagnosis.knowledge_base import KnowledgeBase  # slow to import
        from bearing_core.models import RECOMMENDED

        # A baseline uses no method, so the file's own need not be installed.
        baseline = KnowledgeBase.load(arguments.knowledge_base, method=RECOMMENDED)
    options = {name: getattr(arguments, name) for name in FILE_OPTIONS if getattr(arguments, name) is not None}
    first, *others = arguments.files
    if not others and str(first) in EXAMPLES and not first.exists():
        if foreign := options.keys() - {"channel"}:
            raise InputError(f"The option {foreign.pop()} is for your own files; {first} has its own.")
        return example_trend(str(first), baseline, sensor=arguments.channel, progress=progress)
    options["rpm"] = options.pop("speed", None)
    return trend(arguments.files, baseline=baseline, progress=progress, **options)


def _print_trend(found: Trend, remarks: list[str]) -> None:
    print(*["Simulated data."] * found.simulated, *remarks, "", sep="\n")
    print_aligned(found.periods, sys.stdout)
    for line, points in found.lines.items():
        print(f"\n{found.summary(line)}")
        first, latest = found.first_alarm(line), points[-1]
        if first and first is not latest:
            print(f"  At the first alarm: {first.summary}")
        if latest.state != NORMAL or latest.part:
            print(f"  Latest: {latest.summary}")
        print(f"  Latest levels: {latest.deviation.indicators if latest.deviation else ''}")
    noted = defaultdict(list)  # what holds for many files is said once
    for point in found:
        for note in point.notes:
            noted[note].append(point.file)
    notes = [f"{some(list(dict.fromkeys(files)))}: {note}" for note, files in noted.items()]
    if said := [
        *filter(None, [found.caution]),
        *found.problems,
        *notes[:MOST_NOTES],
        *["--csv and --json give more notes."] * (len(notes) > MOST_NOTES),
    ]:
        print("", *said, sep="\n")
