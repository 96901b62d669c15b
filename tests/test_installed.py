"""The wheel, in an environment of its own whose path has a space."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from conftest import ROOT, Project

from convbook.pipeline.places import STORE


def run(*command, cwd=None):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-4000:]
    return done.stdout


def test_the_wheel_builds_the_report_in_the_current_folder(built, tmp_path):
    home, work = tmp_path / "my env", tmp_path / "my work"
    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT)
    venv.create(home)
    [wheel], [site] = tmp_path.glob("*.whl"), home.glob("lib/*/site-packages")
    run(sys.executable, "-m", "pip", "--python", home / "bin/python", "install", "--no-deps", wheel)
    # Borrowing the dependencies saves downloading gigabytes again.
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    def installation():
        return {p: p.stat().st_mtime for p in home.rglob("*") if p.is_file() and p.suffix != ".pyc"}

    before, convbook = installation(), home / "bin" / "convbook"
    work.mkdir()
    (work / "mine.yaml").write_text((ROOT / "config" / "quick.yaml").read_text())
    assert run(convbook, "--version").startswith("convbook 0.")
    assert "predict" in run(convbook, "--help")
    assert "draw_duck" in run(convbook, "run", "data", "-n", cwd=work)
    assert "mem_mb=1500" in run(
        convbook, "run", "data", "-n", "--profile", "profiles/slurm", cwd=work
    )
    # The checkout's results are of use only if the wheel has the very same files.
    shutil.copytree(built.root / STORE, work / STORE)
    for step in ("draw_duck", "learn_kernel", "plot_marking", "check_figure"):
        Project(work).forget(step)
    run(convbook, "run", "--configfile", "mine.yaml", "--config", "results=out", cwd=work)
    assert len(Project(work).stored("sweep_transfer_0")) == 1
    assert (work / "out" / "report.html").stat().st_size > 1e6
    assert {p.name: p.read_bytes() for p in Path(work, "out/tables").iterdir()} == built.tables()
    assert installation() == before
