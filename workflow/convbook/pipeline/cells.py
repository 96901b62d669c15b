"""A page as a notebook. Its cells run only if no earlier render ran the very same ones."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pydantic import JsonValue

from convbook.errors import UserError
from convbook.pipeline import bulk, kernel

INCLUDE = re.compile(r"^\{\{< include (.+?) >\}\}", re.MULTILINE)
CODE = re.compile(
    r"^```\{python\}[^\n]*\n(?P<cell>.*?)^```|`\{python\}(?P<inline>[^`]+)`", re.M | re.S
)
DEEPEST = 10  # includes within includes; more can only be a circle


class Cell(NamedTuple):
    code: str
    inline: bool  # an expression within a sentence


class Source(NamedTuple):
    prose: list[str]  # before each cell, and after the last
    cells: list[Cell]


@dataclass
class Executed:
    """What a page's cells printed."""

    cells: list[Cell]
    outputs: list[list[dict[str, JsonValue]]]  # of each cell, as a notebook holds them
    bulk: dict[str, str]


def read_source(folder: Path, name: str) -> Source:
    text = _with_includes(folder, name, depth=0)
    prose = []
    cells = []
    end = 0
    for found in CODE.finditer(text):
        prose.append(text[end : found.start()])
        end = found.end()
        if found["inline"]:
            cells.append(Cell(f"print(({found['inline']}), end='')", inline=True))
        else:
            cells.append(Cell(found["cell"], inline=False))
    return Source([*prose, text[end:]], cells)


def _with_includes(folder: Path, name: str, depth: int) -> str:
    if depth > DEEPEST:
        raise UserError(f"report/{name} includes itself")
    try:
        text = (folder / name).read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise UserError(f"a page includes report/{name}, but there is no such file") from None
    except UnicodeDecodeError:
        raise UserError(f"report/{name} is not UTF-8 text; save it as that") from None
    return INCLUDE.sub(
        lambda found: _with_includes(folder, found[1].strip("\"' "), depth + 1), text
    )


def execute(cells: list[Cell], folder: Path) -> Executed:
    from nbformat import v4

    notebook = v4.new_notebook(cells=[v4.new_code_cell(cell.code) for cell in cells])
    kernel.execute(notebook, folder)
    return Executed(cells, [cell.outputs for cell in notebook.cells], bulk.collect(folder))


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
