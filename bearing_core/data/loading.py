"""One way in to every data set."""

import os
from pathlib import Path
from typing import Any

from bearing_core.data.builtin import BUILTIN, load_builtin
from bearing_core.data.dataset import Dataset
from bearing_core.errors import InputError


def load_dataset(name: str | os.PathLike[str], **options: Any) -> Dataset:
    """A built-in data set by name, with the options `classes`, `load`, `speed`, `sensor` and `window`; or a folder.

    Nothing is downloaded here. A partly filled data folder gives the classes it has, and `notes` says which are not.
    """
    if isinstance(name, str) and name in BUILTIN:
        if foreign := options.keys() & {"rate", "channel"}:
            raise InputError(f"The option {foreign.pop()} is for folders; {name} has its own.")
        return load_builtin(name, **options)
    if Path(name).exists():
        from bearing_core.data.own import load_folder

        return load_folder(Path(name), **options)
    raise InputError(f"{str(name)!r} is neither a folder nor one of the data sets {', '.join(BUILTIN)}.")


def default_dataset_name() -> str:
    """Real recordings when there are some, and otherwise the simulation."""
    for name in ("cwru", "hit-sm"):
        try:
            load_builtin(name)
        except InputError:
            continue
        return name
    return "simulated"
