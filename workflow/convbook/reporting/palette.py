"""The colours that static and interactive figures share. They are Okabe and Ito's."""

from typing import NamedTuple

INK, MUTED, FAINT = "#1c2430", "#5a6472", "#e3e7ec"
BLUE, ORANGE, GREEN, RED = "#0072b2", "#e69f00", "#009e73", "#d55e00"
PINK, SKY, YELLOW = "#cc79a7", "#56b4e9", "#f0e442"
# What the static figures' text, axes and grids turn into under the dark theme; see page.css.
IN_THE_DARK = {INK: "#e4e8ee", MUTED: "#a3adba", FAINT: "#2c343f"}
DARK_PAPER = "#14181e"
ON_PALE = "#10151c"  # text on a pale cell, which stays pale in the dark
SERIES = [BLUE, ORANGE, GREEN, PINK, SKY, RED, INK]
SIGNED = ["#053061", "#2166ac", "#92c5de", "#f7f7f7", "#f4a582", "#b2182b", "#67001f"]


class Line(NamedTuple):
    name: str
    colour: str
    marker: str
    dashes: str = "-"


REGIMES = {
    "scratch": Line("scratch", BLUE, "o"),
    "frozen": Line("frozen", ORANGE, "s"),
    "fine_tuned": Line("fine-tuned", GREEN, "^"),
    "random_frozen": Line("random backbone", PINK, "v", "--"),
    "logistic": Line("logistic regression", MUTED, "D", "--"),
}
