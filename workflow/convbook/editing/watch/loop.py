"""Build, wait for a save, and build again. Snakemake alone decides what has to run."""

import os
import signal
import sys
import time
import webbrowser
from contextlib import closing, suppress

from convbook.editing.watch.builds import Build, Ending
from convbook.editing.watch.saves import Saves
from convbook.editing.watch.server import BUILDING, NO_NOTICE, Server
from convbook.editing.watch.warm_python import WarmPython
from convbook.editing.watch.warm_quarto import WarmQuarto
from convbook.errors import UserError
from convbook.pipeline.commandline import Typed

USUAL_PORT = 8642  # the same each time, so that an open tab finds the next watch
ANY_PORT = 0
OTHER_STOPS = (signal.SIGHUP, signal.SIGTERM)  # a closed terminal, and `kill`; taken for Ctrl-C
RELOAD_PAUSE = 0.4  # seconds for which the browser gets the cores, before the next build starts up


def watch(arguments: list[str], port: int | None, open_browser: bool) -> None:
    saves = Saves(Typed.among(arguments))
    server = _listen(port)
    print(f"The page is at {server.address}; Ctrl-C stops.", flush=True)
    if open_browser and sys.stdout.isatty():
        webbrowser.open(server.address)
    for stop in OTHER_STOPS:
        if signal.getsignal(stop) != signal.SIG_IGN:  # as under nohup
            signal.signal(stop, signal.default_int_handler)
    with closing(WarmPython()) as python, closing(WarmQuarto()) as quarto:
        _build_on_saves(arguments, saves, server, python, quarto)


def _build_on_saves(
    arguments: list[str], saves: Saves, server: Server, python: WarmPython, quarto: WarmQuarto
) -> None:
    variables = python.variables | quarto.variables
    build = Build(arguments, variables)
    saved: set[str] = set()
    try:
        while True:
            server.notice = BUILDING
            _show(build.run(saved), server, saves)
            time.sleep(RELOAD_PAUSE)
            build = Build(arguments, variables)
            quarto.prepare()
            python.prepare()
            print("Waiting for a save.", flush=True)
            saved = saves.wait()
            others = f" and {len(saved) - 1:,} more" if len(saved) > 1 else ""
            print(f"\nSaved {os.path.relpath(min(saved))}{others}", flush=True)
    except KeyboardInterrupt:
        # A terminal has told Snakemake too. Let it stop its jobs and give up its lock.
        for stop in (signal.SIGINT, *OTHER_STOPS):
            signal.signal(stop, signal.SIG_DFL)
        build.wait()


def _show(ending: Ending, server: Server, saves: Saves) -> None:
    if ending.page:
        server.page = saves.typed.directory / ending.page
    server.notice = NO_NOTICE if ending.page else ending  # a cause, or a stage's numbers


def _listen(port: int | None) -> Server:
    if port is None:
        with suppress(OSError):  # another watch may have it
            return Server(USUAL_PORT)
    try:
        return Server(port or ANY_PORT)
    except (OSError, OverflowError) as error:
        raise UserError(f"cannot listen on --port {port}: {error}") from None
