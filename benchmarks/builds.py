"""Whole commands, timed as a user would see them, in a scratch copy of the project."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import Row

from convbook.pipeline.places import CACHE, PROJECT
from convbook.pipeline.schema import Config
from convbook.study.pretrained.choice import LIGHT

STAGES = ("data", "kernels", "cnn", "transfer", "duck", "report", "slides", "handout", "lab")
SNAKEMAKE = (sys.executable, "-m", "snakemake", "--cores", str(os.cpu_count()))
CONVBOOK = (sys.executable, "-c", "from convbook.cli import main; main()")
TEN_TIMES = ("seeds=200", "marking={starts: 320}")
FIRST_RELEASE = "6edb5da"
PEER_RELEASE = "034badb"  # 0.3.0, the last in which Quarto ran every cell at every render


def copy_project(folder: Path) -> Path:
    for name in ("config", "profiles", "report", "workflow"):
        shutil.copytree(PROJECT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(PROJECT / "Snakefile", folder)
    return folder


@contextmanager
def scratch_project(commit: str | None = None) -> Iterator[Path]:
    """With a cache of its own, which has Quarto but no compiled code."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if commit:
            archive = subprocess.check_output(["git", "archive", commit], cwd=PROJECT)
            subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        else:
            copy_project(folder)
        (folder / "cache" / "convbook").mkdir(parents=True)
        for launcher in CACHE.glob("quarto-*.sh"):
            shutil.copy(launcher, folder / "cache" / "convbook")
        for shared in ("quarto", "matplotlib", "huggingface"):
            if (CACHE.parent / shared).exists():
                (folder / "cache" / shared).symlink_to(CACHE.parent / shared)
        yield folder


def measure(case: str, folder: Path, *command: str | Path, repeats: int = 1) -> Row:
    """The best wall time, and the peak memory of the largest process."""
    env = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
    times = []
    for _ in range(repeats):
        with (folder / "output.log").open("w+") as log:
            began = time.perf_counter()
            process = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
            _, failed, usage = os.wait4(process.pid, 0)
            times.append(time.perf_counter() - began)
        if failed:
            sys.exit((folder / "output.log").read_text())
    return Row(case, min(times), peak_mb=usage.ru_maxrss / 1024)


def _idle(case: str, folder: Path, *command: str) -> Row:
    empty = folder / "empty"
    empty.mkdir()
    (empty / "Snakefile").write_text("rule all:\n    input: 'Snakefile'\n")
    ours = measure(f"{case}: nothing to do", folder, *command, repeats=5)
    theirs = measure("", empty, *SNAKEMAKE, repeats=5)
    return ours._replace(peer="empty workflow", peer_s=theirs.ours_s)


def add_prose(folder: Path, words: str) -> None:
    with (folder / "report" / "sections" / "_why.qmd").open("a") as prose:
        prose.write(f"\n{words}\n")


def _prose_edit(case: str, folder: Path, *settings: str) -> Row:
    add_prose(folder, "One more sentence.")
    return measure(f"{case}: prose edit", folder, *SNAKEMAKE, *settings)


def _stages(case: str, folder: Path, *settings: str) -> Iterator[Row]:
    for stage in STAGES:
        yield measure(f"{case}: stage {stage}", folder, *SNAKEMAKE, stage, *settings)


def _reading(case: str, folder: Path, *settings: str) -> Iterator[Row]:
    """The commands that read a finished build, beside a second one with another level."""
    other = ("--config", "results=other", "statistics.confidence=0.9")
    measure("", folder, *SNAKEMAKE, *settings, *other)
    yield measure(f"{case}: compare", folder, *CONVBOOK, "compare", "results", "other", repeats=3)
    code = "import convbook; convbook.load_results('results').tables['transfer_runs']"
    yield measure(f"{case}: load_results", folder, sys.executable, "-c", code, repeats=3)
    yield _idle(case, folder, *SNAKEMAKE, *settings)


