"""`convbook watch`, with a real browser and the real workflow."""

import os
import re
import signal
import subprocess
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest
import render_page
from conftest import CONVBOOK, has_ended, wait_for
from playwright.sync_api import expect

from convbook.editing.watch.builds import Ending
from convbook.editing.watch.saves import Saves
from convbook.editing.watch.server import Server
from convbook.editing.watch.warm_quarto import WarmQuarto
from convbook.errors import UserError
from convbook.pipeline import cells, quarto
from convbook.pipeline.commandline import Typed
from convbook.pipeline.plan import PYTHON_VARIABLE
from convbook.reporting.context import Context, Rendered

PATIENCE = 200_000  # milliseconds


@pytest.fixture
def scratch():
    """With a path short enough for a socket."""
    with TemporaryDirectory() as folder:
        yield Path(folder)


@pytest.fixture
def watcher(project, scratch):
    """It watches the copy, since that comes first on the path."""
    process = subprocess.Popen(
        [CONVBOOK, "watch", "--port", "0", "--configfile", "config/quick.yaml"],
        cwd=project.root,
        env=os.environ | {"PYTHONPATH": str(project.root / "workflow"), "TMPDIR": str(scratch)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    yield process
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)


def once_at_rest(watcher):
    """The processes that it has started for the next build, when all of them wait."""
    assert any(line.startswith("Waiting for a save") for line in watcher.stdout)
    process = psutil.Process(watcher.pid)

    def at_rest():
        helpers = process.children(recursive=True)
        with suppress(psutil.NoSuchProcess):
            before = [helper.cpu_times() for helper in helpers]
            time.sleep(0.5)
            return before == [helper.cpu_times() for helper in process.children(recursive=True)]

    wait_for(at_rest)
    return process.children(recursive=True)


def test_a_save_reaches_the_page_and_a_broken_one_leaves_it(project, watcher, browser):
    def shows(selector, words):
        expect(page.locator(selector)).to_contain_text(words, timeout=PATIENCE)

    address = re.search(r"http://\S+/", watcher.stdout.readline())[0]
    with browser.new_page() as page:
        page.goto(f"{address}#kept")
        shows("body", "ruinous")
        page.wait_for_load_state()
        page.evaluate("document.querySelector('details').open = true; scrollTo(0, 4000)")

        helpers = once_at_rest(watcher)  # by then the next Snakemake has loaded this module
        module = "workflow/convbook/duck/settings.py"
        project.edit(module, "class Duck(", "raise KeyError('<b>no</b>')\nclass Duck(")
        shows("#convbook-notice", "'<b>no</b>'")
        shows("body", "ruinous")

        project.edit("report/sections/_why.qmd", "ruinous", "extravagant")
        project.edit(module, "raise KeyError('<b>no</b>')\n", "")
        shows("body", "extravagant")
        page.wait_for_load_state()
        expect(page.locator("#convbook-notice")).to_be_hidden(timeout=PATIENCE)
        assert page.evaluate("[scrollY, document.querySelector('details').open]") == [4000, True]
        assert page.url.endswith("#kept")

        helpers += psutil.Process(watcher.pid).children(recursive=True)
        os.killpg(watcher.pid, signal.SIGINT)
        printed = watcher.communicate(timeout=60)[0]
        shows("#convbook-notice", "has stopped")
    assert watcher.returncode == 0
    assert "KeyboardInterrupt" not in printed
    wait_for(lambda: all(map(has_ended, helpers)))


@pytest.mark.parametrize("stop", [signal.SIGHUP, signal.SIGKILL])
def test_nothing_outlives_a_watch(watcher, scratch, stop):
    helpers = once_at_rest(watcher)
    commands = " ".join(word for helper in helpers for word in helper.cmdline())
    assert all(name in commands for name in ("standby", "server.py", "empty.md"))
    [standby] = (helper for helper in helpers if "standby" in " ".join(helper.cmdline()))
    assert {PYTHON_VARIABLE, quarto.SOCKET_VARIABLE} <= standby.environ().keys()
    watcher.send_signal(stop)
    wait_for(lambda: all(map(has_ended, helpers)))
    watcher.wait(60)
    assert bool(list(scratch.glob("convbook-*"))) == (stop == signal.SIGKILL)


@pytest.fixture
def warm_quarto(built, monkeypatch):
    with closing(WarmQuarto()) as started:
        monkeypatch.setenv(quarto.SOCKET_VARIABLE, started.variables[quarto.SOCKET_VARIABLE])
        started.prepare()
        yield started


def test_a_waiting_quarto_gives_the_bytes_of_a_plain_build(warm_quarto, results, monkeypatch):
    monkeypatch.delattr(quarto, "run")
    context = Context(settings={}, tools={"quarto": quarto.chosen().version})
    again = render_page.main(results, "report.qmd", "html", context, [results[Rendered]])
    assert again.page == results[Rendered].page


def test_a_waiting_quarto_follows_the_page_and_its_project(warm_quarto, tmp_path, monkeypatch):
    def rendered(project):
        (tmp_path / "report" / "_quarto.yml").write_text(project)
        source = cells.read_source(tmp_path / "report", "mine.qmd")
        notebook = cells.as_notebook(source, cells.Executed([], [], {}))
        return quarto.render(quarto.chosen().version, "mine.qmd", "html", notebook, {})

    (tmp_path / "report").mkdir()
    (tmp_path / "report" / "mine.qmd").write_text("A lesson.")
    monkeypatch.setattr(quarto, "PROJECT", tmp_path)
    assert b"A lesson." in rendered("format: {html: {minimal: true}}")  # not the page expected
    warm_quarto.prepare()
    with pytest.raises(UserError, match=r'(?s)Quarto could not render mine.ipynb.*"toc"'):
        rendered("format: {html: {toc: perhaps}}")
    warm_quarto.prepare()
    monkeypatch.delattr(quarto, "run")
    scripted = "project: {post-render: cp _quarto.yml mine.html}\nformat: {html: {minimal: true}}"
    assert rendered(scripted) == scripted.encode()


def test_the_users_own_files_are_watched_as_the_settings_name_them(tmp_path):
    mine, first, second = (tmp_path / name for name in ("mine.yaml", "first.txt", "second.txt"))
    mine.write_text("duck: {drawing: first.txt}")
    (tmp_path / "scans" / "cats").mkdir(parents=True)
    words = ["study", "--configfile", str(mine), "-d", str(tmp_path), "-C", "images=scans"]
    saves = Saves(Typed.among(words))
    rescue = threading.Timer(60, mine.touch)  # so that a missed save fails, and does not hang
    rescue.daemon = True
    rescue.start()
    for path in (first, tmp_path / "scans" / "cats" / "1.png"):
        path.write_text("new")
        assert saves.wait() == {str(path)}
    for text in ("duck: {drawing: second.txt}", "duck: {"):
        mine.write_text(text)
        assert saves.wait() == {str(mine)}
    for path in (first, second, tmp_path / "scans" / ".notes"):
        path.write_text("newer")
    assert saves.wait() == {str(second)}
    rescue.cancel()


def test_only_the_page_is_served_and_only_under_this_machines_names(tmp_path):
    def get(path, host="localhost"):
        connection = HTTPConnection(*server.server_address)
        connection.request("GET", path, headers={"Host": f"{host}:{server.server_port}"})
        answer = connection.getresponse()
        return answer.status, b"the lesson" in answer.read()

    for name in ("report.html", "other.html"):
        (tmp_path / name).write_text("the lesson")
    with Server(0) as server:
        server.page = Ending(False, f"  accuracy  98%\nOpen {tmp_path}/report.html\n").page
        assert server.server_address[0] == "127.0.0.1"
        assert get("/") == (200, True)
        assert get("/other.html") == get(f"/..{tmp_path}/other.html") == (404, False)
        assert get("/", "localhost.example") == get("/state", "example") == (403, False)
        server.shutdown()
