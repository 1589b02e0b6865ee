"""`bearing-lab fetch`."""

import argparse
import sys

from tqdm import tqdm

from bearing_core.data.public.catalogue import Record, data_folder
from bearing_core.data.public.download import DownloadError, fetch
from bearing_core.data.public.rigs import BUILTIN, real_rigs
from bearing_core.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    recorded = [name for name, row in BUILTIN.items() if row.table]
    parser.add_argument("records", nargs="*", metavar="RECORD", help="single records, such as 105 or IR2_600")
    parser.add_argument("--dataset", choices=recorded, default="cwru", help="at every load and speed (default: cwru)")
    parser.add_argument("--all", action="store_true", help="every record of both catalogues")


def run(arguments: argparse.Namespace) -> int:
    known = {name.lower(): record for rig in real_rigs().values() for name, record in rig.records.items()}
    names = [name.lower().removesuffix(".mat") for name in arguments.records]
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"There is no record {unknown[0]!r} in the catalogues; a data set is named with --dataset.")
    records = list(known.values()) if arguments.all else [known[name] for name in names]
    records = records or BUILTIN[arguments.dataset].needed()

    with tqdm(total=sum(record.bytes for record in records), unit="B", unit_scale=True, disable=None) as bar:

        def show(record: Record, done: int) -> None:
            bar.set_description(record.file, refresh=False)
            bar.update(done - bar.n)

        try:
            fetch(records, progress=show)
        except DownloadError as error:
            tqdm.write(f"bearing-lab: {error} The data folder is {data_folder()}.", file=sys.stderr)
            return 1
    print(f"Records ready in {data_folder()}: {len(records)}")
    return 0
