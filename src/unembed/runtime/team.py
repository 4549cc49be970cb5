"""The processes that train one model together, as `torchrun` or `accelerate launch` starts them.

Each learns from its own share of every batch, and their gradients are averaged. The first one leads: it
decides whatever depends on the clock, and it alone reports and writes.
"""

import atexit
import os
from collections.abc import Sequence
from typing import TypeVar

import torch
import torch.distributed as group
from torch import Tensor

Value = TypeVar("Value")


def join(device: torch.device) -> torch.device:
    """Meet the other processes, if there are any. Return this one's device."""
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        return device
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        torch.cuda.set_device(device)
    if not group.is_initialized():
        group.init_process_group("nccl" if device.type == "cuda" else "gloo")
        atexit.register(group.destroy_process_group)
    return device


def size() -> int:
    return group.get_world_size() if group.is_available() and group.is_initialized() else 1


def rank() -> int:
    return group.get_rank() if size() > 1 else 0


def leaders(value: Value) -> Value:
    """Return the first process's value. Every process must call this at the same point."""
    held = [value]
    if size() > 1:
        group.broadcast_object_list(held)
    return held[0]


def average(tensors: Sequence[Tensor]) -> None:
    """Replace each tensor by its mean over the processes."""
    if size() > 1:
        flat = torch.cat([tensor.flatten() for tensor in tensors])
        group.all_reduce(flat)
        for tensor, total in zip(tensors, flat.split([tensor.numel() for tensor in tensors]), strict=True):
            torch.div(total.view_as(tensor), size(), out=tensor)


def follow(tensors: Sequence[Tensor]) -> None:
    """Replace each tensor by the first process's."""
    for tensor in tensors if size() > 1 else ():
        group.broadcast(tensor, 0)
