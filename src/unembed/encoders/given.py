"""Vectors as users hold them: arrays, and `.npy`, safetensors and Parquet files."""

import io
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from numpy.typing import ArrayLike

from unembed.errors import UnembedError
from unembed.extras import require
from unembed.runtime.folder import write_atomically

LARGEST_ENTRY = 1e6
WIDEST = 16_384


def as_vectors(given: ArrayLike, width: int | None = None) -> torch.Tensor:
    """Return one vector, or a matrix of them, as a checked (rows, width) float32 tensor."""
    try:
        vectors = np.array(given, np.float32, ndmin=2) if not torch.is_tensor(given) else _from_tensor(given)
    except (TypeError, ValueError) as error:
        raise UnembedError(f"The vectors are not an array of numbers ({error}). Give one row a vector.") from error
    if vectors.ndim != 2 or not 2 <= vectors.shape[1] <= WIDEST:
        raise UnembedError(
            f"The vectors have shape {vectors.shape}. Give a matrix with one row a vector, 2 to {WIDEST:,} wide."
        )
    if width not in (None, vectors.shape[1]):
        raise UnembedError(
            f"The vectors have width {vectors.shape[1]}, but this model's have width {width}. "
            "Give vectors from the encoder that the model was trained with."
        )
    largest = np.maximum(vectors.max(1), -vectors.min(1))
    if len(bad := np.flatnonzero(~((largest > 0) & (largest <= LARGEST_ENTRY)))):
        raise UnembedError(
            f"Vector {bad[0] + 1} holds NaN, only zeros or a number over {LARGEST_ENTRY:,.0f}. Remove or mend it."
        )
    return torch.from_numpy(vectors)


def _from_tensor(tensor: torch.Tensor) -> np.ndarray:
    return np.atleast_2d(tensor.detach().float().cpu().numpy())


def read_vectors(path: str | Path) -> np.ndarray:
    """Read a file's one matrix. Its content says which kind of file it is."""
    path = Path(path).expanduser()
    try:
        with path.open("rb") as file:
            start = file.read(9)
        if start.startswith(b"PAR1"):
            return _read_parquet(path)
        return _read_safetensors(path) if start[8:] == b"{" else np.lib.format.open_memmap(path, "r")
    except UnembedError:
        raise
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise UnembedError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except (OSError, ValueError, EOFError, safetensors.SafetensorError) as error:
        raise UnembedError(
            f"{path} is not a whole .npy, safetensors or Parquet file of numbers. Write one with `unembed encode`."
        ) from error


def _only(names: list[str], path: Path, kind: str) -> str:
    if len(names) != 1:
        raise UnembedError(f"{path} has {len(names)} {kind} {names[:10]}. Give a file with exactly one.")
    return names[0]


def _read_safetensors(path: Path) -> np.ndarray:
    tensors = safetensors.torch.load_file(path)
    matrices = [name for name, tensor in tensors.items() if tensor.ndim == 2] or list(tensors)
    return _from_tensor(tensors[_only(matrices, path, "matrices")])


def _read_parquet(path: Path) -> np.ndarray:
    """The one column of lists of floats or, where there is none, all the columns of floats."""
    arrow, parquet = require("pyarrow", "tables"), require("pyarrow.parquet", "tables")
    file = parquet.ParquetFile(path)
    lists = [f.name for f in file.schema_arrow if arrow.types.is_floating(getattr(f.type, "value_type", arrow.null()))]
    floats = [field.name for field in file.schema_arrow if arrow.types.is_floating(field.type)]
    if floats and not lists:
        return np.column_stack([column.to_numpy() for column in file.read(floats).columns])
    name = _only(lists, path, "columns of vectors")
    column = file.read([name])[name].combine_chunks()
    lengths = require("pyarrow.compute", "tables").list_value_length(column).fill_null(0).to_numpy()
    if len(odd := np.flatnonzero(lengths != lengths.max(initial=0))):
        raise UnembedError(f"Row {odd[0] + 1} of {path} has a missing or short vector. Remove or mend it.")
    return column.flatten().to_numpy(zero_copy_only=False).reshape(len(column), -1)


def write_npy(path: Path, vectors: np.ndarray) -> None:
    """Save vectors. The name must end in `.npy`, so that a slip cannot overwrite a corpus."""
    if path.suffix.lower() != ".npy":
        raise UnembedError(f"{path} does not end in .npy. Give a name such as vectors.npy.")
    content = io.BytesIO()
    np.save(content, vectors)
    write_atomically(path, content.getvalue())
