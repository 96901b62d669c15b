"""What a build prints: a few lines of progress, then its numbers or the cause of its failure."""

import logging
import os
import pty
import re
import subprocess
import sys
import termios
from contextlib import suppress

import pandas as pd
import pytest
from snakemake.settings.types import OutputSettings
from snakemake_interface_logger_plugins.common import LogEvent

from convbook.editing.headlines import headlines
from convbook.reporting.verdicts import Verdict
from snakemake_logger_plugin_convbook import LogHandler


def test_a_first_build_is_short_and_its_log_is_whole(built):
    claims = pd.read_csv(built.results / "tables" / "claims.csv")
    untested = (claims.verdict == Verdict.NOT_TESTED).sum()
    assert len(built.output.splitlines()) < 80
    assert re.search(rf"not tested +{untested} of {len(claims)}\n", built.output)
    for stage in ("test images", "a shift", "one run", "mean of seeds", "lead", "learned the mask"):
        assert stage in built.output
    assert built.output.endswith("Open results/quick/report.html\n")
    log = min((built.root / ".snakemake" / "log").iterdir()).read_text()
    for line in ("Job stats", "seed 1 done"):
        assert line in log
        assert line not in built.output


def test_an_idle_build_has_the_numbers_too(project):
    output = project.run("duck")
    assert re.search(r"Nothing to be done\.\n +cutoff step size, predicted +0\.240\n", output)
    assert "Open results/quick/figures/" in output


def test_the_summary_loads_no_heavy_library():
    code = "import sys, convbook.editing.summary; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pandas", "torch"} & set(loaded)


def test_snakemakes_own_output_is_one_flag_away(project):
    (project.results / "data" / "split.npz").write_text("damaged")
    output = project.run("data", "-p")
    assert "Job stats" in output
    assert re.search(r"test images +450\n", output)


def test_a_terminal_gets_progress_in_place_and_then_the_cause(project):
    project.edit("workflow/convbook/duck/drawing.py", "SIDES =", "1 / 0\nSIDES =")
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    build = subprocess.Popen(project.command("data"), cwd=project.root, stderr=terminal)
    os.close(terminal)
    shown = b""
    with suppress(OSError):  # a terminal's way to say that it has ended
        while chunk := os.read(screen, 4096):
            shown += chunk
    assert build.wait() == 1
    assert re.search(rb"0 of 3 jobs, [\d:]+  draw_duck *\r(?!\n)", shown)
    assert b"because" not in shown
    assert shown.rstrip().endswith(b"ZeroDivisionError: division by zero")


@pytest.mark.parametrize("ending", [LogEvent.JOB_FINISHED, LogEvent.JOB_ERROR])
def test_many_blocks_of_seeds_print_no_more_than_one(tmp_path, capsys, ending):
    def printed(blocks):
        def send(level=logging.INFO, **fields):
            handler.handle(logging.makeLogRecord(dict(levelno=level, **fields)))

        handler = LogHandler(OutputSettings(), None)
        send(event=LogEvent.WORKFLOW_STARTED)
        send(event=LogEvent.RUN_INFO, stats={"total": 200})
        for n in range(blocks):
            job = dict(jobid=n, job_id=n, rule_name="sweep", log=[str(log)], output=["runs.csv"])
            send(event=LogEvent.JOB_INFO, rule_msg=f"sweep_{n}, because", **job)
            send(event=ending, rule_msg=None, **job)
        if ending == LogEvent.JOB_ERROR:
            send(logging.ERROR, msg="At least one job did not complete successfully.")
        handler.close()
        return capsys.readouterr().err

    log = tmp_path / "job.log"
    log.write_text("seed 0 done\nsomething to say\n")
    assert printed(200) == printed(1)
    assert re.fullmatch(r"Job 1 .*\n.*\n?.*something to say\n", printed(1))


def test_a_quiet_build_prints_no_progress_but_still_its_cause(project):
    project.edit("workflow/convbook/duck/drawing.py", "SIDES =", "1 / 0\nSIDES =")
    output = project.run("data", "--quiet", fails=True)
    assert "because" not in output
    assert output.endswith("ZeroDivisionError: division by zero\n")


def test_a_table_that_its_owner_has_edited_gives_no_headline(tmp_path):
    for name, text in {"cnn_curves.csv": "epoch;accuracy\n1;0,9", "advice.json": "[]"}.items():
        (tmp_path / name).write_text(text)
    assert headlines(tmp_path.iterdir()) == {}
