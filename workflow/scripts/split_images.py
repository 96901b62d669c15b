"""Decide which images take part, in which groups, and on which side of a split."""

from pathlib import Path

from convbook.pipeline.userfiles import UserFile, UserFolder
from convbook.study.reading.listing import list_images
from convbook.study.reading.results import Compared, Encoded, SplitImages
from convbook.study.reading.split import split_images
from convbook.study.settings import Splitting


def main(
    encoded: Encoded,
    compared: Compared,
    images: UserFolder,
    labels: UserFile | None,
    labels_path: Path | None,  # its name and place can say which files it means
    label_column: str | None,
    study: Splitting,
) -> SplitImages:
    listing = list_images(images, labels_path, label_column)
    return split_images(listing, images, encoded, compared.pairs, study)
