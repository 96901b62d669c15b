"""The few numbers that sum up each stage, read from a results folder.

Every build reads them, even one with nothing to do, so this imports neither NumPy nor pandas.
"""

import ast
import csv
import json
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Headline(NamedTuple):
    label: str
    value: str


def _rows(path: Path, **wanted: str) -> list[dict[str, str]]:
    """The rows of a table that have these cells."""
    with path.open(encoding="utf-8", newline="") as file:
        return [row for row in csv.DictReader(file) if wanted.items() <= row.items()]


def _shape(path: Path, array: str) -> tuple[int, ...]:
    """An NPZ file is a zip file of arrays, each of which begins with a dict that has its shape."""
    with zipfile.ZipFile(path) as archive, archive.open(f"{array}.npy") as file:
        header = file.readline().decode("latin-1")
    return ast.literal_eval(header[header.index("{'") :])["shape"]


def _split(path: Path) -> Iterator[Headline]:
    yield Headline("training images", f"{_shape(path, 'train')[0]:,}")
    yield Headline("test images", f"{_shape(path, 'test')[0]:,}")


def _scene(path: Path) -> Iterator[Headline]:
    rows, columns = _shape(path, "picture")
    yield Headline("rows × columns of the picture", f"{rows}×{columns}")


def _probes(path: Path) -> Iterator[Headline]:
    probes = json.loads(path.read_bytes())
    yield Headline("change from a shift, unpooled", f"{probes['change_unpooled']:.3f}")
    yield Headline("change from a shift, pooled", f"{probes['change_pooled']:.3f}")


def _cnn(path: Path) -> Iterator[Headline]:
    last = _rows(path)[-1]
    yield Headline("CNN's parameters", f"{int(last['parameters']):,}")
    yield Headline("CNN's accuracy, one run", f"{float(last['test_accuracy']):.2%}")


def _variants(path: Path) -> Iterator[Headline]:
    for variant, name in (("cnn", "CNN"), ("dense", "dense net")):
        [row] = _rows(path, variant=variant)
        yield Headline(f"{name}'s accuracy, mean of seeds", f"{float(row['mean']):.2%}")


def _transfer(path: Path) -> Iterator[Headline]:
    for protocol, name in (("chapter", "the chapter's way"), ("steps", "equal steps")):
        rows = _rows(path, first="frozen", second="scratch", protocol=protocol)
        fewest = min(rows, key=lambda row: int(row["n_train"]))
        lead = f"{100 * float(fewest['mean']):+.1f} points at {fewest['n_train']} examples"
        yield Headline(f"frozen's lead, {name}", lead)


def _cutoff(path: Path) -> Iterator[Headline]:
    as_it_is = _rows(path)[0]
    for kind in ("predicted", "observed"):
        yield Headline(f"cutoff step size, {kind}", f"{float(as_it_is[kind]):#.3g}")


def _marking(path: Path) -> Iterator[Headline]:
    learned = _rows(path, outcome="learned")
    yield Headline("runs that learned the mask", f"{len(learned):,} of {len(_rows(path)):,}")


def _claims(path: Path) -> Iterator[Headline]:
    for verdict in ("false", "not tested"):
        found = _rows(path, verdict=verdict)
        yield Headline(f"claims that are {verdict}", f"{len(found)} of {len(_rows(path))}")


def _advice(path: Path) -> Iterator[Headline]:
    yield Headline("best regime", json.loads(path.read_bytes())["regime"].replace("_", "-"))


def _outcome(path: Path) -> Iterator[Headline]:
    outcome = json.loads(path.read_bytes())
    accuracy = "{mean:.1%} ({low:.1%} to {high:.1%})".format(**outcome["accuracy"])
    yield Headline("balanced accuracy", accuracy)
    yield Headline("labels that it doubts", f"{outcome['doubted']:,} of {len(outcome['labels']):,}")


# By the name of the file, wherever it lies: a picture's folder has the duck's tables.
READERS: dict[str, Callable[[Path], Iterator[Headline]]] = {
    "split.npz": _split,
    "scene.npz": _scene,
    "probes.json": _probes,
    "cnn_curves.csv": _cnn,
    "variant_summary.csv": _variants,
    "transfer_gaps.csv": _transfer,
    "kernel_cutoffs.csv": _cutoff,
    "marking_runs.csv": _marking,
    "claims.csv": _claims,
    "advice.json": _advice,
    "outcome.json": _outcome,
}


def headlines(files: Iterable[Path]) -> dict[str, str]:
    """The values in these files, by their labels."""
    by_name = {file.name: file for file in files}
    found: dict[str, str] = {}
    for name, reader in READERS.items():
        # A file may be missing, edited, or another of that name. None of these may stop a build.
        with suppress(OSError, ValueError, LookupError, TypeError, csv.Error, zipfile.BadZipFile):
            found.update(reader(by_name[name]))
    return found
