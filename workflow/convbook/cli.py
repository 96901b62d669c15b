"""The `convbook` command. Heavy imports wait until a subcommand needs them."""

import argparse
import csv
import os
import shutil
import signal
import sys
from importlib.metadata import version
from pathlib import Path

from convbook.errors import UserError

SLURM = "profiles/slurm"


def _for_snakemake(arguments: list[str]) -> list[str]:
    from convbook.pipeline.places import PROJECT

    if not Path(SLURM).exists():  # the profile that came with the installation
        arguments = [str(PROJECT / SLURM) if word == SLURM else word for word in arguments]
    # The user's arguments come last, so theirs win; `--cores=all` cannot swallow a target.
    return [f"--snakefile={PROJECT / 'Snakefile'}", "--cores=all", *arguments]


def run(arguments: list[str]) -> None:
    os.execv(sys.executable, [sys.executable, "-P", "-m", "snakemake", *_for_snakemake(arguments)])


def watch(arguments: list[str], port: int | None, open_browser: bool) -> None:
    from convbook.editing.watch import loop

    loop.watch(_for_snakemake(arguments), port, open_browser)


def predict(folder: Path, paths: list[Path]) -> None:
    from convbook.spreadsheet import as_path, as_text
    from convbook.study.model.labelling import load_model

    output = csv.writer(sys.stdout, lineterminator="\n")
    labelled = 0
    for found in load_model(folder).each(paths):
        if found.fault:
            print(f"convbook: skipped {found.path}: {found.fault}", file=sys.stderr)
            continue
        if not found.familiar:
            warning = "is none of these classes: it is unlike all the training images"
            print(f"convbook: {found.path} {warning}", file=sys.stderr)
        if not labelled:
            output.writerow(["path", "label", "confidence"])
        output.writerow([as_path(found.path), as_text(found.label), f"{found.confidence:.4f}"])
        labelled += 1
    if not labelled:
        raise UserError("found no image to label")


def compare(first: Path, second: Path, output: Path) -> None:
    from convbook.editing.compare import comparison, telling
    from convbook.pipeline import disk

    found = comparison.compare(first, second)
    for folder in (first, second):
        if output.resolve().is_relative_to(folder.resolve()):
            raise UserError(f"{output} lies in {folder}, which is only read; give another --output")
    if output.is_dir():
        raise UserError(f"{output} is a folder; give --output a file's name, such as compare.html")
    disk.write(output, telling.page(found))
    print(*telling.summary(found), f"Open {output}", sep="\n")


def clean(everything: bool) -> None:
    from convbook.pipeline import store
    from convbook.pipeline.places import UNPACKED

    if store.running_builds():
        raise UserError("a build is running here; wait for it to end")
    shutil.rmtree(UNPACKED, ignore_errors=True)
    dropped, left = store.prune(0, keep_current=not everything)
    print(f"Dropped {dropped / 1e6:,.0f} MB from {store.STORE}; {left / 1e6:,.0f} MB are left.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="convbook", description="Rebuild two chapters on CNNs, or study your own images."
    )
    parser.add_argument("--version", action="version", version=f"convbook {version('convbook')}")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("run", help="build in the current folder; takes Snakemake's arguments")
    watcher = commands.add_parser(
        "watch",
        help="rebuild on every save, and keep the page up to date in a browser",
        usage="%(prog)s [--port PORT] [--no-browser] [Snakemake's arguments]",
        allow_abbrev=False,
    )
    watcher.add_argument("--port", type=int, help="the port to serve the page on")
    watcher.add_argument("--no-browser", action="store_true", help="only print the page's address")
    labeller = commands.add_parser("predict", help="label images with a study's model, as CSV")
    labeller.add_argument("model", metavar="MODEL_DIR", type=Path, help="a study's model/ folder")
    labeller.add_argument("paths", metavar="PATH", type=Path, nargs="+", help="files or folders")
    comparer = commands.add_parser("compare", help="say what differs between two results folders")
    comparer.add_argument("first", metavar="A", type=Path, help="the folder to start from")
    comparer.add_argument("second", metavar="B", type=Path, help="the folder to set against it")
    comparer.add_argument(
        "--output", type=Path, default="compare.html", help="the page to write (%(default)s)"
    )
    cleaner = commands.add_parser("clean", help="drop the stored results that no folder shows")
    cleaner.add_argument("--all", action="store_true", help="drop the others too")
    return parser


def main() -> None:
    if sys.argv[1:2] == ["run"]:
        run(sys.argv[2:])
    parser = _parser()
    given, others = parser.parse_known_args()
    if given.command != "watch":  # which passes the others on, and must outlive a closed tab
        if others:
            parser.error(f"unrecognized arguments: {' '.join(others)}")
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # so that `| head` ends quietly
    try:
        match given.command:
            case "watch":
                watch(others, given.port, open_browser=not given.no_browser)
            case "compare":
                compare(given.first, given.second, given.output)
            case "clean":
                clean(everything=given.all)
            case "predict":
                predict(given.model, given.paths)
    except (UserError, OSError) as error:
        sys.exit(f"convbook: {error}")
