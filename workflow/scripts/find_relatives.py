"""Compare the images that might be versions of one picture."""

from convbook.study.reading.relatives import find_pairs
from convbook.study.reading.results import Compared, Encoded


def main(encoded: Encoded, earlier: list[Compared], threads: int) -> Compared:
    return Compared(find_pairs(encoded, [old.pairs for old in earlier], threads))
