"""What the benchmark cases share."""

import runpy
import time
from collections.abc import Callable
from typing import Any

from convbook.basics import Record
from convbook.pipeline.places import SCRIPTS

Timed = tuple[float, Any]


def script(name: str) -> Callable:
    return runpy.run_path(str(SCRIPTS / f"{name}.py"))["main"]


def timed(work: Callable[[], Any]) -> Timed:
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def line(case: str, peer: str, ours: Timed, theirs: Timed) -> Record:
    times = {"ours_s": ours[0], "peer_s": theirs[0], "ratio": theirs[0] / ours[0]}
    return {
        "case": case,
        "peer": peer,
        **times,
        "ours_accuracy": ours[1],
        "peer_accuracy": theirs[1],
    }
