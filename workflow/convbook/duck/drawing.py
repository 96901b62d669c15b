"""Turn the text drawing of the duck into a picture and its mask."""

from pathlib import Path

import numpy as np

from convbook.duck.results import Scene
from convbook.duck.settings import LONGEST, SHORTEST, Shades
from convbook.errors import UserError

SYMBOLS = {".": "sky", "~": "water", "#": "body", ">": "beak", "o": "eye"}
SIDES = range(SHORTEST, LONGEST + 1)
MOST_BYTES = 100_000  # six times the largest drawing


def read_drawing(path: Path, shades: Shades) -> Scene:
    too_large = f"{path}: a drawing has {SHORTEST} to {LONGEST} rows and columns"
    if path.stat().st_size > MOST_BYTES:
        raise UserError(too_large)
    lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    rows = {number: line.strip() for number, line in enumerate(lines, 1) if line.strip()}
    width = len(next(iter(rows.values()), ""))
    for number, row in rows.items():
        if strangers := set(row) - set(SYMBOLS):
            known = " ".join(SYMBOLS)
            raise UserError(f"{path}, line {number}: {min(strangers)!r} is not one of {known}")
        if len(row) != width:
            raise UserError(f"{path}, line {number}: {len(row)} symbols, but row 1 has {width}")
    if len(rows) not in SIDES or width not in SIDES:
        raise UserError(f"{too_large}, not {len(rows)} and {width}")
    parts = np.array([[SYMBOLS[symbol] for symbol in row] for row in rows.values()])
    picture = np.vectorize(dict(shades).get, otypes=[float])(parts)
    return Scene(picture, mask=np.isin(parts, ["body", "beak", "eye"]), parts=parts)
