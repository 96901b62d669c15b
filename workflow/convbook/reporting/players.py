"""Hand data and scripts to the interactive figures in report/players."""

import base64
import json
from pathlib import Path

import numpy as np

from convbook.reporting import palette
from convbook.reporting.markup import data_address, html


def _pack(value: np.ndarray | np.generic) -> object:
    if isinstance(value, np.ndarray):
        return {"float32": base64.b64encode(value.astype("<f4").tobytes()).decode()}
    return value.item()


def packed(**data: object) -> str:
    """JSON that `unpacked` in report/players/data.js reads back, with arrays as Float32Array."""
    return json.dumps(data, default=_pack, allow_nan=False).replace("<", r"\u003c")


def embed(name: str, **data: object) -> None:
    html(f'<script type="application/json" id="data-{name}">{packed(**data)}</script>')


def as_map(values: np.ndarray) -> dict[str, object]:
    return {"rows": values.shape[0], "columns": values.shape[1], "values": values}


def scripts() -> None:
    """A page opened from a file may not load modules, so each goes into an import map."""
    embed("palette", **{name: value for name, value in vars(palette).items() if name.isupper()})
    imports = {}
    for path in sorted(Path("players").glob("*.js")):
        source = path.read_bytes().replace(b'from "./', b'from "')
        imports[path.name] = data_address(source, "text/javascript")
    html(f'<script type="importmap">{json.dumps({"imports": imports})}</script>')
    html('<script type="module">import "main.js";</script>')
