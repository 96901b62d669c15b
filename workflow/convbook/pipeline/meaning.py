"""What a source file says, apart from its comments and layout, and what it imports."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO, TextIOWrapper
from pathlib import PurePosixPath
from typing import NamedTuple

import yaml

from convbook.errors import UserError
from convbook.pipeline.disk import digest

JUDGES = "claims.py"  # the ledger shows the docstrings of the public functions in such a file
PYTHON_CELL = re.compile(r"^```\{python\}[^\n]*\n(?P<cell>.*?)^```", re.MULTILINE | re.DOTALL)


class Meaning(NamedTuple):
    digest: str
    imports: list[str]  # dotted names, each a module or something in one


def meaning(name: str, content: bytes) -> Meaning:
    path = PurePosixPath(name)
    try:
        match path.suffix:
            case ".py":
                return _of_python(path, content)
            case ".yaml":
                return Meaning(digest(repr(yaml.safe_load(content))), [])
            case ".qmd":
                return Meaning(digest(content), _imports_of_cells(content))
    except SyntaxError as error:
        raise UserError(f"{name}, line {error.lineno}: {error.msg}") from None
    except yaml.YAMLError as error:
        raise UserError(f"{name}: {' '.join(str(error).split())}") from None
    return Meaning(digest(content), [])


def _of_python(path: PurePosixPath, content: bytes) -> Meaning:
    tree = ast.parse(content)
    for node in ast.walk(tree):
        if not isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            continue
        public = isinstance(node, ast.FunctionDef) and not node.name.startswith("_")
        shown = ast.get_docstring(node) if public and path.name == JUDGES else None
        node.body = [statement for statement in node.body if not _is_text(statement)]
        if shown:
            node.body.insert(0, ast.Expr(ast.Constant(" ".join(shown.split()))))
    package = path.parts[1:-1]  # below workflow/
    return Meaning(digest(ast.dump(tree)), sorted(set(_imports(tree, package))))


def _is_text(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _imports(tree: ast.AST, package: tuple[str, ...]) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            # Each dot of a relative import after the first goes up one package.
            above = package[: len(package) + 1 - node.level] if node.level else ()
            for alias in node.names:
                yield ".".join(filter(None, [*above, node.module, alias.name]))


def _imports_of_cells(content: bytes) -> list[str]:
    found: set[str] = set()
    text = TextIOWrapper(BytesIO(content), "utf-8-sig", "replace").read()  # with any line ends
    for cell in PYTHON_CELL.findall(text):
        with suppress(SyntaxError):  # the render will show it, with its cell
            found.update(_imports(ast.parse(cell), ()))
    return sorted(found)
