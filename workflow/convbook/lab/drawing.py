"""Show a student's own maps and curves in the report's style."""

from collections.abc import Mapping, Sequence
from io import BytesIO

import matplotlib as mpl
import numpy as np
from IPython.display import Image, display
from matplotlib.figure import Figure

from convbook.reporting import style

# The style turns this off, but a logarithmic axis needs it, here and in a student's own plots.
mpl.rcParams["text.parse_math"] = True


def show_maps(maps: Mapping[str, np.ndarray]) -> None:
    """Side by side, under their titles: grey, or red and blue if any value is below zero."""
    if not maps:
        print("There is nothing to show.")
        return
    figure, axes = style.canvas(2.2, columns=len(maps), squeeze=False)
    for ax, (title, values) in zip(axes[0], maps.items(), strict=True):
        pixels = np.asarray(values)
        is_brightness = pixels.min() >= 0 and pixels.max() <= 1
        (style.grey if is_brightness else style.signed)(ax, pixels, title)
        ax.title.set_parse_math(False)  # a class may be called $5
    _show(figure)


def show_losses(losses: Mapping[str, Sequence[float]]) -> None:
    figure, ax = style.canvas(2.8)
    for name, curve in losses.items():
        ax.semilogy(curve, label=name)
    ax.set(xlabel="steps", ylabel="loss")
    ax.legend()
    _show(figure)


def _show(figure: Figure) -> None:
    """As a PNG, which needs no backend of pyplot's."""
    png = BytesIO()
    figure.savefig(png, format="png")
    display(Image(png.getvalue(), retina=True))
