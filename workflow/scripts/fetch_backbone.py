"""The pretrained backbone, kept with the study so that later jobs need no network."""

import torch

from convbook.basics import Outputs, UserError
from convbook.study import backbone


def main(name: str, file: str | None, size: int) -> Outputs:
    model = backbone.fetch(name, file).eval()
    spec = backbone.describe(model, name, size)
    try:
        model(torch.zeros(1, 3, spec["size"], spec["size"]))
    except (RuntimeError, AssertionError):
        raise UserError(f"setting study.image_size: {name} cannot take {size} pixels") from None
    return {"spec": spec, "weights": {key: t.numpy() for key, t in model.state_dict().items()}}
