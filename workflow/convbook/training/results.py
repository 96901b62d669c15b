"""What the check of the two trainers hands on."""

from dataclasses import dataclass


@dataclass
class Trainers:
    agree: bool  # if not, the plain loop is the user's own, and the repeats must take it too
