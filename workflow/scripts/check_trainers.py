"""See whether the repeats may take the tuned path."""

from convbook.training.results import Trainers
from convbook.training.twins import trainers_agree


def main() -> Trainers:
    agree = trainers_agree()
    if not agree:
        print("training/plain.py trains otherwise than the tuned path, so every run takes it")
    return Trainers(agree)
