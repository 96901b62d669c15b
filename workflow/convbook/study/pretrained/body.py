"""A network as a function from an image's bytes to its features."""

import io
import warnings
from collections.abc import Sequence
from copy import deepcopy

import torch
from torch import Tensor, nn

OPSET = 20  # the first with GELU as one operation


class Body(nn.Module):
    def __init__(
        self,
        net: nn.Module,
        mean: Sequence[float],
        std: Sequence[float],
        stages: Sequence[int] = (),
    ) -> None:
        super().__init__()
        self.net = net
        self.stages = list(stages)
        self.mean = nn.Buffer(torch.tensor(mean), persistent=False)
        self.std = nn.Buffer(torch.tensor(std), persistent=False)

    def forward(self, pixels: Tensor) -> Tensor:
        """(image, row, column, colour) bytes -> (image, feature), the last layer's first"""
        images = ((pixels / 255 - self.mean) / self.std).permute(0, 3, 1, 2)
        if not self.stages:
            return self.net(images)
        last, stages = self.net.forward_intermediates(images, self.stages)  # type: ignore[operator]
        features = [self.net.forward_head(last)]  # type: ignore[operator]
        for maps in stages:
            values = maps.flatten(2)  # (image, channel, place)
            mean = values.mean(2)
            spread = (values - mean[..., None]).square().mean(2).sqrt()
            features += [mean, spread]
        return torch.cat(features, dim=1)

    @torch.no_grad()
    def as_onnx(self, side: int) -> bytes:
        file = io.BytesIO()
        example = torch.zeros(1, side, side, 3, dtype=torch.uint8)
        with warnings.catch_warnings(action="ignore"):  # that this exporter is the older one
            torch.onnx.export(
                deepcopy(self).cpu().eval(),
                (example,),
                file,  # type: ignore[arg-type]
                dynamo=False,  # takes one second, not twenty
                input_names=["pixels"],
                output_names=["features"],
                dynamic_axes={"pixels": {0: "image"}, "features": {0: "image"}},
                opset_version=OPSET,
            )
        return file.getvalue()
