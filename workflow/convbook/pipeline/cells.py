"""A page as a notebook. Its cells run only if no earlier render ran the very same ones."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pydantic import JsonValue

from convbook.errors import UserError
from convbook.pipeline import bulk, kernel
from convbook.pipeline.meaning import PYTHON_CELL

PIECE = re.compile(
    r"^\{\{< include (?P<include>[^\n]+?) >\}\}"
    f"|{PYTHON_CELL.pattern}"
    r"|`\{python\}(?P<inline>[^`]+)`",
    re.MULTILINE | re.DOTALL,
)
DEEPEST = 10  # includes within includes; more can only be a circle


class Cell(NamedTuple):
    code: str
    inline: bool  # an expression within a sentence


class Source(NamedTuple):
    prose: list[str]  # before each cell, and after the last
    cells: list[Cell]
    places: list[str]  # of each cell: its file and line


@dataclass
class Executed:
    """What a page's cells printed."""

    cells: list[Cell]
    outputs: list[list[dict[str, JsonValue]]]  # of each cell, as a notebook holds them
    bulk: dict[str, str]


def read_source(folder: Path, name: str) -> Source:
    source = Source(prose=[""], cells=[], places=[])
    _read_into(source, folder, name, depth=0)
    return source


def _read_into(source: Source, folder: Path, name: str, depth: int) -> None:
    if depth > DEEPEST:
        raise UserError(f"report/{name} includes itself")
    text = _text_of(folder, name)
    end = 0
    for found in PIECE.finditer(text):
        source.prose[-1] += text[end : found.start()]
        end = found.end()
        if found["include"]:
            _read_into(source, folder, found["include"].strip("\"' "), depth + 1)
            continue
        if found["inline"]:
            source.cells.append(Cell(f"print({found['inline'].strip()}, end='')", inline=True))
        else:
            source.cells.append(Cell(found["cell"], inline=False))
        line = 1 + text.count("\n", 0, found.start())
        source.places.append(f"report/{name}, line {line}")
        source.prose.append("")
    source.prose[-1] += text[end:]


def _text_of(folder: Path, name: str) -> str:
    try:
        return (folder / name).read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise UserError(f"a page includes report/{name}, but there is no such file") from None
    except UnicodeDecodeError:
        raise UserError(f"report/{name} is not UTF-8 text; save it as that") from None


def execute(source: Source, folder: Path) -> Executed:
    from nbformat import v4

    notebook = v4.new_notebook(cells=[v4.new_code_cell(cell.code) for cell in source.cells])
    try:
        kernel.execute(notebook, folder)
    except UserError as error:
        last = sum(cell.execution_count is not None for cell in notebook.cells) - 1
        raise UserError(f"{source.places[last]}: {error}") from None
    return Executed(source.cells, [cell.outputs for cell in notebook.cells], bulk.collect(folder))


def as_notebook(source: Source, executed: Executed) -> str:
    """The page with its outputs in place, which Quarto renders without running anything."""
    cells: list[dict[str, object]] = []
    markdown = source.prose[0]
    for cell, outputs, after in zip(source.cells, executed.outputs, source.prose[1:], strict=True):
        if cell.inline:
            printed = (output for output in outputs if output.get("name") == "stdout")
            markdown += "".join(str(output["text"]) for output in printed) + after
        else:
            cells += [_cell("markdown", markdown), _cell("code", cell.code, outputs=outputs)]
            markdown = after
    cells.append(_cell("markdown", markdown))
    python = {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python"}}
    return json.dumps({"cells": cells, "metadata": python, "nbformat": 4, "nbformat_minor": 4})


def _cell(kind: str, source: str, **more: object) -> dict[str, object]:
    return {"cell_type": kind, "metadata": {}, "source": source.splitlines(keepends=True), **more}
