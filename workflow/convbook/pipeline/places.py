"""Where the project, the store, the user's cache and each set of results are."""

import hashlib
import re
from pathlib import Path

from platformdirs import user_cache_path

LIBRARY = Path(__file__).parents[1]
# A wheel carries the project inside the package; in a checkout it is the other way round.
PROJECT = LIBRARY / "project" if (LIBRARY / "project").is_dir() else LIBRARY.parents[1]
CACHE = user_cache_path("convbook")
HOME = Path(".convbook")  # in the working folder, like the lock that guards it
STORE = HOME / "store"
UNPACKED = HOME / "unpacked"  # zip files of images, by their digests


def locate(name: str) -> Path:
    """The file that has this name in a checkout, such as workflow/convbook/cli.py."""
    if name.startswith("workflow/convbook/"):
        return LIBRARY / name.removeprefix("workflow/convbook/")
    return PROJECT / name


def folder_name(source: Path | str) -> str:
    """Name the results of a user's file or folder, apart from any other of the same name."""
    path = Path(source).resolve()
    name = re.sub(r"[^\w.-]+", "_", path.stem if path.is_file() else path.name)
    return f"{name[:60]}-{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
