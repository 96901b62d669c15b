"""The duck and its mask, from the text drawing."""

from pathlib import Path

from convbook.basics import Outputs
from convbook.duck.drawing import read_drawing
from convbook.duck.theory import check_learnable


def main(drawing: str, shades: dict[str, float]) -> Outputs:
    scene = read_drawing(Path(drawing), shades)
    check_learnable(scene["picture"], scene["mask"], drawing, drawing)
    return {"scene": scene}
