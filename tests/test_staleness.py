"""Ways in which an old result could pass for current, on the real workflow."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
from conftest import RENDER, Project, checkout, jobs_in, wait_for
from test_caching import KERNEL, LIBRARY, MARKING, plots

from convbook.errors import UserError
from convbook.pipeline import userfiles
from convbook.pipeline.userfiles import unchanged, user_file, user_folder

DARKER = "duck={shades: {water: 0.1}}"


def cutoff(folder):
    return pd.read_csv(folder / "tables" / "kernel_cutoffs.csv").predicted[0]


def test_a_changed_setting_retrains_however_the_folder_is_named(project):
    shutil.copytree(project.results, project.root / "copy")
    for name in ("results/quick/", "./results/quick", project.results, "copy"):
        assert "replay_cnn" in project.planned("--config", f"results={name}", "cnn={epochs: 4}")
        assert project.planned("cnn", "--config", f"results={name}") == set()


def test_results_from_elsewhere_do_not_pass_for_current(project, built, tmp_path):
    elsewhere = checkout(tmp_path / "elsewhere")
    elsewhere.run("results/quick/tables/kernel_runs.csv", "--config", DARKER)
    shutil.copytree(elsewhere.results, project.results, dirs_exist_ok=True)
    assert cutoff(project.results) != cutoff(built.results)
    project.run()
    assert project.tables() == built.tables()

    table = project.results / "tables" / "kernel_cutoffs.csv"
    elsewhere.run(table, "--config", DARKER, f"results={project.results}")
    assert cutoff(project.results) != cutoff(built.results)
    project.run(table)  # a file as the target, and by another spelling than the setting's
    assert project.tables() == built.tables()


def test_an_edit_during_a_build_leaves_no_trace_once_undone(project, built):
    for step in ("draw_duck", "learn_kernel"):
        project.forget(step)
    module = f"{LIBRARY}/duck/kernel.py"
    with project.running("duck", until=project.started("draw_duck")) as build:
        project.edit(module, "normal(0, 0.1, 9)", "normal(0, 0.9, 9)")
        assert build.wait(200) == 0
    project.edit(module, "normal(0, 0.9, 9)", "normal(0, 0.1, 9)")
    assert project.planned() == set()
    assert project.tables() == built.tables()


def test_a_users_file_that_changes_during_a_build_stops_it(project):
    project.forget("draw_duck")
    with project.running("data", until=lambda: project.stored("draw_duck")) as build:
        project.edit("config/duck.txt", ".", "#")
        assert build.wait(200) != 0
    assert (
        "duck.txt changed during the build" in (project.results / "logs/draw_duck.log").read_text()
    )


def test_so_does_one_that_is_changed_and_put_back_while_a_job_reads_it(tmp_path):
    path = tmp_path / "mine.txt"
    path.write_text("a")
    given = [user_file("picture", path), user_folder("images", tmp_path)]
    path.touch()
    for value in given:
        with unchanged([value]):
            pass
        with pytest.raises(UserError, match="changed during the build"), unchanged([value]):
            time.sleep(0.02)  # past the grain of the file system's clock
            path.write_text("b")
            path.write_text("a")


def test_a_folders_digests_are_remembered_only_until_a_file_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(userfiles, "SETTLED", 0)
    (tmp_path / "mine.txt").write_text("a")
    os.utime(tmp_path / "mine.txt", (0, 0))
    time.sleep(0.02)
    before = user_folder("images", tmp_path).digest
    with monkeypatch.context() as patch:
        patch.setattr(userfiles.disk, "file_digest", lambda path: "read again")
        assert user_folder("images", tmp_path).digest == before
    (tmp_path / "mine.txt").write_text("b")
    os.utime(tmp_path / "mine.txt", (0, 0))
    assert user_folder("images", tmp_path).digest != before


def test_an_orphaned_job_spoils_nothing(project, built):
    other = ("duck", "--config", "marking={starts: 2}")
    with project.running(*other, until=project.started("mark_duck")) as build:
        os.killpg(build.pid, signal.SIGSTOP)
        build.kill()
        build.wait()
        try:
            project.run("--unlock")
            project.run("duck", "--config", "marking={starts: 3}")
        finally:
            os.killpg(build.pid, signal.SIGCONT)
    wait_for(
        lambda: len(list(project.root.glob(".convbook/store/*/mark_duck-*/tables/*.csv"))) == 3
    )
    assert pd.read_csv(project.results / "tables" / "marking_runs.csv").start.max() == 2
    assert project.planned("duck", "--config", "marking={starts: 3}") == set()


def test_a_module_reached_by_a_relative_import_counts(project):
    (project.root / LIBRARY / "duck" / "spread.py").write_text("SPREAD = 0.1\n")
    project.edit(f"{LIBRARY}/duck/kernel.py", "FRAMES =", "from .spread import SPREAD\nFRAMES =")
    project.run("results/quick/tables/kernel_runs.csv")
    project.edit(f"{LIBRARY}/duck/spread.py", "0.1", "0.2")
    assert f"learn_kernel, because {LIBRARY}/duck/spread.py changed" in project.run("--dry-run")


def test_a_module_loaded_without_an_import_statement_is_refused(project):
    loading = "__import__('convbook.pipeline.view')\nSYMBOLS ="
    project.edit(f"{LIBRARY}/duck/drawing.py", "SYMBOLS =", loading)
    assert "view.py without an import statement" in project.run("data", fails=True)


def upgraded(folder, package):
    (folder / f"{package}-99.dist-info").mkdir()
    (folder / f"{package}-99.dist-info" / "METADATA").write_text(f"Name: {package}\nVersion: 99\n")
    return {"PYTHONPATH": str(folder)}


def test_a_package_counts_where_it_is_imported(built, tmp_path):
    output = built.run("--dry-run", env=upgraded(tmp_path, "matplotlib"))
    assert jobs_in(output) == plots(built) | RENDER
    assert "because matplotlib changed from version" in output


def test_so_does_one_that_only_another_package_imports(built, tmp_path):
    assert built.planned("duck", env=upgraded(tmp_path, "llvmlite")) >= {
        "learn_kernel",
        "mark_duck",
    }
    assert "plot_kernels" in built.planned(env=upgraded(tmp_path, "fonttools"))


def test_so_does_a_module_from_no_package(project, tmp_path):
    env = {"PYTHONPATH": str(tmp_path)}
    (tmp_path / "mine.py").write_text("A = 1")
    project.edit(f"{LIBRARY}/duck/drawing.py", "import numpy", "import mine\nimport numpy")
    project.run("data", env=env)
    (tmp_path / "mine.py").write_text("A = 2")
    assert project.planned("data", env=env) == {"draw_duck", "publish"}


def test_a_matplotlibrc_which_is_in_no_recipe_changes_no_figure(project, built):
    project.forget("plot_marking")
    (project.root / "matplotlibrc").write_text("axes.titleweight: bold")
    figure = "results/quick/figures/outcomes.svg"
    (project.root / figure).unlink()
    Project(project.root).run(figure)  # with jobs that import Matplotlib in this folder
    assert (project.root / figure).read_bytes() == (built.root / figure).read_bytes()


def test_pythons_version_counts(built, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import platform\nplatform.python_version = lambda: '3.99.0'"
    )
    output = built.run("--dry-run", env={"PYTHONPATH": str(tmp_path)})
    assert jobs_in(output) >= KERNEL | MARKING | {"replay_cnn"}
    assert "because python changed from version" in output


def quarto_on_path(folder, version):
    (folder / "quarto").write_text(f"#!/bin/sh\necho {version}\n")
    (folder / "quarto").chmod(0o755)
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


@pytest.mark.skipif(bool(shutil.which("quarto")), reason="the build used the Quarto on PATH")
def test_quartos_version_counts_and_an_old_one_is_passed_over(built, tmp_path):
    newer = built.planned(env=quarto_on_path(tmp_path, "1.99.1"))
    assert newer == {"check_figure", *RENDER}
    assert built.planned(env=quarto_on_path(tmp_path, "1.3.450")) == set()


@pytest.mark.parametrize("name", ["photo.png", "sections/references.bib"])
def test_every_file_in_report_counts(project, name):
    (project.root / "report" / name).write_text("new")
    assert f"render_report, because report/{name} changed" in project.run("--dry-run")


def test_compiled_code_follows_an_edit_to_another_file(fresh):
    library = fresh.root / LIBRARY
    (library / "constant.py").write_text("VALUE = 1\n")
    (library / "jitted.py").write_text(
        "from convbook.constant import VALUE\n"
        "from convbook.pipeline.compiling import for_python\n"
        "@for_python()\n"
        "def value():\n"
        "    return VALUE\n"
    )
    code = "from convbook.jitted import value; print(value(), len(value.stats.cache_hits))"
    env = os.environ | {"XDG_CACHE_HOME": str(fresh.root / "cache")}

    def answer():
        return subprocess.check_output(
            [sys.executable, "-Bc", code], cwd=library.parent, env=env
        ).split()

    assert answer() == [b"1", b"0"]
    fresh.edit(f"{LIBRARY}/jitted.py", "@for", "# a comment\n@for")
    assert answer() == [b"1", b"1"]
    (library / "constant.py").write_text("VALUE = 2\n")
    assert answer() == [b"2", b"0"]
