"""`bearing-lab learn`."""

import argparse
import os
import sys
from pathlib import Path

from bearing_core.commands.file_options import FILE_OPTIONS, add_file_options, defaults_of, remarks_on
from bearing_core.data.dataset import Dataset
from bearing_core.data.loading import load_dataset
from bearing_core.data.public.rigs import BUILTIN
from bearing_core.data.user.files import files_in
from bearing_core.data.user.folders import FOLDER_LIMIT, load_folder
from bearing_core.diagnosis.knowledge_base import DEFAULT_SHOTS, KnowledgeBase
from bearing_core.diagnosis.storage import SUFFIX, back_up, locked
from bearing_core.errors import InputError
from bearing_core.models import RECOMMENDED
from bearing_core.wording import counted

DEFAULT_FILE = Path(f"knowledge-base{SUFFIX}")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="*",
        metavar="FOLDER",
        help="folders, zips or files of recordings, whose names give the classes (outer/a.csv or outer_02.csv); "
        "healthy ones alone make a baseline; "
        f"or one of {', '.join(BUILTIN)}",
    )
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=f"(default: {DEFAULT_FILE})")
    parser.add_argument(
        "--shots",
        type=int,
        help=f"per class (default: {DEFAULT_SHOTS}, or in a baseline one per recording if that is more)",
    )
    parser.add_argument(
        "--method", help=f"{RECOMMENDED} (the default), rhythm, or features:classifier such as box:agra"
    )
    parser.add_argument("--window", type=int, help="samples per window (default: about a sixth of a second)")
    parser.add_argument("--classes", type=lambda text: text.split(","), help="only these, such as 'healthy,inner'")
    add_file_options(parser)

    changes = parser.add_argument_group("changing a knowledge base")
    changes.add_argument("--update", type=Path, metavar="FILE", help="add FOLDER to this one; alone, list its shots")
    changes.add_argument("--as", dest="label", metavar="CLASS", help="add a single file, or all of FOLDER, as CLASS")
    changes.add_argument("--remove-class", action="append", default=[], metavar="CLASS")
    changes.add_argument("--remove-shot", action="append", default=[], type=int, metavar="NUMBER")


def run(arguments: argparse.Namespace) -> int:
    changes = arguments.sources or arguments.remove_class or arguments.remove_shot or arguments.method
    if arguments.update and not changes and not arguments.output:
        _list_shots(KnowledgeBase.load(arguments.update))
        return 0
    path = arguments.output or arguments.update or DEFAULT_FILE
    in_place = arguments.update and os.path.realpath(path) == os.path.realpath(arguments.update)
    if path.exists() and not in_place and path.suffix != SUFFIX:
        raise InputError(f"{path} is another kind of file: to be written over, its name must end in {SUFFIX}.")
    if path.exists() and not in_place and not arguments.output:
        raise InputError(f"{path} exists already: name the file to write with --output, or add to it with --update.")
    remarks: list[str] = []
    with locked(path):  # from before it is read, so that of two updates at once the second builds on the first
        base = _updated(arguments, remarks) if arguments.update else _built(arguments, remarks)
        replaces = not in_place and path.exists() and path.read_bytes() != base.to_bytes()
        backup = back_up(path) if replaces else None
        base.save(path)
    for remark in remarks:
        print(remark, file=sys.stderr)
    for label, count in base.counts.items():
        origins = {shot.origin for shot in base.shots if shot.label == label}
        print(f"{label}: {counted(count, 'shot')} from {counted(len(origins), 'recording')}")
    print(f"Saved {path}: {base}.")
    if backup:
        print(f"It replaces another knowledge base, which is kept as {backup}.")
    return 0


def _dataset(arguments: argparse.Namespace, remarks: list[str]) -> Dataset:
    names = (*FILE_OPTIONS, "window", "classes")
    options = {name: getattr(arguments, name) for name in names if getattr(arguments, name) is not None}
    first, *others = arguments.sources
    if not others and first in BUILTIN and (foreign := options.keys() & {"bearing", "unit", "pattern"}):
        raise InputError(f"The option {foreign.pop()} is for folders; {first} has its own.")
    dataset = load_folder(first, *others, **options) if others else load_dataset(first, **options)
    remarks += remarks_on(dataset)
    return dataset


def _built(arguments: argparse.Namespace, remarks: list[str]) -> KnowledgeBase:
    if not arguments.sources or arguments.label or arguments.remove_class or arguments.remove_shot:
        raise InputError("Name a folder of labelled recordings, or the knowledge base to change with --update.")
    method = arguments.method or RECOMMENDED
    return KnowledgeBase.from_dataset(_dataset(arguments, remarks), shots=arguments.shots, method=method)


def _updated(arguments: argparse.Namespace, remarks: list[str]) -> KnowledgeBase:
    base = old = KnowledgeBase.load(arguments.update, method=arguments.method)
    if arguments.window not in (None, base.window):
        raise InputError(f"{arguments.update} has windows of {base.window:,} samples, and all its shots must.")
    if arguments.sources and arguments.label:
        paths = list(map(Path, arguments.sources))
        files = list(files_in(paths, defaults_of(arguments), FOLDER_LIMIT, arguments.pattern, remarks))
        remarks += [f"{file.name}: {' '.join([file.facts, *file.recording.flaws])}" for file in files if file.recording]
        shots = DEFAULT_SHOTS if arguments.shots is None else arguments.shots
        base = base.add_files(arguments.label.strip(), files, shots=shots)
    elif arguments.sources:
        base = base.add_dataset(_dataset(arguments, remarks), shots=arguments.shots)
    # Removed last, since every step must leave a valid one. Shots were added at the end, so numbers still hold.
    gone = [*arguments.remove_shot, *(place for label in arguments.remove_class for place in old.positions_of(label))]
    return base.without_shots(*gone).fitted()


def _list_shots(base: KnowledgeBase) -> None:
    print(f"{base}.")
    for number, shot in enumerate(base.shots):
        where = f"  ({shot.origin} at {shot.start:.2f} s)" if shot.origin else ""
        print(f"{number:>4}  {shot.label}{where}")
