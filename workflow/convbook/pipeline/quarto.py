"""Find a Quarto that is new enough, and render a page with it."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from convbook.errors import UserError
from convbook.pipeline import bulk
from convbook.pipeline.places import CACHE, PROJECT

PINNED = "1.9.38"
OLDEST = (1, 9)  # the pages are tested with no earlier one
LAUNCHER = CACHE / f"quarto-{PINNED}.sh"  # written last, so it marks a finished install


class Quarto(NamedTuple):
    command: list[str]
    version: str


@cache
def on_path() -> Quarto | None:
    folders = [str(Path(sys.executable).parent), *os.get_exec_path()]
    if not (program := shutil.which("quarto", path=os.pathsep.join(folders))):
        return None
    answer = subprocess.run([program, "--version"], capture_output=True, text=True)
    found = re.match(r"(\d+)\.(\d+)\S*", answer.stdout)
    if found and (int(found[1]), int(found[2])) >= OLDEST:
        return Quarto([program], found[0])
    return None


def chosen() -> Quarto:
    return on_path() or Quarto(["bash", str(LAUNCHER)], PINNED)


def to_install() -> list[str]:
    """The launcher, if it is needed and not there yet."""
    return [] if LAUNCHER.exists() or on_path() else [str(LAUNCHER)]


def run(version: str, *arguments: str, folder: Path, **variables: str) -> str:
    """Run the Quarto that the recipe names, and return what it printed."""
    if chosen().version != version:
        raise UserError(f"this job was planned for Quarto {version}, but finds {chosen().version}")
    done = subprocess.run(
        [*chosen().command, *arguments],
        cwd=folder,
        env=os.environ | variables | {"NO_COLOR": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if done.returncode:
        # Neither Quarto's list of finished cells nor its own call stack helps.
        cause = re.sub(r"(?m)^( +at .*|.*\.\.\.+Done|\s*)\n", "", done.stdout)
        cause = cause.replace(f"{folder.parent}/", "")
        raise UserError(f"Quarto could not {' '.join(arguments[:2])}:\n{cause}")
    return done.stdout


def render(version: str, source: str, context: str, figures: Iterable[Path]) -> str:
    """Render report/<source> in a scratch copy. Its code finds `context` in context.json."""
    with tempfile.TemporaryDirectory(prefix="convbook-") as scratch:
        folder = shutil.copytree(PROJECT / "report", Path(scratch) / "report")
        for figure in figures:
            if (folder / figure.name).exists():
                raise UserError(f"report/{figure.name} has the name of a figure; rename it")
            shutil.copyfile(figure, folder / figure.name)
        (folder / "context.json").write_text(context, encoding="utf-8")
        variables = _bring_kernel(Path(scratch))
        run(version, "render", source, "--no-execute-daemon", folder=folder, **variables)
        page = (folder / source).with_suffix(".html").read_text(encoding="utf-8")
        return bulk.put_back(page, folder)


def _bring_kernel(folder: Path) -> dict[str, str]:
    """The variables that make Quarto use this Python and this copy of the library."""
    kernel = folder / "kernels" / "convbook" / "kernel.json"
    kernel.parent.mkdir(parents=True)
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel.write_text(json.dumps(dict(argv=argv, display_name="convbook", language="python")))
    (folder / "workflow").symlink_to(PROJECT / "workflow")
    paths = os.pathsep.join([str(folder / "workflow"), os.environ.get("PYTHONPATH", "")])
    return dict(QUARTO_PYTHON=sys.executable, JUPYTER_PATH=str(folder), PYTHONPATH=paths)
