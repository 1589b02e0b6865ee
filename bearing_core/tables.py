"""Tables as CSV that a spreadsheet opens safely."""

import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _as_text(cell: object) -> object:
    """A leading apostrophe stops a spreadsheet from running a class or file name as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(FORMULA_STARTS) else cell


def to_csv(table: pd.DataFrame) -> str:
    safe = table.apply(lambda column: column if pd.api.types.is_numeric_dtype(column) else column.map(_as_text))
    return safe.rename(columns=_as_text).to_csv(index=False, lineterminator="\n", float_format="%.12g")
