"""Carry large pieces of a page past Quarto, which takes seconds to parse a megabyte."""

import re
from pathlib import Path

from convbook.pipeline.disk import digest

FOLDER = "bulk"
TOKEN = re.compile(r"convbook-bulk-(\w{16})")


def set_aside(content: str) -> str:
    """In a cell: a word that stands for this HTML, or for this value of an attribute."""
    Path(FOLDER).mkdir(exist_ok=True)
    Path(FOLDER, digest(content)).write_text(content, encoding="utf-8")
    return f"convbook-bulk-{digest(content)}"


def put_back(page: str, folder: Path) -> str:
    def content(token: re.Match) -> str:
        file = folder / FOLDER / token[1]
        return file.read_text(encoding="utf-8") if file.exists() else token[0]

    return TOKEN.sub(content, page)
