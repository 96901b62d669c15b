import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import chdir, closing, contextmanager
from pathlib import Path

import forked
import load_digits
import numpy as np
import psutil
import pytest
import torch
from builds import copy_project
from filelock import FileLock
from hypothesis import settings as hypothesis_settings
from PIL import Image
from playwright.sync_api import sync_playwright

from convbook.duck.drawing import read_drawing
from convbook.editing.watch.warm_python import WarmPython
from convbook.pipeline import view
from convbook.pipeline.config import load as load_config
from convbook.pipeline.places import STORE
from convbook.pipeline.results import Made, Results

ROOT = Path(__file__).parents[1]
RENDER = {"render_report", "publish"}
CONVBOOK = Path(sys.executable).with_name("convbook")

hypothesis_settings.register_profile("quick", derandomize=True, max_examples=20, deadline=None)
hypothesis_settings.load_profile("quick")
torch.set_num_threads(1)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every job would compile the library anew
os.environ.setdefault("OMP_NUM_THREADS", "1")


def jobs_in(output):
    """The rules that a run or a dry run lists."""
    return set(re.findall(r"^Job [\d of]+: (\w+?)(?:_\d+)?, because", output, re.MULTILINE))


def changed(section, **values):
    return section.model_copy(update=values)


def photograph(seed):
    """Made up: blotches of several sizes, with edges and corners."""
    rng = np.random.default_rng(seed)
    layers = (Image.fromarray(rng.integers(256, size=(n, n, 3), dtype="u1")) for n in (5, 14, 30))
    coarse, middle, fine = (np.asarray(one.resize((200, 150)), float) for one in layers)
    return Image.fromarray((coarse * 0.4 + (middle > 128) * 70 + fine * 0.3).astype("u1"))


class Project:
    """A copy of the checkout, run with the quick config."""

    def __init__(self, root, warm_python=None):
        self.root = root
        self.variables = warm_python.variables if warm_python else {}
        self.results = root / "results" / "quick"

    def command(self, *arguments, cores=2):
        quick = ["--configfile", "config/quick.yaml", "--cores", str(cores)]
        return [sys.executable, "-m", "snakemake", *quick, *map(str, arguments)]

    def run(self, *arguments, cores=2, fails=False, env=None):
        command = self.command(*arguments, cores=cores)
        if env:  # which some modules read as they are imported
            streams = dict(stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
            done = subprocess.run(command, cwd=self.root, env=os.environ | env, **streams)
        else:
            done = forked.snakemake(command[3:], self.root, **self.variables)
        assert bool(done.returncode) == fails, done.stdout[-6000:]
        return done.stdout

    def planned(self, *arguments, **options):
        return jobs_in(self.run(*arguments, "--dry-run", **options))

    def try_commands(self, page):
        """Dry-run each "Rebuild" command on a page, alone and with each "Try adding" beside it."""
        boxes = page.locator("p.rebuild", has_text="Rebuild").all()
        assert boxes
        plain, altered = set(), set()
        for box in boxes:
            command, *additions = box.locator("code").all_text_contents()
            plain.add(command)
            altered.update(f"{command} {addition}" for addition in additions)
        for command in sorted(plain | altered):
            program, *arguments = shlex.split(command)
            done = forked.snakemake([*arguments, "--dry-run"], self.root)
            assert (program, done.returncode) == ("snakemake", 0), done.stdout
            # A suggestion changes something; the plain command is the one that made the page.
            assert bool(jobs_in(done.stdout)) == (command in altered), command

    @contextmanager
    def running(self, *arguments, until, env=None):
        """A run in a process group of its own, as in a terminal, once `until()` is true."""
        process = subprocess.Popen(
            self.command(*arguments),
            cwd=self.root,
            env=os.environ | (env or {}),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        try:
            wait_for(lambda: until() or process.poll() is not None)
            assert process.poll() is None
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)

    def interrupt(self, stop, *arguments, until, env=None):
        with self.running(*arguments, until=until, env=env) as process:
            os.killpg(process.pid, stop)
            assert process.wait(120) != 0
        if stop == signal.SIGKILL:
            assert "--unlock" in self.run(*arguments, fails=True, env=env)
            self.run("--unlock", env=env)

    def started(self, job, saying="", folder=None):
        log = (folder or self.results) / "logs" / f"{job}.log"
        log.unlink(missing_ok=True)
        return lambda: log.exists() and saying in log.read_text()

    def edit(self, path, old, new):
        text = (self.root / path).read_text()
        assert old in text
        (self.root / path).write_text(text.replace(old, new, 1))

    def tables(self, folder=None):
        paths = ((folder or self.results) / "tables").iterdir()
        return {path.name: path.read_bytes() for path in paths}

    def stored(self, step):
        return sorted((self.root / STORE).glob(f"*/{step}-*"))

    def forget(self, step):
        for entry in self.stored(step):
            shutil.rmtree(entry)

    def loaded(self, folder=None):
        """The results that a folder shows, as the page gets them."""
        records = view.records(folder or self.results).values()
        single = (record for record in records if record.recipe.part is None)
        return Results(Made(self.root / STORE / one.recipe.entry, one) for one in single)


def wait_for(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def checkout(folder):
    return Project(copy_project(folder / "My Courses"))


@pytest.fixture(scope="session", autouse=True)
def away_from_the_checkout(tmp_path_factory):
    """The library keeps notes in the working folder."""
    with chdir(tmp_path_factory.mktemp("work")):
        yield


@pytest.fixture(scope="session")
def warm_python():
    """As under watch. Tests compare what its jobs make with `built`, whose jobs start as usual."""
    with closing(WarmPython()) as python:
        python.prepare()
        yield python


@pytest.fixture
def fresh(tmp_path):
    return checkout(tmp_path)


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """One finished build, shared by all workers. Tests only read it."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "built"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            (folder / "printed.txt").write_text(checkout(folder).run(cores=4))
    project = Project(folder / "My Courses")
    assert (project.results / "report.html").exists(), "the build failed, in an earlier test"
    project.output = (folder / "printed.txt").read_text()
    return project


@pytest.fixture
def project(warm_python, built, tmp_path):
    """A finished build that a test may change."""
    return Project(shutil.copytree(built.root, tmp_path / "My Courses"), warm_python)


@pytest.fixture
def results(built):
    return built.loaded()


@pytest.fixture(scope="session")
def config():
    return load_config()


@pytest.fixture(scope="session")
def dataset(config):
    return load_digits.main(config.digits.examples)


@pytest.fixture(scope="session")
def scene(config):
    return read_drawing(ROOT / "config" / "duck.txt", config.duck.shades)


@pytest.fixture(scope="session")
def browser():
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not program and not os.environ.get("CI"):
        pytest.skip("install Chromium, or name it in CHROMIUM, to test the pages")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Open a page from its file. Any error or request for another file fails the test."""
    complaints, contexts = [], []

    def open_page(path, width=1280, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}, **options))
        page, address = contexts[-1].new_page(), path.as_uri()
        page.on("pageerror", complaints.append)
        page.on("console", lambda m: m.type == "error" and complaints.append(m.text))
        page.on("request", lambda r: r.url.startswith((address, "data:")) or complaints.append(r))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not complaints


@pytest.fixture
def closed_port():
    """Proxy settings under which every download fails, without a packet leaving the machine."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        yield {"HTTPS_PROXY": proxy, "https_proxy": proxy, "NO_PROXY": "", "no_proxy": ""}
