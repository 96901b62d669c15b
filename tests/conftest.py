import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from filelock import FileLock
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import sync_playwright
from split_digits import main as split_digits

from convbook.duck.drawing import read_drawing
from convbook.pipeline import settings

ROOT = Path(__file__).parents[1]
TARGETS = {"all", "report", "data", "kernels", "cnn", "transfer", "duck", "picture", "study"}
RENDER = {"render_report", "publish_report"}

hypothesis_settings.register_profile("quick", derandomize=True, max_examples=20, deadline=None)
hypothesis_settings.load_profile("quick")
torch.set_num_threads(1)
os.environ.setdefault("OMP_NUM_THREADS", "1")


class Project:
    """A copy of the checkout, run with the quick config."""

    def __init__(self, root):
        self.root, self.results = root, root / "results" / "quick"

    def command(self, *arguments, cores=2):
        quick = ["--configfile", "config/quick.yaml", "--cores", str(cores)]
        return [sys.executable, "-m", "snakemake", *quick, *map(str, arguments)]

    def run(self, *arguments, cores=2, fails=False, env=None):
        done = subprocess.run(
            self.command(*arguments, cores=cores),
            cwd=self.root,
            env=os.environ | (env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert bool(done.returncode) == fails, done.stdout[-6000:]
        return done.stdout

    def planned(self, *arguments, **options):
        """The rules that would run."""
        output = self.run(*arguments, "--dry-run", **options)
        return set(re.findall(r"^(?:local)?rule (\w+):", output, re.MULTILINE)) - TARGETS

    def edit(self, path, old, new):
        text = (self.root / path).read_text()
        assert old in text
        (self.root / path).write_text(text.replace(old, new, 1))

    def tables(self):
        return {path.name: path.read_bytes() for path in (self.results / "tables").iterdir()}


def checkout(folder):
    root = folder / "My Courses"
    for name in ("config", "profiles", "report", "workflow"):
        shutil.copytree(ROOT / name, root / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "Snakefile", root)
    return Project(root)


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
            checkout(folder).run(cores=4)
    return Project(folder / "My Courses")


@pytest.fixture
def project(built, tmp_path):
    """A finished build that a test may change."""
    return Project(shutil.copytree(built.root, tmp_path / "My Courses"))


@pytest.fixture(scope="session")
def config():
    return settings.load()


@pytest.fixture(scope="session")
def digits(config):
    return split_digits(config["digits"])["digits"]


@pytest.fixture(scope="session")
def scene(config):
    return read_drawing(ROOT / "config" / "duck.txt", config["duck"]["shades"])


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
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
