"""Hand data and scripts to the interactive figures in report/players."""

import json
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlencode

import numpy as np

from convbook.pipeline.bulk import data_address, set_aside
from convbook.reporting import palette
from convbook.reporting.markup import html
from convbook.reporting.packing import packed

Link = Callable[..., str]


def embed(name: str, **data: object) -> None:
    html(f'<script type="application/json" id="data-{name}">{set_aside(packed(**data))}</script>')


def try_link(label: str, figure: str, **settings: object) -> str:
    """A link that sets a live figure up and starts it, as report/players/address.js reads it."""
    return f"[{label}](#fig-{figure}?{urlencode(settings | {'train': 1})})"


def unlinked(label: str, figure: str, **settings: object) -> str:
    """In place of `try_link` on a slide, whose figures have no address."""
    return label


def as_map(values: np.ndarray) -> dict[str, object]:
    return {"rows": values.shape[0], "columns": values.shape[1], "values": values}


def scripts() -> None:
    """A page opened from a file may not load modules, so each goes into an import map."""
    embed("palette", **{name: value for name, value in vars(palette).items() if name.isupper()})
    imports = {}
    for path in sorted(Path("players").glob("*.js")):
        source = path.read_bytes().replace(b'from "./', b'from "')
        imports[path.name] = data_address(source, "text/javascript")
    html(f'<script type="importmap">{set_aside(json.dumps({"imports": imports}))}</script>')
    html('<script type="module">import "main.js";</script>')
