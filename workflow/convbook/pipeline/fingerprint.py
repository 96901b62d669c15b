"""What a script's result depends on besides its inputs: code, packages and users' files.

These reach Snakemake as a parameter, by content. As inputs they would be judged by date, and a
file replaced by an older one would go unseen.
"""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from convbook.pipeline.places import LIBRARY

# The packages that can change a result, by the name under which they are imported.
PACKAGES = {
    "matplotlib": ["matplotlib"],
    "numba": ["numba", "llvmlite"],
    "numpy": ["numpy"],
    "pandas": ["pandas"],
    "PIL": ["pillow"],
    "pillow_heif": ["pillow-heif"],
    "scipy": ["scipy"],
    "sklearn": ["scikit-learn", "scipy"],
    "timm": ["timm", "torchvision"],
    "torch": ["torch"],
}
# Parsing every module would take longer than the rest of a build with nothing to do.
_IMPORT = re.compile(r"^[ \t]*(?:from ([\w.]+) )?import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def imports(source: Path) -> set[str]:
    """Every module that a source file's import statements may load, parents included."""
    found: set[str] = set()
    for origin, names in _IMPORT.findall(source.read_text(encoding="utf-8")):
        for name in re.findall(r"[\w.]+", re.sub(r"#.*| as \w+", "", names)):
            parts = f"{origin}.{name}".strip(".").split(".")
            found.update(".".join(parts[: n + 1]) for n in range(len(parts)))
    return found


@cache
def _library_file(module: str) -> Path | None:
    top, *parts = module.split(".")
    if top != "convbook":
        return None
    path = LIBRARY.joinpath(*parts)
    return next((f for f in (path / "__init__.py", path.with_suffix(".py")) if f.is_file()), None)


def with_library(sources: Iterable[Path]) -> list[Path]:
    """The sources, then the library files that they import, directly or not."""
    found = list(sources)
    for source in found:
        for module in sorted(imports(source)):
            if (file := _library_file(module)) and file not in found:
                found.append(file)
    return found


@cache
def version(package: str) -> str:
    metadata = distribution(package).read_text("METADATA") or ""
    return re.findall(r"^Version: (.*)", metadata[:2000], re.MULTILINE)[0]


def packages(sources: Iterable[Path]) -> dict[str, str]:
    modules = sorted({module for source in sources for module in imports(source)})
    return {name: version(name) for module in modules for name in PACKAGES.get(module, [])}


@cache
def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(paths: Iterable[Path]) -> str:
    return hashlib.sha256("".join(map(file_hash, paths)).encode()).hexdigest()[:12]
