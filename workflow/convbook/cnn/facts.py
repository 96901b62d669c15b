"""What the ledger compares with the chapter's net."""

from pydantic import JsonValue

from convbook.cnn.results import Layer, Outline
from convbook.cnn.settings import Layers

# These follow from the settings and the data, or change no number.
ELSEWHERE = {"in_channels", "out_channels", "in_features", "out_features", "p", "inplace"}


def _form(layer: Layer) -> str:
    options = (f"{name}={value}" for name, value in layer.options.items() if name not in ELSEWHERE)
    return " ".join([layer.kind, *options])


def facts_of(outline: Outline, cnn: Layers) -> dict[str, JsonValue]:
    widths = [layer.shape[0] for layer in outline.layers if layer.kind == "Conv2d"]
    # An option at torch's default is not listed, and dropout's is a half.
    shares = [layer.options.get("p", 0.5) for layer in outline.layers if layer.kind == "Dropout"]
    return {
        "layers": [_form(layer) for layer in outline.layers],
        "as_set": outline.untouched and widths == cnn.widths and shares == [cnn.dropout],
    }
