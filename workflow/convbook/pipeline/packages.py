"""The versions of the installed packages that some imports rest on."""

import os
import platform
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from convbook.pipeline import disk
from convbook.pipeline.places import CACHE


class Software(NamedTuple):
    imported: dict[str, str]  # Python, and the packages that the code names
    beneath: dict[str, str]  # what those require, directly or not


class Installed(NamedTuple):
    providers: dict[str, list[str]]  # packages, by the module that they provide
    versions: dict[str, str]
    requirements: dict[str, list[str]]


def software(modules: Iterable[str]) -> Software:
    installed = _installed()
    imported = {"python": platform.python_version()}
    for module in sorted(set(modules) - sys.stdlib_module_names):
        if module not in installed.providers:
            imported[module] = _digest_of_module(module)
        for package in installed.providers.get(module, []):
            imported[package] = installed.versions[package]
    needed = list(imported)
    for package in needed:
        needed += [
            other for other in installed.requirements.get(package, []) if other not in needed
        ]
    beneath = {package: installed.versions[package] for package in sorted(needed[len(imported) :])}
    return Software(imported, beneath)


@cache
def _installed() -> Installed:
    """Asking takes a second, so the answer is kept until a package comes or goes."""
    records = []
    for folder in dict.fromkeys(sys.path):
        with suppress(OSError):
            found = (entry for entry in os.scandir(folder) if entry.name.endswith("-info"))
            records += sorted((entry.path, entry.stat().st_mtime_ns) for entry in found)
    notes = CACHE / "packages" / f"{disk.digest(repr(records))}.json"
    if known := disk.recall(notes):
        return Installed(**known)
    installed = _ask()
    disk.note(notes, installed._asdict())
    return installed


def _ask() -> Installed:
    from packaging.requirements import Requirement
    from packaging.utils import canonicalize_name

    versions: dict[str, str] = {}
    wanted: dict[str, list[Requirement]] = {}
    for package in metadata.distributions():
        name = canonicalize_name(package.name or "")
        versions.setdefault(name, package.version)  # the first on the path is the one in use
        wanted.setdefault(name, []).extend(map(Requirement, package.requires or []))

    def present(names: Iterable[str]) -> list[str]:
        return sorted(versions.keys() & {canonicalize_name(name or "") for name in names})

    def applies(requirement: Requirement) -> bool:
        return requirement.marker is None or requirement.marker.evaluate({"extra": ""})

    providers = metadata.packages_distributions()
    return Installed(
        providers={module: present(names) for module, names in providers.items()},
        versions=versions,
        requirements={
            name: present(other.name for other in others if applies(other))
            for name, others in wanted.items()
        },
    )


def _digest_of_module(module: str) -> str:
    """A module from no package, such as one on PYTHONPATH, has no version but its content."""
    spec = find_spec(module)
    if spec is None:
        return "absent"
    folders = spec.submodule_search_locations or []
    files = [file for folder in folders for file in sorted(Path(folder).rglob("*.py"))]
    return disk.digest("".join(map(disk.file_digest, files or [Path(spec.origin or "")])))
