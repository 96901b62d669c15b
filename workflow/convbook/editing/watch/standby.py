"""Snakemake, started ahead of need: it loads, waits for a line on its input, and then builds."""

import gc
import sys
from importlib import import_module

# Snakemake and the Snakefile would import these later, while someone is waiting.
LATER = ("smart_open", "yte", "convbook.editing.summary", "convbook.study.reading.source")

if __name__ == "__main__":
    from snakemake import cli

    from convbook.pipeline.schema import Config

    cli.get_argument_parser()  # finds and imports the plugins
    for module in LATER:
        import_module(module)
    Config.model_rebuild()  # pydantic would compile it at first use
    gc.freeze()  # none of that is garbage, so no collection need search it
    if sys.stdin.readline():  # empty if the watcher has ended
        cli.main()
