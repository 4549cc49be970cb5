"""Where a model runs, in which precision, and from which seed."""

import os

import torch

from unembed.errors import UnembedError

# glibc gives free memory back to the system once there is twice the largest block yet freed, counting blocks up to
# 32 MB. Freeing one that large now saves faulting each step's activations in again, a third of sampling's time.
torch.empty(2**25 - 2**16, dtype=torch.uint8)


def find_device(name: str | None = None) -> torch.device:
    """Return the named device, or else CUDA, Apple's MPS or the CPU, whichever is found first."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    found = [kind for kind, there in present.items() if there]
    found += [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if name is not None and name not in found:
        raise UnembedError(f"There is no device {name!r} here. Choose from: {', '.join(found)}.")
    return torch.device(name or found[0])


def compute_dtype(device: torch.device) -> torch.dtype:
    """Return bfloat16 where the device has instructions for it, and float32 where it would be emulated."""
    if os.environ.get("UNEMBED_PRECISION") == "float32":
        native = False
    elif device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    elif device.type == "cpu":
        # The second test fails when oneDNN is absent, or limited to older instructions.
        native = torch.cpu._is_avx512_bf16_supported() and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    else:
        native = False
    return torch.bfloat16 if native else torch.float32


def seeded(seed: int | None, device: torch.device | str = "cpu") -> torch.Generator:
    """Return a private source of random numbers, so that the caller's global one is never touched."""
    rng = torch.Generator(device)
    if seed is None:
        rng.seed()
    elif 0 <= seed < 2**63:
        rng.manual_seed(seed)
    else:
        raise UnembedError(f"The seed is {seed}. Use a whole number from 0 to 2**63 - 1.")
    return rng


def gaussian(rng: torch.Generator, *shape: int) -> torch.Tensor:
    return torch.randn(shape, generator=rng, device=rng.device)


def uniform(rng: torch.Generator, *shape: int) -> torch.Tensor:
    return torch.rand(shape, generator=rng, device=rng.device)


def integers(rng: torch.Generator, below: int, count: int) -> torch.Tensor:
    return torch.randint(below, (count,), generator=rng, device=rng.device)
