"""Time convbook and its peers, and keep the latest rows of each case in bench.csv."""

import argparse
import os
import sys
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from timing import Row

from convbook.pipeline import config, files
from convbook.pipeline.plan import KEEP_MEMORY

USUAL = ("duck", "cnn", "sweep", "study", "build")
MODULES = {
    **dict.fromkeys(("duck", "cnn", "sweep", "gpu"), "training"),
    "study": "studies",
    **dict.fromkeys(("watch", "browser"), "pages"),
    **dict.fromkeys(("build", "stages", "general", "large", "own_images"), "builds"),
}
COLUMNS = ["case", "peer", "ours_s", "peer_s", "ratio", "ours_accuracy", "peer_accuracy", "peak_mb"]
FILES = 300


def digits_as_files(folder: Path) -> str:
    """Images for the study when none are named: some digits, as JPEG files of a photo's size."""
    from PIL import Image
    from sklearn.datasets import load_digits

    digits = load_digits()
    for n in range(FILES):
        path = folder / str(digits.target[n]) / f"{n}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        image = Image.fromarray((digits.images[n] * 15).astype("uint8"))
        image.resize((320, 240)).convert("RGB").save(path)
    return str(folder)


def keep(row: Row, path: Path) -> None:
    """Show a row, and put it in the table in place of the last one of its case and peer."""
    cells = {name: getattr(row, name) for name in COLUMNS if getattr(row, name) is not None}
    shown = (f"{k}: {v:.4g}" if isinstance(v, float) else v for k, v in cells.items())
    print(*shown, sep=" | ", flush=True)
    earlier = pd.read_csv(path).to_dict("records") if path.exists() else []
    table = pd.DataFrame([*earlier, cells], columns=COLUMNS)
    files.save(table.drop_duplicates(["case", "peer"], keep="last"), path)


def run(case: str, images: str) -> None:
    settings = config.load()
    settings.images = images
    path = Path(settings.results) / "tables" / "bench.csv"
    path.parent.mkdir(parents=True, exist_ok=True)
    for row in getattr(import_module(MODULES[case]), case)(settings):
        keep(row, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of {', '.join(MODULES)}")
    parser.add_argument("--images", help="a folder of classes for the cases that need images")
    given = parser.parse_args()
    if unknown := set(given.cases) - set(MODULES):
        parser.error(f"there is no case {min(unknown)}")
    # Peers get the same single thread and allocator as our jobs. Both are read at start-up.
    os.environ.update(KEEP_MEMORY, OMP_NUM_THREADS="1")
    with TemporaryDirectory() as scratch:
        images = given.images or digits_as_files(Path(scratch) / "digits")
        for case in given.cases or USUAL:
            # A process for each, since a command's peak memory is never less than its parent's.
            process = get_context("spawn").Process(target=run, args=(case, images))
            process.start()
            process.join()
            if process.exitcode:
                sys.exit(f"the case {case} failed")


if __name__ == "__main__":
    main()
