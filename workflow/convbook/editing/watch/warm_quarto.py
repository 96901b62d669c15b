"""A Quarto started ahead of need, which saves a render the third of its time that starting takes.

It is given two pages. The first is empty, and its project ends with a script that waits. Only
then does Quarto look at the second, whose files the job has brought in the meantime.
"""

import shutil
import subprocess
from contextlib import closing, suppress
from multiprocessing.connection import Connection, Listener
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from convbook.pipeline import quarto
from convbook.pipeline.quarto import Render

# The script, grep, reads Quarto's own input: it passes on the word "go", and fails if that closes.
FIRST_PROJECT = """
project: {post-render: grep -q go}
format: {html: {minimal: true}}
"""


class Waiting:
    def __init__(self, wanted: Render) -> None:
        self.scratch = TemporaryDirectory(prefix="convbook-")
        first, self.folder = Path(self.scratch.name, "first"), Path(self.scratch.name, "report")
        first.mkdir()
        self.folder.mkdir()
        (first / "_quarto.yml").write_text(FIRST_PROJECT)
        (first / "empty.md").touch()
        self.process = subprocess.Popen(
            [*wanted.command, "render", "../first/empty.md", *wanted.arguments],
            cwd=self.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def render(self, project: Path) -> bool:
        """If it fails, the project is as it was, and the job's own Quarto will say why."""
        shutil.copytree(project, self.folder, dirs_exist_ok=True)
        self.process.communicate(b"go\n")
        if self.process.returncode != 0:
            return False
        shutil.copytree(self.folder, project, dirs_exist_ok=True)
        return True

    def close(self) -> None:
        if self.process.returncode is None:
            self.process.communicate()  # which closes its input, and so ends it
        self.scratch.cleanup()


class WarmQuarto:
    """Keeps a Quarto waiting for each page that the jobs of a watch have rendered."""

    def __init__(self) -> None:
        self.asked: set[Render] = set()
        self.waiting: dict[Render, Waiting] = {}
        self.variables: dict[str, str] = {}  # that lead a job here
        with suppress(OSError):  # a socket's path must be short, and TMPDIR may not be
            listener = Listener(family="AF_UNIX")
            self.variables[quarto.SOCKET_VARIABLE] = str(listener.address)
            Thread(target=self._listen, args=[listener], daemon=True).start()

    def prepare(self) -> None:
        """Between two builds. Until a job has asked for a page, it expects the report."""
        expected = self.asked or {quarto.render_of(quarto.chosen().version, "report.ipynb", "html")}
        for wanted in self.waiting.keys() - expected:
            self.waiting.pop(wanted).close()
        for wanted in expected - self.waiting.keys():
            self.waiting[wanted] = Waiting(wanted)

    def close(self) -> None:
        while self.waiting:
            _, waiting = self.waiting.popitem()
            waiting.close()

    def _listen(self, listener: Listener) -> None:
        while True:
            Thread(target=self._serve, args=[listener.accept()], daemon=True).start()

    def _serve(self, job: Connection) -> None:
        with job, suppress(OSError, EOFError):  # the job was stopped, or will do without us
            wanted, project = job.recv()
            self.asked.add(wanted)
            if waiting := self.waiting.pop(wanted, None):
                with closing(waiting):
                    job.send(waiting.render(project))
            else:
                job.send(False)
