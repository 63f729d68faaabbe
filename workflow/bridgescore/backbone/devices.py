"""Which device runs a model."""

import functools
import logging
import os
from importlib.metadata import version

from bridgescore.errors import InputError

log = logging.getLogger(__name__)


def chosen_device(device: str) -> str:
    if device != "cpu" and _has_cuda():
        return "cuda"
    if device == "cuda":
        raise InputError(f"`device` is cuda, but torch {version('torch')} finds no CUDA device")
    if _is_gpu_job():
        _warn_of_idle_gpu()
    return "cpu"


def require_allotted_gpu(device: str) -> None:
    """Nobody watches a queued job, so it must not fall back on the CPU."""
    if device == "auto" and _is_gpu_job() and not _has_cuda():
        raise InputError(
            f"SLURM gave this job a GPU, but torch {version('torch')} finds no CUDA device. "
            "Install a build of torch for the node's driver; or set `embedding.device` to cpu, "
            "and take `gpu` out of the profile"
        )


def _is_gpu_job() -> bool:
    return os.environ.get("SLURM_GPUS_ON_NODE", "0") != "0"


@functools.cache
def _warn_of_idle_gpu() -> None:
    log.warning("SLURM gave this job a GPU, but the model runs on the CPU")


def _has_cuda() -> bool:
    if version("torch").endswith("+cpu"):  # importing it would take seconds
        return False
    import torch

    return torch.cuda.is_available()
