"""Take up to so many examples, with the classes in proportion."""

import numpy as np

from convbook.digits.results import Examples
from convbook.errors import UserError
from convbook.training.draws import nested_order, stream

FEWEST = 4  # of a class: two on either side of a split in half


def in_order_of_choice(labels: np.ndarray) -> np.ndarray:
    """Every beginning holds the classes in proportion, so a higher cap only adds examples."""
    return nested_order(labels, stream(0, "examples"))


def checked(examples: Examples) -> Examples:
    if len(examples.classes) < 2:
        raise UserError("setting digits.dataset: it needs readable images of two classes or more")
    counts = np.bincount(examples.labels)
    if counts.min() < FEWEST:
        capped = len(examples.labels) + examples.left_out < examples.found
        key, remedy = (
            ("examples", "raise it") if capped else ("dataset", "add some, or move it out")
        )
        raise UserError(
            f"setting digits.{key}: the class {str(examples.classes[counts.argmin()])!r} has only "
            f"{counts.min()} distinct images, and needs {FEWEST}; {remedy}"
        )
    return examples
