"""The pretrained backbone, kept with the study so that later jobs need no network."""

import torch

from convbook.basics import Outputs, Record, UserError
from convbook.study import backbone


def main(name: str, file: str | None, size: int, bit_depth: int | None = None) -> Outputs:
    model = backbone.fetch(name, file).eval()
    spec: Record = backbone.describe(model, name, size) | {"bit_depth": bit_depth}
    try:
        model(torch.zeros(1, 3, spec["size"], spec["size"]))
    except (RuntimeError, AssertionError):
        raise UserError(f"setting study.image_size: {name} cannot take {size} pixels") from None
    return {"spec": spec, "weights": {key: t.numpy() for key, t in model.state_dict().items()}}
