"""The pretrained backbone, kept in the store so that later jobs need no network."""

from convbook.pipeline.userfiles import UserFile
from convbook.study import backbone
from convbook.study.results import Backbone
from convbook.study.settings import Fetching


def main(study: Fetching, file: UserFile | None) -> Backbone:
    model = backbone.fetch(study.backbone, file.path if file else None).eval()
    weights = {name: tensor.numpy() for name, tensor in model.state_dict().items()}
    return Backbone(weights, backbone.describe(model, study.backbone, study.image_size))
