"""Make both notebooks from exercises.qmd.

Each ```{python} block there is a code cell, in which the student's copy has dots for the lines
between SOLUTION and END. In the prose, {{ ... }} is a computed sentence.
"""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from convbook.errors import UserError
from convbook.pipeline.meaning import PYTHON_CELL

SOURCE = Path(__file__).with_name("exercises.qmd")
SOLUTION = re.compile(r"^( *)# SOLUTION\n(.*?)^\1# END\n", re.MULTILINE | re.DOTALL)
# The kernel that every Jupyter has: that of the environment which it was started from.
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


class Cell(NamedTuple):
    text: str
    is_code: bool


def cells() -> list[Cell]:
    parts = PYTHON_CELL.split(SOURCE.read_text(encoding="utf-8"))  # prose and code, by turns
    return [Cell(part, is_code=place % 2 == 1) for place, part in enumerate(parts) if part.strip()]


def blank(code: str) -> str:
    left = SOLUTION.sub(r"\1...  # your code here\n", code)
    if marker := re.search(r"#+ *(SOLUTION|END)\b", left):  # or an answer would be handed out
        raise UserError(f"{SOURCE.name}: a {marker[1]} has no partner in {code.splitlines()[0]}")
    return left


def solved(code: str) -> str:
    return SOLUTION.sub(r"\2", code)


def notebook(code: Callable[[str], str], prose: Callable[[str], str]) -> NotebookNode:
    """Prose is filled in after the cells are cut, so that a class's name cannot become code."""
    made = []
    for number, cell in enumerate(cells()):
        new, text = (new_code_cell, code) if cell.is_code else (new_markdown_cell, prose)
        made.append(new(text(cell.text).strip(), id=f"cell-{number}"))  # by default ids are random
    return new_notebook(cells=made, metadata={"kernelspec": KERNEL})
