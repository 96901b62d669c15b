"""What the model looks at: cover each strip of an image in turn."""

from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from convbook.images import square
from convbook.study.findings.assessment import first_of_each, most_doubted_first, shown
from convbook.study.findings.results import Shown
from convbook.study.model.labelling import Format2
from convbook.study.model.results import Answers, Exported
from convbook.study.reading.results import Used
from convbook.study.threads import in_order
from convbook.study.thumbnails import SIDE

EACH = 3  # right answers, and wrong ones
GLOW = ("#a01000", "#ff7a00", "#ffe14d")  # in place of black, grey and white
# Each way. Each strip costs a pass of the model, so a heavy one gets fewer.
STRIPS, STRIPS_IF_HEAVY = 8, 4
HEAVY = 50 * 10**6  # bytes of model.onnx


def heat_maps(
    model: Format2, exported: Exported, used: Used, root: Path, threads: int
) -> list[Shown]:
    answers = exported.answers
    strips = STRIPS_IF_HEAVY if len(exported.graph) > HEAVY else STRIPS

    def explain(place: int) -> Shown:
        image = model.read(root / used.path[place])
        falls = heat(model, image, answers.probabilities[place].argmax(), strips)
        return shown(place, answers, used, _lit(image, falls))

    return list(in_order(explain, _chosen(answers, used), threads))


def _chosen(answers: Answers, used: Used) -> list[int]:
    """The surest right answers, of different classes, and the surest wrong ones."""
    ranked = most_doubted_first(answers, used)
    is_right = answers.probabilities[ranked].argmax(1) == used.label[ranked]
    right = first_of_each(ranked[is_right][::-1], used.label)
    wrong = first_of_each(ranked[~is_right], used.group)
    return [*right[:EACH], *wrong[:EACH]]


def heat(model: Format2, image: Image.Image, answer: int, strips: int) -> np.ndarray:
    """(strips, strips): high where the answer needs both the row and the column."""
    pixels = square(image, model.size)
    edges = np.linspace(0, model.size, strips + 1).astype(int)
    spans = [slice(start, stop) for start, stop in pairwise(edges)]

    def lead(seen: np.ndarray) -> float:
        [[scores]] = model.session.run(["scores"], {"pixels": seen[None]})
        return scores[answer] - scores.mean()

    def need(parts: list[tuple[slice, slice]]) -> np.ndarray:
        leads = []
        for part in parts:
            covered = pixels.copy()
            covered[part] = pixels.mean((0, 1))
            leads.append(lead(covered))
        return max(leads) - np.array(leads)

    whole = slice(None)
    rows = need([(span, whole) for span in spans])
    columns = need([(whole, span) for span in spans])
    return np.outer(rows, columns)


def _lit(image: Image.Image, falls: np.ndarray) -> Image.Image:
    """The image in grey, glowing where it spoke for the answer."""
    grey = ImageOps.contain(image, (SIDE, SIDE)).convert("L")
    glowing = ImageOps.colorize(grey, black=GLOW[0], mid=GLOW[1], white=GLOW[2])
    strength = Image.fromarray(255 * falls / max(falls.max(), np.float32(1e-9)))
    where = strength.resize(grey.size, Image.Resampling.BICUBIC).convert("L")
    return Image.composite(glowing, grey.convert("RGB"), where)