def _from_nothing(folder: Path) -> Row:
    for name in ("results", ".convbook", ".snakemake"):
        shutil.rmtree(folder / name, ignore_errors=True)
    return measure("build: cold", folder, *SNAKEMAKE)


def build(config: Config) -> Iterator[Row]:
    """Each step in turn in both versions, so that a drift in the machine's speed hits both."""
    dropout = ("cnn", "--config", "cnn={dropout: 0.3}")
    with scratch_project() as ours, scratch_project(PEER_RELEASE) as theirs:
        for step in (
            lambda folder: measure("build: first, with compiling", folder, *SNAKEMAKE),
            _from_nothing,
            lambda folder: _prose_edit("build", folder),
            lambda folder: measure("build: a changed CNN setting", folder, *SNAKEMAKE, *dropout),
        ):
            yield step(ours)._replace(peer=PEER_RELEASE, peer_s=step(theirs).ours_s)
        yield measure("build: that setting undone", ours, *SNAKEMAKE)


def stages(config: Config) -> Iterator[Row]:
    from sklearn.datasets import load_sample_images

    with scratch_project() as folder:
        yield from _stages("build", folder)
        yield from _reading("build", folder)
        photo = load_sample_images().filenames[1]
        given = ("picture", "--config", f"picture={photo}")
        yield measure("picture: 48 pixels", folder, *SNAKEMAKE, *given)
        masked = (*given, f"mask={photo}")
        yield measure("picture: 48 pixels, with a mask", folder, *SNAKEMAKE, *masked)
        large = (*masked, "own_picture={size: 128}")
        yield measure("picture: 128 pixels, with a mask", folder, *SNAKEMAKE, *large)


def general(config: Config) -> Iterator[Row]:
    with scratch_project() as folder:
        measure("", folder, *SNAKEMAKE)
        net = folder / "workflow" / "convbook" / "cnn" / "net.py"
        net.write_text(net.read_text().replace("nn.ReLU()", "nn.Tanh()"))
        yield measure("a net off the tuned path: stage cnn", folder, *SNAKEMAKE, "cnn")
        yield measure("a net off the tuned path: the rest", folder, *SNAKEMAKE)


def large(config: Config) -> Iterator[Row]:
    settings = ("--config", *TEN_TIMES)
    with scratch_project() as folder:
        yield from _stages("ten times", folder, *settings)
        yield from _reading("ten times", folder, *settings)
        yield _prose_edit("ten times", folder, *settings)


def own_images(config: Config) -> Iterator[Row]:
    """A whole study from an empty store, and `predict`, in both versions."""
    images = Path(str(config.images)).resolve()
    study = (*SNAKEMAKE, "study", "--config", f"images={images}")
    one = next(images.glob("*/**/*.*"))

    def predict(case: str, folder: Path, path: Path) -> Row:
        [model] = folder.glob("results/studies/*/model")
        start = "import sys; sys.path.insert(0, 'workflow'); from convbook.cli import main; main()"
        command = (sys.executable, "-c", start, "predict", model, path)
        return measure(f"{images.name}: {case}", folder, *command, repeats=3 if path == one else 1)

    with scratch_project() as ours, scratch_project(FIRST_RELEASE) as theirs:
        for step in (
            lambda folder: measure(f"{images.name}: whole study", folder, *study),
            lambda folder: predict("predict one", folder, one),
            lambda folder: predict("predict all", folder, images),
        ):
            yield step(ours)._replace(peer=FIRST_RELEASE, peer_s=step(theirs).ours_s)
        yield _idle(images.name, ours, *study)
        [home] = ours.glob("results/studies/*")
        shutil.copytree(home, Path(config.results, "bench", home.name), dirs_exist_ok=True)

        shutil.rmtree(home)
        briefly = "sizes: 1, tuning_epochs: 1, scratch_epochs: 1"  # only its model is wanted
        measure("", ours, *study, f"study={{backbone: {LIGHT}, {briefly}}}")
        case = "predict all, with MobileNet"
        peer = predict(case, theirs, images)
        yield predict(case, ours, images)._replace(peer=FIRST_RELEASE, peer_s=peer.ours_s)
