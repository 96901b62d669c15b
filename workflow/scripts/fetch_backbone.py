"""The pretrained backbones, kept in the store so that later jobs need no network."""

from convbook.pipeline.userfiles import UserFile
from convbook.study.pretrained.choice import Wanted
from convbook.study.pretrained.fetching import fetch_all
from convbook.study.pretrained.results import Backbones


def main(wanted: list[Wanted], file: UserFile | None) -> Backbones:
    return fetch_all(wanted, file.path if file else None)
