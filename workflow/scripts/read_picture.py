"""A user's picture, and its mask if there is one."""

from convbook.duck.picture import read_scene
from convbook.duck.results import Drawn
from convbook.pipeline.userfiles import UserFile


def main(picture: UserFile, mask: UserFile | None, size: int, bit_depth: int | None) -> Drawn:
    return Drawn(read_scene(picture.path, mask.path if mask else None, size, bit_depth))
