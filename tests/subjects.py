"""`pytest --subject duck`: one subject's tests, less those that need a build or are slow."""

import re
from pathlib import Path

import pytest

FILES = sorted(Path(__file__).parent.glob("test_*.py"))
BUILDS = {"built", "fresh", "study"}  # fixtures; the others that build rest on these


def pytest_addoption(parser):
    parser.addoption("--subject", help="a folder of workflow/convbook, or the NAME of test_NAME.py")


def files_of(subject):
    """The file of that name, and those that import the package of that name."""
    imports = re.compile(rf"^from convbook\.{re.escape(subject)}\b", re.MULTILINE)
    return [
        path
        for path in FILES
        if path.stem == f"test_{subject}" or imports.search(path.read_text(encoding="utf-8"))
    ]


def pytest_configure(config):
    if subject := config.getoption("subject"):
        config.args = list(map(str, files_of(subject)))
        if not config.args:
            names = ", ".join(path.stem.removeprefix("test_") for path in FILES)
            raise pytest.UsageError(
                f"no test is about {subject}; name a package, or one of {names}"
            )


def pytest_collection_modifyitems(config, items):
    if config.getoption("subject"):
        slow = [i for i in items if BUILDS & set(i.fixturenames) or i.get_closest_marker("slow")]
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if item not in slow]
