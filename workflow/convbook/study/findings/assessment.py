"""How good the model is, how far its confidence holds, and which labels it doubts."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import pandas as pd
from PIL import Image

from convbook.spreadsheet import as_path, as_text
from convbook.study.findings.forecast import forecast
from convbook.study.findings.intervals import SHARED_TRAINING, accuracy
from convbook.study.findings.results import Advice, Assessed, Band, Outcome, Shown
from convbook.study.model.results import Answers
from convbook.study.reading.listed import printable
from convbook.study.reading.results import Used
from convbook.study.thumbnails import thumbnail
from convbook.training.interval import Interval

SUSPECTS_SHOWN = 20
BANDS = (0, 0.5, 0.7, 0.9, 0.99, 1)  # of confidence


def score(answers: Answers, places: np.ndarray, used: Used, level: float) -> Interval:
    right = answers.probabilities[places].argmax(1) == used.label[places]
    inflation = 1 if "test" in used.split else SHARED_TRAINING
    return accuracy(right, used.label[places], used.group[places], level, inflation)


def shown(place: int, answers: Answers, used: Used, picture: Image.Image) -> Shown:
    probabilities = answers.probabilities[place]
    return Shown(
        path=printable(used.path[place]),
        label=used.classes[used.label[place]],
        predicted=used.classes[probabilities.argmax()],
        confidence=float(probabilities.max()),
        thumbnail=thumbnail(picture),
    )


def most_doubted_first(answers: Answers, used: Used) -> np.ndarray:
    """Every image, by how far the likeliest other class is ahead of its label."""
    own = np.eye(len(used.classes), dtype=bool)[used.label]
    lead = np.where(own, 0, answers.probabilities).max(1) - answers.probabilities[own]
    return np.argsort(-lead, kind="stable")


def first_of_each(places: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """Of these places, in their order, the first of each group or class."""
    _, first = np.unique(kinds[places], return_index=True)
    return places[np.sort(first)]


def _bands(answers: Answers, used: Used, level: float) -> list[Band]:
    probabilities = answers.probabilities[answers.scored]
    confidence = probabilities.max(1)
    right = probabilities.argmax(1) == used.label[answers.scored]
    groups = used.group[answers.scored]
    found = []
    for low, high in pairwise(BANDS):
        inside = (low < confidence) & (confidence <= high)
        if count := int(inside.sum()):
            share = accuracy(right[inside], np.zeros(count), groups[inside], level)
            found.append(Band(low, high, count, float(confidence[inside].mean()), share))
    return found


def assess(
    answers: Answers,
    used: Used,
    advice: Advice,
    level: float,
    read: Callable[[str], Image.Image],
) -> Assessed:
    scored = answers.scored
    predicted = answers.probabilities.argmax(1)
    ranked = most_doubted_first(answers, used)
    doubted = ranked[predicted[ranked] != used.label[ranked]]
    varied = first_of_each(doubted, used.group)[:SUSPECTS_SHOWN]
    overall = score(answers, scored, used, level)
    members = [scored[used.label[scored] == label] for label in range(len(used.classes))]
    unknown = Interval(np.nan, np.nan, np.nan)
    outcome = Outcome(
        classes=used.classes.tolist(),
        labels=used.label[scored],
        predicted=predicted[scored],
        groups=len(set(used.group[scored])),
        accuracy=overall,
        recall=[score(answers, one, used, level) if len(one) else unknown for one in members],
        bands=_bands(answers, used, level),
        forecast=forecast(overall, advice.power, chance=1 / len(used.classes)),
        doubted=len(doubted),
        suspects=[shown(n, answers, used, read(used.path[n])) for n in varied],
    )
    names = np.array(list(map(as_text, used.classes)))
    table = pd.DataFrame(
        {
            "path": list(map(as_path, used.path)),
            "label": names[used.label],
            "predicted": names[predicted],
            "confidence": answers.probabilities.max(1),
        }
    )
    return Assessed(
        outcome,
        predictions=table.iloc[scored].sort_values("path"),
        suspects=table.iloc[ranked].rename(columns={"predicted": "suggested"}),
    )
