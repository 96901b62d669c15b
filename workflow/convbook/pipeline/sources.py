"""The project's own files. Each is read once, so a build sees one version from start to end."""

import os
from collections.abc import Iterable, Iterator
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from convbook.pipeline import disk
from convbook.pipeline.meaning import Meaning, meaning
from convbook.pipeline.places import PROJECT, locate

PROSE = (".qmd", ".css")  # the files of a page that its cells cannot read


class Code(NamedTuple):
    """All that some files rest on."""

    files: dict[str, str]  # the digest of each file's meaning, by its name
    modules: frozenset[str]  # the top-level modules that they import from outside the project


class Sources:
    def __init__(self, notes: Path | None = None) -> None:
        """Parsing takes as long as the rest of an idle build, so `notes` keeps what it found."""
        self.contents: dict[str, bytes] = {}
        self._notes = notes
        self._known = disk.recall(notes) if notes else {}
        self._meanings: dict[str, Meaning] = {}
        self._files_of: dict[str, list[str]] = {}
        self._data_in: dict[str, list[str]] = {}
        self._parsed_any = False

    def code(self, names: Iterable[str]) -> Code:
        """These files, the modules that they import, directly or not, and the data beside those."""
        found = list(dict.fromkeys(names))
        outside = set()
        for name in found:
            for imported in self._meaning(name).imports:
                if imported not in self._files_of:
                    self._files_of[imported] = list(_files_run_by(imported))
                if not self._files_of[imported]:
                    outside.add(imported.partition(".")[0])
                found += [file for file in self._files_of[imported] if file not in found]
            found += [file for file in self._data_named_in(name) if file not in found]
        files = {name: self._meaning(name).digest for name in sorted(found)}
        return Code(files, frozenset(outside))

    def text(self, name: str) -> str:
        self._meaning(name)
        return decode_source(self.contents[name])

    def _data_named_in(self, name: str) -> list[str]:
        folder = name.rpartition("/")[0]
        if folder not in self._data_in:
            paths = (path for path in locate(name).parent.iterdir() if path.suffix != ".py")
            self._data_in[folder] = sorted(path.name for path in paths if path.is_file())
        beside = self._data_in[folder] if name.endswith(".py") else []
        return [f"{folder}/{file}" for file in beside if os.fsencode(file) in self.contents[name]]

    def _meaning(self, name: str) -> Meaning:
        if name not in self._meanings:
            self.contents[name] = locate(name).read_bytes()
            exact = disk.digest(self.contents[name])
            if self._known.get(name, [None])[0] != exact:
                self._known[name] = [exact, *meaning(name, self.contents[name])]
                self._parsed_any = True
            self._meanings[name] = Meaning(*self._known[name][1:])
        return self._meanings[name]

    def keep_notes(self) -> None:
        if self._notes and self._parsed_any:
            disk.note(self._notes, self._known)

    def copy_to(self, folder: Path) -> None:
        """Write what was read, laid out as a checkout. Jobs run from this copy."""
        for name, content in self.contents.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)


def _files_run_by(imported: str) -> Iterator[str]:
    """Importing a.b.c runs a, a.b and, if it is a module, a.b.c."""
    path = "workflow"
    for part in imported.split("."):
        path = f"{path}/{part}"
        yield from (name for name in (f"{path}/__init__.py", f"{path}.py") if locate(name).exists())


def matching(pattern: str) -> list[str]:
    """The names of the library's files that match, such as */claims.py."""
    library = locate("workflow/convbook/")
    found = (path.relative_to(library).as_posix() for path in library.glob(pattern))
    return sorted(f"workflow/convbook/{name}" for name in found)


def below(folder: str) -> list[str]:
    """The names of all files in one of the project's folders, but for hidden ones."""
    found = []
    for parent, folders, names in os.walk(PROJECT / folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        found += [path.relative_to(PROJECT).as_posix() for path in paths if path.is_file()]
    return sorted(found)
