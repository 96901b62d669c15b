"""The data of the interactive look inside the CNN."""

from convbook.cnn.results import SingleRun
from convbook.digits.results import Dataset
from convbook.reporting.page import Page
from convbook.reporting.players import embed


def inside_cnn(page: Page) -> None:
    run = page.results[SingleRun]
    shown = run.predictions.eval("right = label == predicted")
    shown = shown.sort_values(["right", "confidence"], ascending=[True, False], kind="stable")
    columns = {column: shown[column].to_numpy() for column in ("image", "label", "predicted")}
    pixels = page.results[Dataset].examples.images[shown["image"]]
    embed("inside", **columns, pixels=pixels, weights=run.weights)
