"""Interruptions, failures and extreme settings, on the real workflow."""

import os
import re
import resource
import signal
import subprocess

import pandas as pd
import pytest
from conftest import RENDER

from convbook.pipeline import quarto

fetches_quarto = pytest.mark.skipif(bool(quarto.on_path()), reason="Quarto is on PATH")
signals = pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill"])


@signals
def test_interrupted_training_keeps_the_finished_work(project, built, stop):
    for step in ("sweep_transfer_0", "summarise_transfer"):
        project.forget(step)
    project.interrupt(stop, "transfer", until=project.started("sweep_transfer_0"))
    assert project.planned("transfer") == {"sweep_transfer", "summarise_transfer", "publish"}
    project.run("transfer")
    assert project.tables() == built.tables()


@signals
def test_an_interrupted_render_keeps_the_last_report(project, stop, tmp_path):
    report = project.results / "report.html"
    before = report.read_bytes()
    project.edit("report/sections/_why.qmd", "ruinous", "extravagant")

    def rendering():
        return list(tmp_path.glob("*/report/*.ipynb"))

    project.interrupt(stop, until=rendering, env={"TMPDIR": str(tmp_path)})
    assert report.read_bytes() == before
    assert project.planned() == RENDER
    project.run()
    assert b"extravagant" in report.read_bytes()


@fetches_quarto
def test_an_interrupted_install_of_quarto_is_done_again(project, tmp_path):
    cache = tmp_path / "my cache"
    env = {"XDG_CACHE_HOME": str(cache)}
    assert project.planned(env=env) == set()
    project.forget("render_report")

    def begun():
        return set(cache.glob("convbook/quarto-*/"))

    for stop in (signal.SIGINT, signal.SIGKILL):
        earlier = begun()
        project.interrupt(stop, until=lambda earlier=earlier: begun() - earlier, env=env)
        assert not list(cache.glob("convbook/*.sh"))
    assert project.planned(env=env) == {"install_quarto", *RENDER}
    project.run(env=env)
    assert project.planned(env=env) == set()


@fetches_quarto
def test_no_quarto_and_no_network_says_how_to_get_it(project, tmp_path, closed_port):
    project.forget("render_report")
    env = {"XDG_CACHE_HOME": str(tmp_path / "cache"), **closed_port}
    assert "put `quarto` on PATH" in project.run(env=env, fails=True)


def test_a_failing_render_shows_its_cause_and_keeps_the_last_report(project):
    before = (project.results / "report.html").read_bytes()
    project.edit("report/sections/_why.qmd", "ledger.claims(", "ledger.clams(")
    output = project.run(fails=True)
    assert re.search(r"report/sections/_why.qmd, line \d+: (?s:.*)no attribute 'clams'", output)
    assert (project.results / "report.html").read_bytes() == before
    assert project.planned() == RENDER


@pytest.mark.parametrize("step", ["load_digits", "none"], ids=["in a job", "in publishing"])
def test_a_full_disk_leaves_nothing_half_written(project, step):
    """A limit on the size of a file stands in for the disk's."""
    project.forget(step)
    for name in ("split.npz", "digits.npz"):
        (project.results / "data" / name).write_text("old")
    done = subprocess.run(
        project.command("data"),
        cwd=project.root,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)),
        capture_output=True,
        text=True,
    )
    assert re.search(r"convbook: .*File too large: .*digits\.npz", done.stderr)
    assert (project.results / "data" / "split.npz").read_text() == "old"
    assert not list(project.root.rglob(".partial*"))


def test_a_second_run_into_the_same_folder_is_refused_and_harms_nothing(project, built):
    project.forget("mark_duck")
    with project.running("duck", until=project.started("mark_duck")) as first:
        os.killpg(first.pid, signal.SIGSTOP)
        other = ("duck", "--config", "marking={starts: 2}")
        assert "Directory cannot be locked" in project.run(*other, fails=True)
        project.run("kernels", "--config", "results=beside")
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
    chapters = claims[claims.id.str.match("[DK]")]
    assert set(chapters.query("verdict == 'false'").id) == {"D10", "K6"}  # neither trains
    page = visit(project.results / "report.html")
    for button in page.get_by_role("button", name="Step", exact=True).all():
        button.click()
    assert page.locator(".live").count() == 5
    assert page.inner_text("body").count("nothing was learned") == 3  # variants, sweep and fading
    assert not re.findall(r"(?i).*\b(?:nan|inf|infinity|undefined)\b.*", page.inner_text("body"))
