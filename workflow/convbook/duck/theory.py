"""What gradient descent on one kernel will do, worked out without running it.

The loss is a quadratic bowl. Along an axis of curvature λ, each step of size η multiplies the
error by 1 − ηλ.
"""

from pathlib import Path

import numpy as np

from convbook.errors import UserError
from convbook.kernels.convolution import SOBEL, windows


def hessian(picture: np.ndarray) -> np.ndarray:
    patches = windows(picture, 3).reshape(-1, 9)
    return 2 * patches.T @ patches / len(patches)


def cutoff(picture: np.ndarray) -> float:
    """The step size above which the loss grows."""
    return float(2 / np.linalg.eigvalsh(hessian(picture))[-1])


def predict(
    picture: np.ndarray, start: np.ndarray, step_size: float, steps: int
) -> tuple[np.ndarray, np.ndarray]:
    """The loss and the largest weight error after 0, 1, … `steps` steps."""
    curvatures, axes = np.linalg.eigh(hessian(picture))
    shrinkage = (1 - step_size * curvatures) ** np.arange(steps + 1)[:, None]
    errors = shrinkage * ((start - SOBEL.ravel()) @ axes)
    return errors**2 @ curvatures / 2, np.abs(errors @ axes.T).max(axis=1)


def check_picture(picture: np.ndarray, file: Path) -> None:
    if np.linalg.matrix_rank(hessian(picture), rtol=1e-10) < 9:
        raise UserError(
            f"{file} is flat, or too regular: many kernels give the same map of it, so none can "
            f"be recovered. Use a picture with edges in several directions."
        )


def check_mask(mask: np.ndarray, file: Path) -> None:
    if mask.all() or not mask.any():
        fault = "covers the whole picture" if mask.any() else "is empty"
        raise UserError(f"the mask in {file} {fault}; mark some pixels and leave others out")
