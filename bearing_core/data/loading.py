"""One way in to every data set."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from inspect import signature
from pathlib import Path
from typing import Any

from bearing_core.data.dataset import Dataset
from bearing_core.data.public.builtin import load_builtin
from bearing_core.data.public.catalogue import data_folder
from bearing_core.data.public.rigs import BUILTIN, RUNS_TO_FAILURE, real_rigs
from bearing_core.errors import InputError

FOLDER_VARIABLE = "BEARING_LAB_FOLDER"  # names the folder that a server offers to every visitor
PATTERN_VARIABLE = "BEARING_LAB_PATTERN"  # says what the names in that folder mean


def load_dataset(name: str | os.PathLike[str], **options: Any) -> Dataset:
    """A built-in data set by name, with the options `classes`, `load`, `speed`, `sensor` and `window`; or a folder.

    Nothing is downloaded here. A partly filled data folder gives the classes it has, and `notes` says which are not.
    """
    load: Callable[..., Dataset]
    if isinstance(name, str) and name in BUILTIN:
        load = load_builtin
    elif Path(name).exists():
        from bearing_core.data.user.folders import load_folder as load
    elif name in RUNS_TO_FAILURE:
        raise InputError(f"{name!r} is a run to failure, whose snapshots are followed over time: it has no classes.")
    else:
        raise InputError(f"{str(name)!r} is neither a folder nor one of the data sets {', '.join(BUILTIN)}.")
    known = list(signature(load).parameters)[1:]
    if foreign := [option for option in options if option not in known]:
        raise InputError(f"{str(name)!r} has no option {foreign[0]}; its options are {', '.join(known)}.")
    dataset = load(name, **options)
    if load is load_builtin and Path(name).is_dir() and Path.cwd() != data_folder().resolve():
        note = f"This is the built-in data set {name}. For the folder of that name, write ./{name}."
        return replace(dataset, notes=(*dataset.notes, note))
    return dataset


def default_dataset_name() -> str:
    """Real recordings when there are some, and otherwise the simulation."""
    for name in (name for name, rig in real_rigs().items() if name in BUILTIN and rig.path.is_dir()):
        with suppress(InputError):
            return load_builtin(name).name
    return "simulated"
