"""Where the project, the user's cache and each set of results are."""

import hashlib
import re
from pathlib import Path

from platformdirs import user_cache_path

LIBRARY = Path(__file__).parents[1]
# A wheel carries the project inside the package; in a checkout it is the other way round.
PROJECT = LIBRARY / "project" if (LIBRARY / "project").is_dir() else LIBRARY.parents[1]
SCRIPTS = PROJECT / "workflow" / "scripts"
CACHE = user_cache_path("convbook")


def folder_name(source: Path | str) -> str:
    """Name the results of a user's file or folder, apart from any other of the same name."""
    path = Path(source).resolve()
    name = re.sub(r"[^\w.-]+", "_", path.stem if path.is_file() else path.name)[:60]
    return f"{name}-{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
