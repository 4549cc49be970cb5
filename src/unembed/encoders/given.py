"""Vectors as users hold them: arrays and `.npy` files."""

import io
from pathlib import Path

import numpy as np
import torch
from numpy.typing import ArrayLike

from unembed.errors import UnembedError
from unembed.runtime.folder import write_atomically

LARGEST_ENTRY = 1e6


def as_vectors(given: ArrayLike, width: int) -> torch.Tensor:
    """Return one vector, or a matrix of them, as a checked (rows, width) float32 tensor."""
    try:
        vectors = np.array(given, np.float32, ndmin=2) if not torch.is_tensor(given) else _from_tensor(given)
    except (TypeError, ValueError) as error:
        raise UnembedError(f"The vectors are not an array of numbers ({error}). Give one row a vector.") from error
    if vectors.ndim != 2:
        raise UnembedError(f"The vectors have shape {vectors.shape}. Give a matrix with one row a vector.")
    if vectors.shape[1] != width:
        raise UnembedError(
            f"The vectors have width {vectors.shape[1]}, but this model's have width {width}. "
            "Give vectors from the encoder that the model was trained with."
        )
    if len(bad := np.flatnonzero(~(np.abs(vectors) <= LARGEST_ENTRY).all(1))):
        raise UnembedError(f"Vector {bad[0] + 1} holds NaN or a number over {LARGEST_ENTRY:,.0f}. Remove or mend it.")
    return torch.from_numpy(vectors)


def _from_tensor(tensor: torch.Tensor) -> np.ndarray:
    return np.atleast_2d(tensor.detach().float().cpu().numpy())


def read_npy(path: Path) -> np.ndarray:
    try:
        return np.lib.format.open_memmap(path, "r")
    except OSError as error:
        raise UnembedError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except (ValueError, EOFError) as error:
        raise UnembedError(f"{path} is not a whole .npy file of numbers. Write one with `unembed encode`.") from error


def write_npy(path: Path, vectors: np.ndarray) -> None:
    """Save vectors. The name must end in `.npy`, so that a slip cannot overwrite a corpus."""
    if path.suffix.lower() != ".npy":
        raise UnembedError(f"{path} does not end in .npy. Give a name such as vectors.npy.")
    content = io.BytesIO()
    np.save(content, vectors)
    write_atomically(path, content.getvalue())
