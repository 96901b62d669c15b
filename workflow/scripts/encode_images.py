"""Decode and embed the files of a user's folder."""

from convbook.pipeline.userfiles import UserFolder
from convbook.study.encode import Encoder, encode
from convbook.study.results import Backbone, Encoded
from convbook.study.settings import Encoding


def main(
    backbone: Backbone,
    images: UserFolder,
    study: Encoding,
    bit_depth: int | None,
    earlier: list[Encoded],
    threads: int,
) -> Encoded:
    return encode(images, Encoder(backbone, study, bit_depth), earlier, threads)
