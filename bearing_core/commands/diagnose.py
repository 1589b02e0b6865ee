"""`bearing-lab diagnose`."""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from bearing_core.commands.diagnosing import check_files, print_aligned
from bearing_core.commands.file_options import add_file_options, defaults_of
from bearing_core.data.user.archive import is_zip
from bearing_core.data.user.files import OwnFile, files_in
from bearing_core.data.user.folders import FOLDER_LIMIT
from bearing_core.data.user.table import is_table
from bearing_core.diagnosis.files import FileDiagnosis, as_json, examine, full_table, short_table
from bearing_core.diagnosis.knowledge_base import KnowledgeBase
from bearing_core.diagnosis.storage import write_atomically
from bearing_core.diagnosis.tally import tally, true_classes
from bearing_core.errors import InputError
from bearing_core.tables import to_csv
from bearing_core.wording import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="recordings, or folders or zips of them")
    parser.add_argument(
        "-k", "--knowledge-base", type=Path, metavar="FILE", help="without one, only the envelope is examined"
    )
    parser.add_argument("--method", help="use this in place of the knowledge base's own method")
    add_file_options(parser)
    parser.add_argument("--report", type=Path, metavar="FILE", help="also write a self-contained HTML report")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print JSON")
    output.add_argument("--csv", action="store_true", help="print CSV")
    parser.epilog = "The exit status is 1 if any file could not be diagnosed. The others still get their rows."


def run(arguments: argparse.Namespace) -> int:
    check_files(arguments.files, arguments.report)
    if arguments.method and not arguments.knowledge_base:
        raise InputError("A method needs shots to learn from: give --knowledge-base too.")
    base = (
        KnowledgeBase.load(arguments.knowledge_base, method=arguments.method).fitted()
        if arguments.knowledge_base
        else None
    )
    remarks: list[str] = []
    findings, stated = [], {}
    for file in tqdm(_files(arguments, remarks), unit=" files", leave=False, disable=None, delay=1):
        findings.append(examine(file, base))
        stated[file.name] = file.details.label
    try:
        if arguments.report:  # before anything is printed, since a closed pipe ends the command
            from bearing_core.report.html import html_report  # Plotly is slow to import

            write_atomically(arguments.report, html_report(findings, base).encode())
            remarks.append(f"The report is in {arguments.report}.")
    finally:
        _print_results(arguments, findings)
    for remark in remarks:
        print(remark, file=sys.stderr)
    classes = base.classes if base else ()
    if result := tally(findings, true_classes(stated, classes), classes):
        stream = sys.stderr if arguments.json or arguments.csv else sys.stdout
        print(file=stream)
        print_aligned(result.table.loc[:, result.table.ne("").any()], stream)
        print(result, file=stream)
    return int(any(finding.problem for finding in findings))


def _files(arguments: argparse.Namespace, remarks: list[str]) -> Iterator[OwnFile]:
    """Each path stands or falls alone, unless a table of files among them speaks of the others."""
    defaults, paths = defaults_of(arguments), arguments.files
    together = len(paths) > 1 and any(is_table(path.name) for path in paths)
    for group in [paths] if together else [[path] for path in paths]:
        path = group[0]
        inside = path.is_dir() or is_zip(path.name)
        try:
            for file in files_in(group, defaults, FOLDER_LIMIT, arguments.pattern, remarks):
                yield file if together else replace(file, name=printable(str(path / file.name if inside else path)))
        except InputError as error:
            if together:
                raise
            yield OwnFile(printable(str(path)), defaults, problem=str(error))


def _print_results(arguments: argparse.Namespace, findings: Sequence[FileDiagnosis]) -> None:
    if arguments.json:
        print(as_json(findings))
    elif arguments.csv:
        print(to_csv(full_table(findings)), end="")
    else:
        _print_table(findings)


def _print_table(findings: Sequence[FileDiagnosis]) -> None:
    if any(finding.simulated for finding in findings):
        print("Simulated data: the knowledge base holds simulated shots.")
    print_aligned(short_table(findings), sys.stdout)
    names = defaultdict(list)  # what holds for many files is said once
    for finding in findings:
        said = [finding.problem, _unsettled(finding), *finding.notes]
        if remarks := tuple(filter(None, said)):
            names[remarks].append(finding.name)
    for remarks, alike in names.items():
        print("\n" + ", ".join(alike), *remarks, sep="\n  ")


def _unsettled(finding: FileDiagnosis) -> str | None:
    """The reason for any answer that is less than one class throughout."""
    verdict = finding.verdict
    return verdict.summary if verdict and (verdict.timeline or verdict.louder or not verdict.label) else None
