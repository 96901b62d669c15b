"""The pretrained backbones, kept in the store so that later jobs need no network."""

import numpy as np

from convbook.pipeline.userfiles import UserFile
from convbook.study.pretrained.choice import Wanted
from convbook.study.pretrained.fetching import fetch
from convbook.study.pretrained.results import Backbones


def main(wanted: list[Wanted], file: UserFile | None) -> Backbones:
    backbones = Backbones([], {}, {})
    for place, one in enumerate(wanted):
        spec, weights, graph = fetch(one.name, one.side, file.path if file else None)
        backbones.specs.append(spec)
        backbones.weights |= {f"{place}.{name}": values for name, values in weights.items()}
        backbones.graphs[str(place)] = np.frombuffer(graph, np.uint8)
    return backbones
