"""Fit frozen candidates to some of the stored features, and score them on others."""

from collections.abc import Sequence

import numpy as np

from convbook.study.fitting.heads import fit_heads
from convbook.study.fitting.results import Candidate, Head
from convbook.study.fitting.rounds import (
    Round,
    spread_out,
)
from convbook.study.pretrained.results import View
from convbook.study.reading.results import Encoded, SplitImages

LARGE_FITS_AT_ONCE = 2  # each holds two copies of its features
LARGE = 5000  # images


class Fitter:
    def __init__(self, encoded: Encoded, split: SplitImages, threads: int) -> None:
        self.stored = encoded.features
        self.used = split.used
        self.threads = min(threads, LARGE_FITS_AT_ONCE) if len(self.stored) > LARGE else threads

    def features(self, view: View, places: np.ndarray) -> np.ndarray:
        return view.of(self.stored)[self.used.row[places]]

    def heads(self, candidates: Sequence[Candidate], train: np.ndarray) -> list[Head]:
        """The candidates share one view."""
        return fit_heads(
            self.features(candidates[0].view, train),
            self.used.label[train],
            len(self.used.classes),
            [candidate.penalty for candidate in candidates],
        )

    def scores(
        self, candidates: Sequence[Candidate], train: np.ndarray, held: np.ndarray
    ) -> dict[Candidate, np.ndarray]:
        """For each, (held image, class)."""
        found: dict[Candidate, np.ndarray] = {}
        for view in dict.fromkeys(candidate.view for candidate in candidates):
            alike = [one for one in dict.fromkeys(candidates) if one.view == view]
            heads = self.heads(alike, train)
            features = self.features(view, held)
            found |= {one: head(features) for one, head in zip(alike, heads, strict=True)}
        return found

    def margins(self, candidates: Sequence[Candidate], one: Round) -> dict[Candidate, np.ndarray]:
        """For each, (image,): by how much the true class's score beats the best of the others."""
        truth = np.eye(len(self.used.classes), dtype=bool)[self.used.label[one.held]]
        return {
            candidate: spread_out(
                scores[truth] - np.where(truth, -np.inf, scores).max(1), one.held, self.used
            )
            for candidate, scores in self.scores(candidates, one.train, one.held).items()
        }
