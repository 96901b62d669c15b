"""Each figure is drawn twice: for the page's column, and for a phone's."""

from contextvars import ContextVar

NARROW = ".narrow.svg"
drawing_narrow = ContextVar("drawing_narrow", default=False)
