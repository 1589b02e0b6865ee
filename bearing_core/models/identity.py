"""A key for a method's parameters, under which its results are remembered."""

import hashlib
import io
import pickle
import sys
import uuid
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any


def parameter_key(value: object) -> str:
    """The same for the same classes, functions and parameters, in any process. What cannot be pickled shares none."""
    pickled = io.BytesIO()
    try:
        _Describer(pickled).dump(value)
    except (pickle.PicklingError, OSError, TypeError, ValueError, RuntimeError):
        return uuid.uuid4().hex
    return hashlib.sha256(pickled.getvalue()).hexdigest()


class _Describer(pickle.Pickler):
    """Pickle knows a function or class by its name alone, but in a notebook or a plug-in its code may be rewritten."""

    def persistent_id(self, value: object) -> bytes | None:
        """Text by its content, where pickle would note which equal strings are one object."""
        return value.encode(errors="replace") if type(value) is str else None

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            file = getattr(value, "__file__", None)
            return str, (value.__name__, Path(file).read_bytes() if file and not _is_installed(value.__name__) else b"")
        if isinstance(value, CodeType):
            return str, (value.co_code, value.co_consts, value.co_names)
        if isinstance(value, staticmethod | classmethod | property):
            return str, (getattr(value, "fget", None) or value.__func__,)  # type: ignore[union-attr]
        if not isinstance(value, type | FunctionType) or _from_a_library(value):
            return NotImplemented
        if isinstance(value, type):
            members = {name: member for name, member in vars(value).items() if _is_written(name, member)}
            return str, (value.__qualname__,), (value.__bases__, members)
        used = {name: value.__globals__[name] for name in _names_in(value.__code__) if name in value.__globals__}
        closure = [cell.cell_contents for cell in value.__closure__ or ()]
        return str, (value.__code__,), (value.__defaults__, value.__kwdefaults__, closure, used)


def _from_a_library(value: type | FunctionType) -> bool:
    return _is_installed(str(value.__module__)) and "<" not in value.__qualname__


def _is_installed(module: str) -> bool:
    package, file = module.partition(".")[0], getattr(sys.modules.get(module), "__file__", None) or ""
    return package != "__main__" and (package in {"bearing_core", *sys.stdlib_module_names} or "-packages" in file)


def _is_written(name: str, member: object) -> bool:
    """Leaves out what Python and scikit-learn add to a class."""
    return isinstance(member, FunctionType) or not name.startswith(("__", "_abc_", "_sklearn_", "set_"))


def _names_in(code: CodeType) -> list[str]:
    inner = (name for constant in code.co_consts if isinstance(constant, CodeType) for name in _names_in(constant))
    return [*code.co_names, *inner]
