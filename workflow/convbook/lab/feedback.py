"""Tell a student what is wrong with an answer, and not what the right code is."""

from collections.abc import Mapping

import numpy as np
import torch
from numpy.typing import ArrayLike

ROUNDING = 1e-4  # float32 arithmetic passes, and no slip comes this near


class NotYet(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback, which would give the check's code away."""
        return [f"Not yet: {self}"]


def as_array(answer: object, call: str) -> np.ndarray:
    """Any of the forms in which a student may hand over numbers."""
    if answer is None or answer is Ellipsis:
        raise NotYet(f"{call} returns nothing. Put your code in place of the dots, with a return.")
    if isinstance(answer, torch.Tensor):
        answer = answer.detach()
    try:
        return np.asarray(answer, dtype=float)
    except (TypeError, ValueError):
        raise NotYet(f"{call} should return numbers, not this {type(answer).__name__}.") from None


def expect(call: str, answer: object, right: ArrayLike, slips: Mapping[str, ArrayLike]) -> None:
    """`slips` has the answers that usual mistakes lead to, each under its advice."""
    given, wanted = as_array(answer, call), np.asarray(right)
    if _same(given, wanted):
        return
    advice = [text for text, slip in slips.items() if _same(given, np.asarray(slip))]
    raise NotYet(" ".join([f"{call} {_difference(given, wanted)}.", *advice[:1]]))


def _same(given: np.ndarray, wanted: np.ndarray) -> bool:
    return given.shape == wanted.shape and bool(_close(given, wanted).all())


def _close(given: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    return np.isclose(given, wanted, rtol=ROUNDING, atol=ROUNDING / 10)


def _difference(given: np.ndarray, wanted: np.ndarray) -> str:
    if given.shape != wanted.shape:
        return f"gives {_form(given)}, and should give {_form(wanted)}"
    place = tuple(np.argwhere(~_close(given, wanted))[0].tolist())
    where = f" at {list(place)}" if place else ""
    return f"gives {given[place]:.5g}{where}, and should give {wanted[place]:.5g}"


def _form(values: np.ndarray) -> str:
    return f"an array of shape {values.shape}" if values.ndim else "one number"


def passed(what: str) -> None:
    print(f"Right: {what}.")
