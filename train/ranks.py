"""The processes of one `torchrun` job. Without `torchrun` there is one, and nothing is sent."""

import os
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, distributed


def join() -> None:
    if int(os.environ.get("WORLD_SIZE", 1)) > 1:
        if torch.cuda.is_available():
            torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
        distributed.init_process_group("nccl" if torch.cuda.is_available() else "gloo")


def leave() -> None:
    if distributed.is_initialized():
        # A process that exits while a worker thread still holds its last tensors is aborted.
        distributed.barrier()
        distributed.destroy_process_group()


def count() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


def is_first() -> bool:
    """The first process keeps the time and the files."""
    return count() == 1 or distributed.get_rank() == 0


def of_first(value: Any) -> Any:
    """The first process's `value`, in every process."""
    values = [value]
    if count() > 1:
        distributed.broadcast_object_list(values)
    return values[0]


def average(tensors: Iterable[Tensor]) -> None:
    """Replaces each tensor by its mean over the processes."""
    if count() > 1:
        tensors = list(tensors)
        together = torch.cat([tensor.flatten() for tensor in tensors]) / count()
        distributed.all_reduce(together)
        sizes = [tensor.numel() for tensor in tensors]
        for tensor, mean in zip(tensors, torch.split(together, sizes), strict=True):
            tensor.copy_(mean.view_as(tensor))
