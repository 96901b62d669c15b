"""What the lab's rule hands on."""

from dataclasses import dataclass


@dataclass
class Notebooks:
    exercises: str
    solutions: str  # with the outputs of a run
