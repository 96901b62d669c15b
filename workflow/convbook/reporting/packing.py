"""JSON that report/players/packing.js reads back, with each array as a Float32Array."""

import base64
import json

import numpy as np


def _pack(value: np.ndarray | np.generic) -> object:
    if isinstance(value, np.ndarray):
        return {"float32": base64.b64encode(value.astype("<f4").tobytes()).decode()}
    return value.item()


def packed(**data: object) -> str:
    """It has no <, so it is safe inside a script element."""
    return json.dumps(data, default=_pack, allow_nan=False).replace("<", r"\u003c")
