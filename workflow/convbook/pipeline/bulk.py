"""Carry large pieces of a page past Quarto, which takes seconds to parse a megabyte."""

import base64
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


def collect(folder: Path) -> dict[str, str]:
    """All that the cells which ran in this folder have set aside."""
    return {file.name: file.read_text(encoding="utf-8") for file in folder.glob(f"{FOLDER}/*")}


def put_back(page: str, pieces: dict[str, str]) -> str:
    return TOKEN.sub(lambda token: pieces.get(token[1], token[0]), page)


def data_address(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
