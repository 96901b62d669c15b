"""Do independent pieces of work side by side, each on one core."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits

Piece = TypeVar("Piece")
Answer = TypeVar("Answer")

AHEAD = 16  # pieces begun for each thread before the first answer is taken


def in_order(
    work: Callable[[Piece], Answer], pieces: Iterable[Piece], threads: int
) -> Iterator[Answer]:
    """No piece is spread over cores, so no sum's rounding depends on their number."""
    pool = ThreadPoolExecutor(threads)
    waiting: deque[Future[Answer]] = deque()
    try:
        with threadpool_limits(1, "blas"):
            for piece in pieces:
                waiting.append(pool.submit(work, piece))
                if len(waiting) > AHEAD * threads:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
