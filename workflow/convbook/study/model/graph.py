"""Write model.onnx: a body that gives features, and a tail that answers from them."""

import json

import numpy as np
import onnx
import onnx.parser

from convbook.study.fitting.results import Head
from convbook.study.model.familiarity import Familiarity

# The scores of an unfamiliar image shrink so. Their order stays, but confidence falls to chance.
DOUBT = 0.001

TAIL = """
<ir_version: 9, opset_import: ["" : 20]>
tail (float[image, width] features) => (
    float[image, class] probabilities, bool[image] familiar, float[image, class] scores
) {
    read = Slice(features, start, stop, columns)
    scores = Gemm<transB = 1>(read, weight, bias)

    centred = Sub(read, centre)
    standardised = Div(centred, spread)
    direction = LpNormalization(standardised)
    cosines = MatMul(direction, known)
    nearest = ReduceMax<keepdims = 0>(cosines, columns)
    familiar = GreaterOrEqual(nearest, threshold)

    trusted = Unsqueeze(familiar, columns)
    doubted = Mul(scores, doubt)
    final = Where(trusted, scores, doubted)
    probabilities = Softmax(final)
}
"""


def tail(head: Head, familiarity: Familiarity) -> onnx.ModelProto:
    """It reads as many of the features as the head does, from the first."""
    indices = {"start": [0], "stop": [head.weight.shape[1]], "columns": [1]}
    numbers = {
        "weight": head.weight,
        "bias": head.bias,
        "centre": familiarity.standard.centre,
        "spread": familiarity.standard.spread,
        "known": familiarity.known.T,
        "threshold": familiarity.threshold,
        "doubt": DOUBT,
    }
    model = onnx.parser.parse_model(TAIL)
    for constants, kind in ((indices, np.int64), (numbers, np.float32)):
        model.graph.initializer.extend(
            onnx.numpy_helper.from_array(np.array(value, kind), name)
            for name, value in constants.items()
        )
    return model


def joined(body: bytes, end: onnx.ModelProto, classes: list[str]) -> bytes:
    model = onnx.load_from_string(body)
    model.graph.node.extend(end.graph.node)
    model.graph.initializer.extend(end.graph.initializer)
    del model.graph.output[:]
    model.graph.output.extend(end.graph.output)
    onnx.helper.set_model_props(model, {"classes": json.dumps(classes)})
    return model.SerializeToString()
