"""Quarto, once, in the user's cache."""

from convbook.basics import Outputs
from convbook.pipeline import quarto


def main() -> Outputs:
    return {"launcher": quarto.install()}
