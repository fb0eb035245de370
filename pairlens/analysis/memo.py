"""Remembers each step of the analysis of one data set under exactly what it depends on."""

import threading
from collections import ChainMap
from collections.abc import Callable, Hashable
from dataclasses import is_dataclass
from typing import Any, TypeVar

from cachetools import LRUCache, cached

Result = TypeVar("Result")

MOST_BYTES_OF_SMALL = 2**28
MOST_BYTES_OF_LARGE = 2**29
LEAST_ENTRY_BYTES = 2**17  # so that small entries cannot pile up either
LARGE_ENTRY_BYTES = 2**23


class _BySize(ChainMap):
    """Large entries are kept apart, so that a table of scores never pushes out a bootstrap."""

    def __init__(self) -> None:
        def weight(value: Any) -> int:
            return max(_size(value), LEAST_ENTRY_BYTES)

        super().__init__(
            LRUCache(MOST_BYTES_OF_SMALL, weight), LRUCache(MOST_BYTES_OF_LARGE, weight)
        )

    def __setitem__(self, key: Hashable, value: Any) -> None:
        small, large = self.maps
        (large if _size(value) > LARGE_ENTRY_BYTES else small)[key] = value


class Memo:
    """Bounded, and shared between threads: while one computes a result, the others wait for it."""

    def __init__(self) -> None:
        remembered = cached(_BySize(), key=lambda key, _: key, condition=threading.Condition())
        self._get = remembered(lambda _, compute: compute())

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        return self._get(key, compute)


def _size(value: Any) -> int:
    if is_dataclass(value):
        return sum(map(_size, {id(part): part for part in vars(value).values()}.values()))
    if isinstance(value, tuple | list):
        return len(value) * (8 + _size(value[0])) if value else 0
    return getattr(value, "nbytes", 32)
