"""Decode and embed the files of a user's folder."""

from convbook.pipeline.userfiles import UserFolder
from convbook.study.pretrained.choice import tuning_side
from convbook.study.pretrained.embedding import Embedder
from convbook.study.pretrained.results import Backbones
from convbook.study.reading.encode import Sides, encode
from convbook.study.reading.results import Encoded
from convbook.study.settings import Detail, Encoding


def main(
    backbones: Backbones,
    images: UserFolder,
    detail: Detail,
    study: Encoding,
    bit_depth: int | None,
    earlier: list[Encoded],
    threads: int,
) -> Encoded:
    for_tuning = tuning_side(detail, backbones.specs[0].size, study.tuning_size)
    sides = Sides(pixels=for_tuning, small=study.scratch_size)
    return encode(images, Embedder(backbones, study.device), sides, bit_depth, earlier, threads)
