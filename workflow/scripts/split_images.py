"""Decide which images train, validate and test."""

from convbook.study.results import Encoded, SplitImages
from convbook.study.settings import Splitting
from convbook.study.split import split_images


def main(encoded: Encoded, study: Splitting) -> SplitImages:
    return split_images(encoded.files, study)
