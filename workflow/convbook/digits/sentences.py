"""What the page says of the images in use."""

from pathlib import Path

from convbook.digits.results import Dataset
from convbook.reporting.markup import text
from convbook.reporting.page import Page
from convbook.reporting.words import count


def images_in_use(page: Page) -> str:
    examples = page.results[Dataset].examples
    _, rows, columns = examples.shape
    number = f"{len(examples.labels):,}"
    if len(examples.labels) < examples.found:
        number += f" of the {examples.found:,}"
    if examples.digits:
        return f"The images are {number} handwritten digits of {rows}×{columns} pixels."
    name = text(Path(page.settings.digits.dataset or "").name)
    sentence = (
        f"In place of the chapter’s own images, this build uses {number} in **{name}**: "
        f"{len(examples.classes):,} classes, in grey at {rows}×{columns} pixels."
    )
    if examples.left_out:
        sentence += f" It passed over {count(examples.left_out, 'file')}, as copies or unreadable."
    return sentence


def credit(page: Page) -> str:
    if not page.results[Dataset].examples.digits:
        return ""
    authors = "E. Alpaydin and C. Kaynak"
    return f"The digits are scikit-learn’s copy of the UCI optical digits, by {authors}."
