"""The figures of the three-layer net."""

from matplotlib.figure import Figure

from convbook.duck import marking_figures
from convbook.duck.results import Drawn, Marked


def main(drawn: Drawn, marked: Marked) -> dict[str, Figure]:
    return {
        "hidden_maps": marking_figures.hidden_maps(drawn.scene.mask, marked.outputs),
        "one_kernel": marking_figures.controls(drawn.scene.mask, marked.outputs),
        "outcomes": marking_figures.outcomes(marked.runs),
    }
