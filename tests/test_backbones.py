"""Fetching and building backbones, with random weights from files that the tests write."""

import json

import numpy as np
import pytest
import timm
import torch
import torchvision
from conftest import changed
from safetensors.torch import save_file

from convbook.errors import UserError
from convbook.study.model.runtime import session
from convbook.study.pretrained import backbone, choice
from convbook.study.pretrained.body import Body
from convbook.study.pretrained.fetching import fetch
from convbook.study.settings import Detail
from convbook.training import device


def saved(folder, tensors):
    save_file(
        {name: value.contiguous() for name, value in tensors.items()}, folder / "w.safetensors"
    )
    return folder / "w.safetensors"


def random_weights(name, **options):
    torch.manual_seed(0)
    return timm.create_model(name, **options).state_dict()


@pytest.mark.parametrize(
    ("name", "side"),
    [("resnet10t", 64), ("fbnetc_100", 64), ("convnext_atto", 64), ("test_vit", 96)],
)
@torch.no_grad()
def test_offline_and_as_onnx_a_backbone_is_the_one_that_timm_loads(tmp_path, name, side):
    file = saved(tmp_path, random_weights(name, num_classes=7))
    spec, weights, graph = fetch(name, side, file)
    options = backbone.size_arguments(name, side) | {"pretrained_cfg_overlay": {"file": str(file)}}
    original = timm.create_model(name, True, num_classes=0, **options).eval()
    rebuilt = backbone.build(spec, weights, side)
    assert str(rebuilt) == str(original)  # which shows each BatchNorm's epsilon
    pixels = torch.randint(256, (3, side, side, 3), dtype=torch.uint8)
    [features] = session(graph).run(None, {"pixels": pixels.numpy()})
    assert features.shape[1] == spec.width > spec.last_width
    expected = Body(original, spec.mean, spec.std)(pixels)
    np.testing.assert_allclose(features[:, : spec.last_width], expected, atol=1e-4)
    assert backbone.build(spec, weights, 48)(torch.zeros(1, 3, 48, 48)).shape[1] == spec.last_width


@pytest.mark.parametrize(
    ("name", "tensors"),
    [
        ("resnet18", lambda: {"junk": torch.zeros(3)}),
        ("resnet18", dict),
        ("resnet18", lambda: random_weights("resnet34")),
        ("resnet34", lambda: random_weights("resnet18")),
        ("mobilenetv3_small_100", lambda: torchvision.models.mobilenet_v3_small().state_dict()),
        ("test_vit", lambda: random_weights("test_vit", depth=3)),
    ],
)
def test_weights_that_do_not_fit_are_refused(tmp_path, name, tensors):
    with pytest.raises(UserError, match=f"w.safetensors does not hold weights of {name}"):
        fetch(name, 64, saved(tmp_path, tensors()))


def test_a_backbone_that_cannot_be_had(tmp_path):
    with pytest.raises(UserError, match="timm has no model"):
        fetch("resnet19", 64)
    (tmp_path / "weights.safetensors").write_text("junk")
    with pytest.raises(UserError, match="does not hold weights of resnet18"):
        fetch("resnet18", 64, tmp_path / "weights.safetensors")


def test_a_name_on_the_hub(tmp_path, monkeypatch):
    known = {"classifier": "head"}
    described = {"architecture": "test_vit", "model_args": {"depth": 2}, "pretrained_cfg": known}
    (tmp_path / "config.json").write_text(json.dumps(described))
    file = saved(tmp_path, random_weights("test_vit", depth=2))
    monkeypatch.setattr("timm.models._hub.download_from_hf", lambda _, name, **__: tmp_path / name)
    spec, weights, _ = fetch("hf-hub:someone/small", 64, file)
    assert len(backbone.build(spec, weights, 64).blocks) == 2


@pytest.mark.parametrize("name", ["mobilenetv3_small_050", "test_vit", "vit_small_patch16_dinov3"])
def test_only_the_last_blocks_are_tuned(name):
    model = timm.create_model(name, num_classes=0)
    tuned = []
    for blocks in (1, 2, 3):
        backbone.freeze_all_but(model, blocks)
        tuned.append({name for name, one in model.named_parameters() if one.requires_grad})
    assert set() < tuned[0] < tuned[1] < tuned[2]
    assert not any(name.startswith(("blocks.0.", "blocks.1.", "blocks.2.")) for name in tuned[2])


def test_a_named_backbone_is_the_only_one_and_one_out_of_reach_is_left_out(config, monkeypatch):
    monkeypatch.setattr(choice, "_can_be_had", lambda name: name == choice.LIGHT)
    assert [one.name for one in choice.wanted(config.study, Detail.LARGE)] == [choice.LIGHT]
    assert choice.missing(config.study) == choice.STRONG
    named = changed(config.study, backbone=choice.STRONG, image_size=98)
    assert choice.wanted(named, Detail.LARGE) == [choice.Wanted(choice.STRONG, 98)]


def test_a_gpu_without_kernels_is_not_chosen(monkeypatch):
    def no_kernel(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", no_kernel)
    monkeypatch.setattr(device, "_trouble_with_gpu", device._trouble_with_gpu.__wrapped__)
    assert device.choose_device("auto").type == "cpu"
    with pytest.raises(UserError, match="no kernel image"):
        device.choose_device("cuda")
