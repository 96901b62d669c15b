"""Two textbook chapters on convolutional networks, rebuilt and checked."""

from collections.abc import Callable
from importlib import import_module


def __getattr__(name: str) -> Callable:
    """Give `convbook.load_model`. An import statement would put it in every job's recipe."""
    if name == "load_model":
        return import_module("convbook.study.model.labelling").load_model
    raise AttributeError(f"module 'convbook' has no attribute {name!r}")
