"""A size-bounded memory of results that computes each one once, however many threads ask together."""

import functools
import hashlib
import sys
import threading
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache, cached

T = TypeVar("T")

ENTRY_OVERHEAD = 1024  # the key, and the cache's own bookkeeping


class cached_property(functools.cached_property[T]):  # noqa: TID251
    """As from Python 3.12 on. Before that, all instances share one lock, so one visitor's long wait is everyone's."""

    lock = property(lambda _: nullcontext(), lambda _, __: None)


def size_of(value: object) -> int:
    """About how many bytes a result keeps alive."""
    if isinstance(value, np.ndarray):
        return value.nbytes + 128
    if is_dataclass(value):
        return sum(size_of(getattr(value, field.name)) for field in fields(value))
    if isinstance(value, dict):
        return size_of(list(value.values()))
    if isinstance(value, tuple | list):
        return sum(map(size_of, value))
    return sys.getsizeof(value)


def digest(description: object) -> str:
    """A short key for something whose `repr` says all about it."""
    return hashlib.sha256(repr(description).encode()).hexdigest()


class Memo:
    """Results are shared, not copied: callers must not change them."""

    def __init__(self, megabytes: float) -> None:
        self._cache: LRUCache[Hashable, Any] = LRUCache(
            megabytes * 2**20, getsizeof=lambda value: size_of(value) + ENTRY_OVERHEAD
        )
        self._lock = threading.Condition()
        self._get = cached(self._cache, key=lambda key, _: key, condition=self._lock)(lambda _, compute: compute())

    def __reduce__(self) -> str | tuple[type, tuple[float]]:
        """A worker process starts with an empty one."""
        return "SHARED" if self is SHARED else (Memo, (self._cache.maxsize / 2**20,))

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self._get(key, compute)

    def __contains__(self, key: Hashable) -> bool:
        with self._lock:
            return key in self._cache

    def clear(self) -> None:
        with self._lock:
            self._cache.clear()


# For public data only. A user's own data set carries a memo of its own, which goes when the data set goes.
SHARED = Memo(megabytes=250)
