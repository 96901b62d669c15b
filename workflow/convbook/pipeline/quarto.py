"""Find or install Quarto, and render a page with it."""

import asyncio
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from convbook.basics import Record, UserError
from convbook.pipeline.places import CACHE, PROJECT

VERSION = "1.9.38"
LAUNCHER = CACHE / f"quarto-{VERSION}.sh"  # written last, so it marks a finished install


def on_path() -> str | None:
    beside_python = str(Path(sys.executable).parent)
    return shutil.which("quarto", path=os.pathsep.join([beside_python, *os.get_exec_path()]))


def install() -> str:
    """Install Quarto from conda-forge into the user's cache; return the launcher's text."""
    from rattler import VirtualPackage, install, solve

    async def fetch(prefix: Path) -> None:
        host = VirtualPackage.detect()
        records = await solve(["conda-forge"], [f"quarto=={VERSION}"], virtual_packages=host)
        await install(records, prefix, show_progress=False)

    # A folder of its own, so that an interrupted or simultaneous install cannot spoil this one.
    prefix = Path(tempfile.mkdtemp(prefix=f"quarto-{VERSION}-", dir=CACHE))
    try:
        asyncio.run(fetch(prefix))
    except Exception as error:  # rattler's errors share no other base
        shutil.rmtree(prefix)
        raise UserError(
            f"Quarto is not on PATH and could not be fetched from conda-forge "
            f"({str(error).splitlines()[0]}). Connect to the network and run again, or install "
            f"it from https://quarto.org/docs/get-started/ and put `quarto` on PATH."
        ) from None
    # This build runs only once activated, and its activation scripts leave their paths unquoted.
    scripts = sorted(prefix.glob("etc/conda/activate.d/*.sh"))
    activation = "\n".join(script.read_text() for script in scripts)
    activation = activation.replace(str(prefix), shlex.quote(str(prefix)))
    return f'{activation}\nexec {shlex.quote(str(prefix))}/bin/quarto "$@"\n'


def render(source: str, context: Record) -> str:
    """Render report/<source> in a scratch copy. Its code finds `context` in context.json."""
    program = [found] if (found := on_path()) else ["bash", str(LAUNCHER)]
    with tempfile.TemporaryDirectory(prefix="convbook-") as scratch:
        folder = Path(scratch) / "report"
        shutil.copytree(PROJECT / "report", folder, copy_function=shutil.copyfile)
        for subfolder, _, _ in os.walk(folder):  # an installation may be read-only
            Path(subfolder).chmod(0o700)
        for figure in (path for path in context["paths"] if path.endswith(".svg")):
            shutil.copy(figure, folder)
        (folder / "context.json").write_text(json.dumps(context))
        # The user's own "python3" kernel may be another Python, so bring one.
        kernel = Path(scratch) / "kernels" / "convbook" / "kernel.json"
        kernel.parent.mkdir(parents=True)
        argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        kernel.write_text(json.dumps(dict(argv=argv, display_name="convbook", language="python")))
        environment = dict(
            os.environ, QUARTO_PYTHON=sys.executable, JUPYTER_PATH=scratch, NO_COLOR="1"
        )
        command = [*program, "render", source, "--no-execute-daemon"]
        done = subprocess.run(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        if done.returncode:
            # Neither Quarto's list of finished cells nor its own call stack helps.
            cause = re.sub(r"(?m)^( +at .*|.*\.\.\.+Done|\s*)\n", "", done.stdout.decode())
            raise UserError(f"Quarto could not render {source}:\n{cause}")
        return (folder / source).with_suffix(".html").read_text(encoding="utf-8")
