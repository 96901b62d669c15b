"""Notice when a file that the build rests on is saved.

Looking at the files' dates works on every file system, and with every editor's way of saving.
"""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from convbook.errors import UserError
from convbook.pipeline import config
from convbook.pipeline.commandline import Typed
from convbook.pipeline.places import LIBRARY, PROJECT
from convbook.pipeline.userfiles import stamp_of

PARTS = ("Snakefile", "config", "profiles", "report", "workflow/rules", "workflow/scripts")
PAUSE = 0.05  # seconds between looks; an editor has also finished its save by then
RESTING = 4  # times as long as a look took, so that a large folder of images leaves the core free

Stamps = dict[str, str]  # by path


class Saves:
    def __init__(self, typed: Typed) -> None:
        self.typed = typed
        self.named: list[Path] = []  # by the settings
        self.pause = PAUSE
        self._read_settings()
        self.seen = self._look()

    def wait(self) -> set[str]:
        """The files that were saved since the last call, as soon as two looks agree on some."""
        before = now = self.seen
        while now == self.seen or now != before:
            time.sleep(self.pause)
            before, now = now, self._look()
        saved = {path for path, _ in now.items() ^ self.seen.items()}
        self._read_settings()  # they may now name other files
        self.seen = {path: now.get(path, stamp) for path, stamp in self._look().items()}
        return saved

    def _read_settings(self) -> None:
        with suppress(UserError, OSError):  # the build will say what is wrong with them
            settings = config.load(self.typed.files, self.typed.arguments)
            self.named = [self.typed.directory / path for path in config.user_paths(settings)]

    def _look(self) -> Stamps:
        began = time.monotonic()
        roots = [LIBRARY, *(PROJECT / part for part in PARTS), *self.typed.files, *self.named]
        found = {path: stamp_of(path) for root in roots for path in _files(root)}
        self.pause = max(PAUSE, RESTING * (time.monotonic() - began))
        return found


def _files(root: Path) -> Iterator[str]:
    """Editors keep their own notes in hidden files, and Python in __pycache__."""
    if not root.is_dir():
        yield str(root)
    for parent, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith((".", "__"))]
        yield from (f"{parent}/{name}" for name in names if not name.startswith("."))
