"""Two textbook chapters on convolutional networks, rebuilt and checked."""

from collections.abc import Callable
from importlib import import_module

# Each is imported when first used. An import statement would put it in every job's recipe.
_MODULES = {
    "load_model": "convbook.study.model.labelling",
    "load_results": "convbook.browsing.folder",
}


def __getattr__(name: str) -> Callable:
    if name in _MODULES:
        return getattr(import_module(_MODULES[name]), name)
    raise AttributeError(f"module 'convbook' has no attribute {name!r}")


def __dir__() -> list[str]:
    """For a notebook's completion."""
    return [*globals(), *_MODULES]
