"""What `diagnose` and `trend` share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

import pandas as pd

from bearing_core.diagnosis.storage import SUFFIX
from bearing_core.errors import InputError


def check_files(files: Sequence[Path], report: Path | None) -> None:
    if misplaced := [path for path in files if path.suffix == SUFFIX]:
        raise InputError(f"{misplaced[0]} is a knowledge base: put --knowledge-base before it.")
    if report and report.suffix.lower() not in (".html", ".htm"):
        # Or `--report *.csv` would write over the first recording.
        raise InputError(f"The report's name must end in .html, unlike {str(report)!r}.")


def print_aligned(table: pd.DataFrame, stream: TextIO) -> None:
    rows = [list(table.columns), *table.astype(str).to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip(), file=stream)
