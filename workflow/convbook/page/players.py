"""The data that the interactive figures replay, and the scripts that show it."""

import base64
import json
from pathlib import Path
from typing import Any

import numpy as np

from convbook import palette
from convbook.basics import Record
from convbook.convolution import KERNELS, SOBEL
from convbook.page.context import Page
from convbook.page.markup import data_address, html
from convbook.tables import opening_run

STARTS_SHOWN = 128


def _pack(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return {"float32": base64.b64encode(value.astype("<f4").tobytes()).decode()}
    return value.item()


def _embed(name: str, data: Record) -> None:
    content = json.dumps(data, default=_pack, allow_nan=False).replace("<", r"\u003c")
    html(f'<script type="application/json" id="data-{name}">{content}</script>')


def _map(values: np.ndarray) -> Record:
    return {"rows": values.shape[0], "columns": values.shape[1], "values": values}


def sliding_window(page: Page) -> None:
    scene = {"map": _map(page.results["scene"]["picture"]), "ink": False}
    pictures = {"your picture": scene}
    if "digits" in page.results.paths:
        digit = {"map": _map(page.results["kernel_maps"]["input"]), "ink": True}
        pictures = {"a digit": digit, "the duck": scene}
    identity = np.pad([[1.0]], 1)
    _embed("window", {"pictures": pictures, "kernels": {**KERNELS, "identity": identity}})


def kernel_learning(page: Page) -> None:
    table = page.results["kernel_runs"]
    runs = [
        {key: np.array(value) for key, value in run.items()} | {"step_size": run["step_size"]}
        for run in page.results["kernel_replays"]
    ]
    data = {"picture": _map(page.results["scene"]["picture"]), "goal": SOBEL, "runs": runs}
    _embed("kernel", {**data, "cutoff": table["cutoff"][0], "opening": opening_run(table)})


def marking(page: Page) -> None:
    scene, replays = page.results["scene"], page.results["marking_replays"]
    columns = ["step_size", "start", "outcome", "dead_layer", "dead_step", "steps_run", "usual"]
    runs = page.results["marking_runs"][columns].fillna(0).to_dict("records")
    for number in np.unique(replays["run"]).astype(int):
        runs[number]["frames"] = {k: v[replays["run"] == number] for k, v in replays.items()}
    runs = [run for run in runs if run["start"] < STARTS_SHOWN or "frames" in run]
    _embed("marking", {"picture": _map(scene["picture"]), "mask": scene["mask"], "runs": runs})


def inside_cnn(page: Page) -> None:
    digits = page.results["cnn_predictions"].eval("right = label == predicted")
    digits = digits.sort_values(["right", "confidence"], ascending=[True, False], kind="stable")
    data = {column: digits[column].to_numpy() for column in ("image", "label", "predicted")}
    pixels = page.results["digits"]["images"][digits["image"]]
    _embed("inside", {**data, "pixels": pixels, "weights": page.results["cnn"]})


def scripts() -> None:
    """A page opened from a file may not load modules, so each goes into an import map."""
    _embed("palette", {name: value for name, value in vars(palette).items() if name.isupper()})
    imports = {
        path.name: data_address(
            path.read_bytes().replace(b'from "./', b'from "'), "text/javascript"
        )
        for path in sorted(Path("players").glob("*.js"))
    }
    html(f'<script type="importmap">{json.dumps({"imports": imports})}</script>')
    html('<script type="module">import "main.js";</script>')
