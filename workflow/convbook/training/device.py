"""Choose where tensors live."""

import torch

from convbook.errors import UserError


def choose_device(name: str) -> torch.device:
    if name == "cpu" or (name == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    if not torch.cuda.is_available():
        raise UserError("setting device is cuda, but torch finds no GPU here; use cpu or auto")
    # Full precision and fixed algorithms, so that a GPU repeats itself and follows the CPU.
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.deterministic = True
    return torch.device("cuda")
