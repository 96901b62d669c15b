"""Choose where tensors live."""

from functools import cache

import torch

from convbook.errors import UserError


@cache
def _trouble_with_gpu() -> str:
    """Torch can see a GPU that it has no kernels for, so try one."""
    if not torch.cuda.is_available():
        return "torch finds no GPU here"
    try:
        torch.ones(1, device="cuda").add(1).item()
    except RuntimeError as error:
        return f"this torch cannot run on the GPU here ({str(error).splitlines()[0]})"
    return ""


def choose_device(name: str) -> torch.device:
    if name == "cpu" or (name == "auto" and _trouble_with_gpu()):
        return torch.device("cpu")
    if _trouble_with_gpu():
        raise UserError(f"setting device is cuda, but {_trouble_with_gpu()}; use cpu or auto")
    # Full precision and fixed algorithms, so that a GPU repeats itself and follows the CPU.
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.deterministic = True
    return torch.device("cuda")
