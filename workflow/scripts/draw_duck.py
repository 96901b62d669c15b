"""The duck and its mask, from the text drawing."""

from convbook.duck.drawing import read_drawing
from convbook.duck.results import Drawn
from convbook.duck.settings import Shades
from convbook.duck.theory import check_mask, check_picture
from convbook.pipeline.userfiles import UserFile


def main(drawing: UserFile, shades: Shades) -> Drawn:
    scene = read_drawing(drawing.path, shades)
    check_picture(scene.picture, drawing.path)
    check_mask(scene.mask, drawing.path)
    return Drawn(scene)
