"""Run an ONNX graph."""

import onnxruntime

ONLY_ERRORS = 3  # a level of its log


def session(graph: bytes) -> onnxruntime.InferenceSession:
    """Each call keeps to its own thread; images side by side use the cores better."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = ONLY_ERRORS
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
