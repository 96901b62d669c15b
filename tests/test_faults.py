"""Interruptions, failures and extreme settings, on the real workflow."""

import os
import re
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
from conftest import RENDER

from convbook.pipeline import quarto

fetches_quarto = pytest.mark.skipif(bool(quarto.on_path()), reason="Quarto is on PATH")
signals = pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill"])


@contextmanager
def running(project, arguments, until, env=None):
    """A run in a process group of its own, as in a terminal, once `until()` is true."""
    process = subprocess.Popen(
        project.command(*arguments),
        cwd=project.root,
        env=os.environ | (env or {}),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        deadline = time.monotonic() + 200
        while not until():
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.02)
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)


def interrupt(project, stop, arguments, until, env=None):
    with running(project, arguments, until, env) as process:
        os.killpg(process.pid, stop)
        assert process.wait(120) != 0
    if stop == signal.SIGKILL:
        assert "--unlock" in project.run(*arguments, fails=True, env=env)
        project.run("--unlock", env=env)


def started(project, job, saying=""):
    log = project.results / "logs" / f"{job}.log"
    log.unlink(missing_ok=True)
    return lambda: log.exists() and saying in log.read_text()


@signals
def test_interrupted_training_keeps_the_finished_work(project, built, stop):
    (project.results / "blocks" / "transfer_0.csv").unlink()
    interrupt(project, stop, ["transfer"], started(project, "sweep_transfer_0", "examples done"))
    assert project.planned("transfer") == {"sweep_transfer", "summarise_transfer", "plot_transfer"}
    project.run("transfer")
    assert project.tables() == built.tables()


@signals
def test_an_interrupted_render_keeps_the_last_report(project, stop, tmp_path):
    report, env = project.results / "report.html", {"TMPDIR": str(tmp_path)}
    before = report.read_bytes()
    project.edit("report/sections/_why.qmd", "ruinous", "extravagant")
    interrupt(project, stop, [], lambda: list(tmp_path.glob("*/report/*.quarto_ipynb*")), env)
    assert report.read_bytes() == before
    assert project.planned() == RENDER
    project.run()
    assert b"extravagant" in report.read_bytes()


@fetches_quarto
def test_an_interrupted_install_of_quarto_is_done_again(project, tmp_path):
    cache = tmp_path / "my cache"
    env = {"XDG_CACHE_HOME": str(cache)}
    for stop in (signal.SIGINT, signal.SIGKILL):
        earlier = set(cache.glob("convbook/quarto-*/"))
        interrupt(
            project, stop, [], lambda e=earlier: set(cache.glob("convbook/quarto-*/")) - e, env
        )
        assert not list(cache.glob("convbook/*.sh"))
    assert project.planned(env=env) == {"install_quarto", *RENDER}
    project.run(env=env)
    assert project.planned(env=env) == set()


@fetches_quarto
def test_no_quarto_and_no_network_says_how_to_get_it(project, tmp_path, closed_port):
    env = {"XDG_CACHE_HOME": str(tmp_path / "cache"), **closed_port}
    assert "put `quarto` on PATH" in project.run(env=env, fails=True)


def test_a_failing_render_shows_its_cause_and_keeps_the_last_report(project):
    before = (project.results / "report.html").read_bytes()
    project.edit("report/sections/_why.qmd", "ledger.claims(", "ledger.clams(")
    assert "has no attribute 'clams'" in project.run(fails=True)
    assert (project.results / "report.html").read_bytes() == before
    assert project.planned() == RENDER


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_leaves_nothing_half_written(project):
    before, ledger = (
        (project.results / "report.html").read_bytes(),
        project.results / "tables/claims.csv",
    )
    ledger.unlink()
    ledger.with_name(".partial-claims.csv").symlink_to("/dev/full")
    assert re.search(r"No space left on device: .*claims\.csv", project.run(fails=True))
    assert not list(ledger.parent.glob("*claims*"))
    assert (project.results / "report.html").read_bytes() == before


def test_a_second_run_is_refused_and_harms_nothing(project, built):
    (project.results / "blocks" / "transfer_0.csv").unlink()
    with running(project, ["transfer"], started(project, "sweep_transfer_0")) as first:
        os.killpg(first.pid, signal.SIGSTOP)
        assert "Directory cannot be locked" in project.run("transfer", fails=True)
        os.killpg(first.pid, signal.SIGCONT)
        assert first.wait(200) == 0
    assert project.tables() == built.tables()


def test_extreme_settings_give_a_truthful_report(project, visit):
    project.run(
        "--config",
        "seeds=1",
        "seeds_per_job=1",
        "cnn={epochs: 1, learning_rate: 1e6, widths: [1, 1], batch_size: 2048, dropout: 0}",
        "transfer={sizes: [5], steps: 1}",
        "fading={shuffled: [0.5], sizes: [5]}",
        "kernel_learning={step_sizes: [1e6], cutoff_shares: [1], steps: 1}",
        "marking={step_sizes: [1e6], usual_step_size: 1e6, starts: 1, steps: 1}",
    )
    claims = pd.read_csv(project.results / "tables" / "claims.csv")
    assert set(claims.query("verdict == 'false'").id) == {"D10"}
    page = visit(project.results / "report.html")
    for button in page.get_by_role("button", name="Step", exact=True).all():
        button.click()
    assert page.locator(".live").count() == 4
    assert not re.findall(r"(?i).*\b(?:nan|inf|infinity|undefined)\b.*", page.inner_text("body"))
