"""How each outcome of a run looks, in the static figure and in the interactive one."""

from typing import NamedTuple

from convbook.duck.results import Outcome
from convbook.reporting.palette import ON_PALE, RED, YELLOW


class Mark(NamedTuple):
    background: str
    sign: str  # tells the outcomes apart without colour
    colour: str


MARKS = {
    Outcome.LEARNED: Mark("#a9d6f0", "✓", ON_PALE),
    Outcome.STALLED: Mark(YELLOW, "~", ON_PALE),
    Outcome.DEAD: Mark("#4a5463", "×", "white"),
    Outcome.DIVERGED: Mark(RED, "↑", "white"),
}
