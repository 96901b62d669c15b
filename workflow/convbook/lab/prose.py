"""Fill the lab's prose with the report's own sentences."""

import re

from jinja2 import Environment, StrictUndefined

from convbook.cnn import sentences as cnn
from convbook.digits import sentences as digits
from convbook.duck import sentences as duck
from convbook.reporting.page import Page
from convbook.transfer import sentences as transfer

SUBJECTS = {"cnn": cnn, "digits": digits, "duck": duck, "transfer": transfer}


def filled(text: str, page: Page, solutions: bool) -> str:
    templates = Environment(undefined=StrictUndefined, finalize=_without_maths)
    return templates.from_string(text).render(SUBJECTS, page=page, solutions=solutions)


def _without_maths(sentence: object) -> str:
    """Jupyter takes even an escaped $ or \\ in a class's name for maths, unless it stands alone."""
    return re.sub("&#36;|&#92;", r"<span>\g<0></span>", str(sentence))
