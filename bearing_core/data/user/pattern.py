"""A pattern such as `{class}_{rpm}_{n}`, by which a user says outright what their names mean."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import PurePosixPath

from bearing_core.data.user.table import COLUMNS, SYNONYMS, Details
from bearing_core.errors import InputError

LONGEST_PATTERN = 200
PATTERN_HELP = (
    "What the names mean, such as {class}_{rpm}_{n} or {class}/*. The fields are {class}, {rpm}, {load}, {rate}, "
    "{bearing}, {channel}, {unit} and {specimen}; {n} is a running number, and * is anything else."
)
_EXPRESSIONS = {"rpm": r"\d{2,}(?:\.\d+)?", "rate": r"\d+(?:\.\d+)?", "load": r"-?\d+(?:\.\d+)?"}
_PIECE = re.compile(r"([ _.-]*\{n\}|\{[^{}]*\}|\*)")


def details_by_pattern(pattern: str, names: Sequence[str], holder: str = "") -> dict[str, Details]:
    """What the pattern says of each name that fits it, given the folder that holds them all.

    It is laid on the level of the paths where most of them fit.
    """
    import pyarrow.compute  # its expressions take linear time, whatever a visitor types

    levels = pattern.strip().replace("\\", "/").removeprefix("./").lstrip("/")
    levels += "*" if levels.endswith("/") else ""
    count = levels.count("/") + 1
    strict, fields = _expression(levels, pattern, numbered=True)
    lenient, _ = _expression(levels, pattern, numbered=False)
    suffixes = {PurePosixPath(name).suffix.lower() for name in names}
    whole = PurePosixPath(levels).suffix.lower() in {*suffixes, ".*"} - {""}
    bare = names if whole else [name.removesuffix(PurePosixPath(name).suffix) for name in names]
    paths = [f"{holder}/{name}".removeprefix("/").split("/") for name in bare]

    def fits(expression: str, above: int) -> list[dict[str, str] | None]:
        texts = ["/".join(path[: max(len(path) - above, 0)][-count:]) for path in paths]
        return pyarrow.compute.extract_regex(pyarrow.array(texts, "string"), expression).to_pylist()

    above = max(range(max(map(len, paths), default=1)), key=lambda above: sum(map(bool, fits(strict, above))))
    said = {}
    for name, found in zip(names, fits(lenient, above), strict=True):
        if found:
            pieces = list(zip(fields, found.values(), strict=True))
            cells = {field: "_".join(text for each, text in pieces if each == field) for field in fields}
            said[name] = Details().with_cells(cells)
    if names and not said:
        raise InputError(f"The pattern {pattern!r} fits none of the names, such as {names[0]!r}.")
    return said


def _expression(levels: str, pattern: str, *, numbered: bool) -> tuple[str, list[str]]:
    """The regular expression, and the field of each of its groups. Unless `numbered`, a name may lack its {n}."""
    if len(pattern) > LONGEST_PATTERN:
        raise InputError(f"A pattern has at most {LONGEST_PATTERN} characters.")
    expression = ""
    fields: list[str] = []
    for place, piece in enumerate(_PIECE.split(levels)):
        field = piece.strip("{} ").lower()
        field = SYNONYMS.get(field, field)
        if not place % 2:
            expression += re.sub(r"([!-/:-@[-`{-~])", r"\\\1", piece)
        elif piece.endswith("{n}"):
            separator = "[ _.-]*" if piece == "{n}" else "[ _.-]+"
            expression += rf"(?:{separator}\(?\d+\)?)" + ("" if numbered else "?")
        elif field in COLUMNS:
            if field != "class" and field in fields:
                raise InputError(f"The pattern {pattern!r} has {piece} twice.")
            expression += f"(?P<field{len(fields)}>{_EXPRESSIONS.get(field, '[^/]+?')})"
            fields.append(field)
        elif meant := get_close_matches(field, [*COLUMNS, *SYNONYMS], 1, 0.8):
            raise InputError(f"The pattern has {piece}: write {{{meant[0]}}}, or * for what does not matter.")
        else:
            expression += "[^/]*"
    if not fields:
        raise InputError(f"The pattern {pattern!r} has no field. {PATTERN_HELP}")
    return f"(?i)^{expression}$", fields
