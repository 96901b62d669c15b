"""What the benchmark cases share."""

import time
from collections.abc import Callable
from typing import NamedTuple


class Timed(NamedTuple):
    seconds: float
    accuracy: float


class Row(NamedTuple):
    """A row of bench.csv."""

    case: str
    ours_s: float
    peer: str | None = None
    peer_s: float | None = None
    ours_accuracy: float | None = None
    peer_accuracy: float | None = None
    peak_mb: float | None = None

    @property
    def ratio(self) -> float | None:
        return self.peer_s and self.peer_s / self.ours_s


def timed(work: Callable[[], float]) -> Timed:
    began = time.perf_counter()
    accuracy = work()
    return Timed(time.perf_counter() - began, accuracy)


def beside(case: str, peer: str, ours: Timed, theirs: Timed) -> Row:
    return Row(case, ours.seconds, peer, theirs.seconds, ours.accuracy, theirs.accuracy)
