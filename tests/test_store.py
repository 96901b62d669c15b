"""The store's bound, its cleaning, and its size in use."""

import os
import shutil
import signal
import subprocess

from conftest import CONVBOOK, jobs_in

from convbook.pipeline.places import STORE


def clean(project, *arguments):
    command = [CONVBOOK, "clean", *arguments]
    return subprocess.run(command, cwd=project.root, capture_output=True, text=True)


def draw(project, water, *settings):
    return project.run("data", "--config", f"duck={{shades: {{water: {water}}}}}", *settings)


def test_past_its_limit_it_drops_all_but_what_some_folder_shows(project):
    draw(project, 0.1, "results=first")
    draw(project, 0.2, "results=second")
    draw(project, 0.3, "results=second")
    assert len(project.stored("draw_duck")) == 4
    draw(project, 0.4, "results=second", "store_limit_gb=0")
    assert len(project.stored("draw_duck")) == 3
    assert project.planned() == set()
    assert "Nothing to be done" in draw(project, 0.1, "results=first")


def test_a_failed_build_keeps_its_finished_work_whatever_the_limit(project):
    project.edit("workflow/convbook/duck/kernel.py", "FRAMES =", "1 / 0\nFRAMES =")
    settings = ("--config", "duck.shades.water=0.1", "store_limit_gb=0")
    project.run("results/quick/tables/kernel_runs.csv", *settings, fails=True)
    assert len(project.stored("draw_duck")) == 2


def test_the_longest_unused_goes_first(project):
    for water in (0.1, 0.2, 0.1, 0.3):
        draw(project, water, "results=other")
    size = sum(path.stat().st_size for path in (project.root / STORE).rglob("*") if path.is_file())
    prune = f"from convbook.pipeline import store; store.prune({size - 1})"
    subprocess.run([CONVBOOK.with_name("python"), "-c", prune], cwd=project.root, check=True)
    assert jobs_in(draw(project, 0.1, "results=other")) == {"publish"}
    assert jobs_in(draw(project, 0.2, "results=other")) == {"draw_duck", "publish"}


def test_cleaning_keeps_what_is_current_unless_told_otherwise(project, built):
    draw(project, 0.1, "results=other")
    shutil.rmtree(project.root / "other")
    assert "Dropped" in clean(project).stdout
    assert len(project.stored("draw_duck")) == 1
    assert project.planned() == set()
    assert "0 MB are left" in clean(project, "--all").stdout
    assert not list((project.root / STORE).glob("*/*"))
    assert project.tables() == built.tables()
    assert "replay_cnn, because the store no longer holds its result" in project.run("--dry-run")


def test_nothing_is_dropped_from_under_a_running_build(project):
    other = ("duck", "--config", "marking={starts: 2}", "kernel_learning={seed: 1}")
    with project.running(*other, until=project.started("learn_kernel")) as build:
        os.killpg(build.pid, signal.SIGSTOP)
        for water in (0.1, 0.2):
            draw(project, water, "results=beside", "store_limit_gb=0")
        assert "a build is running" in clean(project, "--all").stderr
        os.killpg(build.pid, signal.SIGCONT)
        assert build.wait(200) == 0


def test_a_builds_copy_of_the_code_ends_with_it_and_a_late_job_keeps_nothing(project):
    assert not list((project.root / STORE / "sources").iterdir())
    [entry] = project.stored("draw_duck")
    done = subprocess.run(["bash", entry / "job.sh", "1"], cwd=project.root, capture_output=True)
    assert b"copy of the code is gone" in done.stdout


def test_a_dropped_input_is_remade_without_what_rests_on_it(project):
    project.forget("draw_duck")
    assert jobs_in(project.run()) == {"draw_duck", "publish"}


def test_a_damaged_entry_is_never_shown(project, built):
    [entry] = project.stored("learn_kernel")
    (entry / "tables" / "kernel_runs.csv").write_text("")
    (project.results / "tables" / "kernel_runs.csv").unlink()
    assert "was damaged" in project.run(fails=True)
    assert jobs_in(project.run()) == {"learn_kernel", "publish"}
    assert project.tables() == built.tables()


def test_ten_thousand_seeds_fit_on_a_command_line(built):
    output = built.run(
        "--dry-run", "--printshellcmds", "--config", "seeds=10000", "seeds_per_job=100"
    )
    assert "sweep_fading_99, because" in output
    commands = [line for line in output.splitlines() if line.startswith("Shell command:")]
    assert len(commands) > 300
    assert max(map(len, commands)) < 1000
