"""Snakemake, started ahead of need. It loads, waits to hear what was saved, and then builds."""

import gc
import json
import os
import sys
from importlib import import_module

# Snakemake and the Snakefile would import these later, while someone is waiting.
IMPORTED_LATER = ("smart_open", "yte", "convbook.editing.summary", "convbook.study.reading.source")


def load() -> set[str]:
    """Returns the files of all the modules that are then loaded."""
    from snakemake import cli

    from convbook.pipeline.schema import Config

    cli.get_argument_parser()  # finds and imports the plugins
    for name in IMPORTED_LATER:
        import_module(name)
    Config.model_rebuild()  # pydantic would compile it at first use
    gc.freeze()  # none of that is garbage, so no collection need search it
    files = (getattr(module, "__file__", None) for module in list(sys.modules.values()))
    return {os.path.realpath(file) for file in files if file}


if __name__ == "__main__":
    try:
        loaded = load()
    except Exception:  # a module is broken; the save may mend it, or else Snakemake will say so
        loaded = set()
    if line := sys.stdin.readline():  # empty if the watcher has ended
        if not loaded or not loaded.isdisjoint(map(os.path.realpath, json.loads(line))):
            os.execv(sys.executable, [sys.executable, "-Pum", "snakemake", *sys.argv[1:]])
        import_module("snakemake.cli").main()
