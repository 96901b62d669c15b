"""Whole commands, timed as a user would see them, in a scratch copy of the project."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sklearn.datasets import load_sample_images

from convbook.basics import Record, Settings
from convbook.pipeline.places import PROJECT

STAGES = ("data", "kernels", "cnn", "transfer", "duck", "report")
SNAKEMAKE = (sys.executable, "-m", "snakemake", "--cores", str(os.cpu_count()))
TEN_TIMES = ("seeds=200", "marking={starts: 320}")


@contextmanager
def scratch_project() -> Iterator[Path]:
    with TemporaryDirectory() as scratch:
        for name in ("config", "profiles", "report", "workflow"):
            shutil.copytree(PROJECT / name, Path(scratch, name))
        shutil.copy(PROJECT / "Snakefile", scratch)
        yield Path(scratch)


def measure(case: str, folder: Path, *command: str | Path, repeats: int = 1) -> Record:
    """The best wall time, and the peak memory of the largest process."""
    times = []
    for _ in range(repeats):
        with (folder / "output.log").open("w+") as log:
            began = time.perf_counter()
            process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
            _, failed, usage = os.wait4(process.pid, 0)
            times.append(time.perf_counter() - began)
        if failed:
            sys.exit((folder / "output.log").read_text())
    return {"case": case, "ours_s": min(times), "peak_mb": usage.ru_maxrss / 1024}


def _afterwards(size: str, folder: Path, *settings: str) -> Iterator[Record]:
    (folder / "empty").mkdir()
    (folder / "empty" / "Snakefile").write_text("rule all:\n    input: 'Snakefile'\n")
    empty = measure("", folder / "empty", *SNAKEMAKE, repeats=5)["ours_s"]
    idle = measure(f"{size}: nothing to do", folder, *SNAKEMAKE, *settings, repeats=5)
    yield {**idle, "peer": "empty workflow", "peer_s": empty, "ratio": empty / idle["ours_s"]}
    with (folder / "report" / "sections" / "_why.qmd").open("a") as prose:
        prose.write("\nOne more sentence.\n")
    yield measure(f"{size}: prose edit", folder, *SNAKEMAKE, *settings)


def _stages(size: str, folder: Path, *settings: str) -> Iterator[Record]:
    for stage in STAGES:
        yield measure(f"{size}: stage {stage}", folder, *SNAKEMAKE, stage, *settings)


def build(config: Settings) -> Iterator[Record]:
    with scratch_project() as folder:
        yield measure("build: cold", folder, *SNAKEMAKE)
        yield from _afterwards("build", folder)


def stages(config: Settings) -> Iterator[Record]:
    with scratch_project() as folder:
        yield from _stages("build", folder)
        photo = load_sample_images().filenames[1]
        given = ("picture", "--config", f"picture={photo}")
        yield measure("picture: 48 pixels", folder, *SNAKEMAKE, *given)
        masked = (*given, f"mask={photo}")
        yield measure("picture: 48 pixels, with a mask", folder, *SNAKEMAKE, *masked)
        large = (*masked, "own_picture={size: 128}")
        yield measure("picture: 128 pixels, with a mask", folder, *SNAKEMAKE, *large)


def large(config: Settings) -> Iterator[Record]:
    with scratch_project() as folder:
        yield from _stages("ten times", folder, "--config", *TEN_TIMES)
        yield from _afterwards("ten times", folder, "--config", *TEN_TIMES)


def own_images(config: Settings) -> Iterator[Record]:
    images, convbook = Path(config["images"]).resolve(), Path(sys.executable).with_name("convbook")
    with scratch_project() as folder:
        study = (*SNAKEMAKE, "study", "--config", f"images={images}")
        whole = measure(f"{images.name}: whole study", folder, *study)
        [home] = folder.glob("results/studies/*")
        shutil.copytree(home, Path(config["results"], "bench", home.name), dirs_exist_ok=True)
        outcome = json.loads((home / "arrays" / "outcome.json").read_bytes())
        yield {**whole, "ours_accuracy": outcome["accuracy"]["mean"]}
        yield measure(f"{images.name}: nothing to do", folder, *study, repeats=3)
        model, one = home / "model", next(images.glob("*/**/*.*"))
        yield measure(f"{images.name}: predict one", folder, convbook, "predict", model, one)
        yield measure(f"{images.name}: predict all", folder, convbook, "predict", model, images)
