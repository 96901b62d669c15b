"""Which backbones a study tries, and at what sizes."""

from dataclasses import dataclass
from functools import cache

from convbook.study.settings import Detail, Study

LIGHT = "mobilenetv3_large_100.ra_in1k"  # quick enough to fine-tune on a laptop
STRONG = "vit_small_patch14_dinov2.lvd142m"
PATIENCE = 5  # seconds for the hub to answer

# On tiles of 64 pixels, DINOv2 does as well at 112 as at 224, in a quarter of the time.
SMALL_SIDE_OF_STRONG = 112
# Training takes time by the square of the side, and a backbone wants small images enlarged.
TUNING_SIDES = {Detail.TINY: 64, Detail.SMALL: 96, Detail.LARGE: 112}


@dataclass
class Wanted:
    name: str
    side: int


def wanted(study: Study, detail: Detail) -> list[Wanted]:
    """This is part of the recipe, so a study that lacked a backbone is redone once it has it."""
    names = [study.backbone or LIGHT] if study.backbone or study.weights else [LIGHT, STRONG]
    lacking = missing(study)
    return [Wanted(n, study.image_size or _side(n, detail)) for n in names if n != lacking]


def missing(study: Study) -> str:
    """The default backbone that cannot be had. Without both, fetching will say what is wrong."""
    if study.backbone or study.weights:
        return ""
    lacking = [name for name in (LIGHT, STRONG) if not _can_be_had(name)]
    return lacking[0] if len(lacking) == 1 else ""


@cache
def _can_be_had(name: str) -> bool:
    import huggingface_hub as hub

    file = (f"timm/{name}", "model.safetensors")
    if isinstance(hub.try_to_load_from_cache(*file), str):
        return True
    try:
        hub.get_hf_file_metadata(hub.hf_hub_url(*file), timeout=PATIENCE)
    except Exception:  # the hub and its HTTP client each raise their own
        return False
    return True


def _side(name: str, detail: Detail) -> int:
    return SMALL_SIDE_OF_STRONG if name == STRONG and detail < Detail.LARGE else int(Detail.LARGE)


def tuning_side(detail: Detail, backbone_side: int, tuning_size: int | None) -> int:
    return tuning_size or min(TUNING_SIDES[detail], backbone_side)
