"""Networks to and from safetensors."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import safetensors.torch
import torch
from torch import Tensor, nn

Network = TypeVar("Network", bound=nn.Module)


def pack(tensors: Mapping[str, Tensor], metadata: dict[str, str] | None = None) -> bytes:
    # Copies, because safetensors refuses tensors that share memory, as tied embeddings do.
    return safetensors.torch.save({k: v.detach().cpu().contiguous().clone() for k, v in tensors.items()}, metadata)


def pack_network(network: nn.Module) -> bytes:
    """Store matrices in float16, which is finer than the bfloat16 that they are mostly used in."""
    return pack({k: v.half() if v.ndim > 1 else v for k, v in network.state_dict().items()})


def unpack_network(build: Callable[[], Network], content: bytes, device: torch.device) -> Network:
    """Rebuild a trained network. It is built without memory, so wrong sizes in a config cost nothing."""
    with torch.device("meta"):
        network = build()
    tensors = safetensors.torch.load(content)
    network.load_state_dict({k: v.float() if v.ndim > 1 else v for k, v in tensors.items()}, assign=True)
    return network.to(device).requires_grad_(False).eval()


def prefixed(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {f"{prefix}/{key}": tensor for key, tensor in tensors.items()}


def under(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Undo `prefixed`, leaving out what has another prefix."""
    return {key.removeprefix(f"{prefix}/"): t for key, t in tensors.items() if key.startswith(f"{prefix}/")}
