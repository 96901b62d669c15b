"""Numba, with a cache that is named by the code's content.

Numba's own cache goes by a file's path, and misses edits to the other files that it draws on.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import UserProvidedCacheLocator

from convbook.pipeline import disk
from convbook.pipeline.places import CACHE, LIBRARY
from convbook.pipeline.sources import Sources


@cache
def _folder_for(file: str) -> Path:
    name = Path("workflow/convbook", Path(file).relative_to(LIBRARY)).as_posix()
    return CACHE / "compiled" / disk.digest(repr(Sources().code([name]).files))


class ByContent(UserProvidedCacheLocator):
    def __init__(self, function: Callable, file: str) -> None:
        self._py_file = file
        self._cache_path = str(_folder_for(file))

    def get_source_stamp(self) -> str:
        return ""  # the folder's name says it all

    def get_disambiguator(self) -> str:
        return ""  # usually the line number, which a comment would move

    @classmethod
    def from_function(cls, function: Callable, file: str) -> "ByContent":
        return cls(function, file)


def for_python(**options: Any) -> Any:
    """A decorator like `numba.njit(cache=True, **options)`."""

    def compiled(function: Callable) -> Any:
        usual = numba.config.CACHE_LOCATOR_CLASSES  # type: ignore[attr-defined]
        numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.ByContent"  # type: ignore[attr-defined]
        try:
            return numba.njit(cache=True, **options)(function)
        finally:
            numba.config.CACHE_LOCATOR_CLASSES = usual  # type: ignore[attr-defined]

    return compiled


def for_compiled_code(**options: Any) -> Any:
    """A decorator for helpers. With no cache and no wrapper for Python, they compile sooner."""
    without_wrappers: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return numba.njit(**without_wrappers, **options)
