"""`bearing-lab fetch`."""

import argparse

from tqdm import tqdm

from bearing_core.data.public.catalogue import Record, Rig, data_folder
from bearing_core.data.public.download import fetch
from bearing_core.data.public.rigs import BUILTIN, RUNS_TO_FAILURE, real_rigs
from bearing_core.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("records", nargs="*", metavar="RECORD", help="single records, by their names in the catalogue")
    parser.add_argument(
        "--dataset",
        choices=_downloadable(),
        help="its usual classes at every load and speed, or the rig that the records are of "
        f"(default: {next(iter(real_rigs()))})",
    )
    parser.add_argument("--all", action="store_true", help="every record of the data set, or with none of every rig")


def _downloadable() -> dict[str, Rig]:
    return {name: rig for name, rig in (BUILTIN | RUNS_TO_FAILURE).items() if rig.table}


def _named(name: str, rigs: list[Rig]) -> Record:
    """Rigs can share file names, so the first rig that has the name wins."""
    for record in (record for rig in rigs for record in rig.records.values()):
        if name.casefold() in (record.name.casefold(), record.file.casefold()):
            return record
    raise InputError(f"There is no record {name!r} in the catalogues; a data set is named with --dataset.")


def run(arguments: argparse.Namespace) -> int:
    chosen = [_downloadable()[arguments.dataset]] if arguments.dataset else []
    rigs = [*chosen, *real_rigs().values()]
    records = [_named(name, rigs) for name in arguments.records]
    if arguments.all:
        records += [record for rig in chosen or rigs for record in rig.records.values()]
    records = list({record.path: record for record in records or rigs[0].needed()}.values())

    with tqdm(total=sum(record.bytes for record in records), unit="B", unit_scale=True, disable=None) as bar:

        def show(record: Record, done: int) -> None:
            bar.set_description(record.file, refresh=False)
            bar.update(done - bar.n)

        fetch(records, progress=show)
    print(f"Records ready in {data_folder()}: {len(records)}")
    return 0
