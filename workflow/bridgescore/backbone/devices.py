"""Which device runs a model."""

from importlib.metadata import version

from bridgescore.errors import InputError


def chosen_device(device: str) -> str:
    if device == "cpu":
        return device
    if _has_cuda():
        return "cuda"
    if device == "cuda":
        raise InputError("`device` is cuda, but torch finds no CUDA device")
    return "cpu"


def _has_cuda() -> bool:
    if version("torch").endswith("+cpu"):  # importing it would take seconds
        return False
    import torch

    return torch.cuda.is_available()
