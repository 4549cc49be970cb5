"""The vectors of a spaCy pipeline, read from its vocab folder without spaCy or the pipeline's code."""

import importlib.util
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from unembed.encoders.vector_files.table import Block, check_dimensions, damaged
from unembed.errors import UnembedError

# spaCy keys its grammar labels by number and omits them from strings.json. These are also English words.
_LABELS = {401: b"agent", 411: b"cop", 423: b"mark", 424: b"meta", 432: b"number"}
_LABELS |= {441: b"possessive", 443: b"prep", 449: b"root"}


def find_vocabulary(path: str | Path) -> Path | None:
    """The vocab folder of a pipeline given as a folder or an installed package. None for a file."""
    folder = Path(path).expanduser()
    if not folder.exists() and str(path).isidentifier():
        package = importlib.util.find_spec(str(path))  # Finds a top-level package without importing it.
        if package and package.submodule_search_locations:
            folder = Path(next(iter(package.submodule_search_locations)))
    if not folder.is_dir():
        return None
    for pattern in ("key2row", "vocab/key2row", "*/vocab/key2row", "*/*/vocab/key2row"):
        if len(found := list(folder.glob(pattern))) == 1:
            return found[0].parent
    raise UnembedError(f"{path} does not hold exactly one spaCy pipeline: name a pipeline or a vector file.")


def read(folder: Path) -> Iterator[Block]:
    """Words in the order of their keys, which is by frequency. Rows are shuffled, and words may share one."""
    import msgpack

    try:
        matrix = np.load(folder / "vectors", mmap_mode="r", allow_pickle=False)
        row_of = msgpack.unpackb((folder / "key2row").read_bytes(), strict_map_key=False)
        spelling_of = _by_hash([s.encode() for s in json.loads((folder / "strings.json").read_bytes())])
        spelling_of |= _LABELS
        keys = [key for key in row_of if key in spelling_of]
        rows = np.array([row_of[key] for key in keys], np.uint64)
        height, dimensions = matrix.shape
    except (OSError, EOFError, ValueError, TypeError, AttributeError, OverflowError) as error:
        raise damaged(str(folder)) from error
    if not keys:
        raise UnembedError(f"{folder.parent} has no table of words: use a pipeline such as en_core_web_lg.")
    if rows.max() >= height or matrix.dtype.kind != "f":
        raise damaged(str(folder))
    check_dimensions(dimensions, str(folder))
    for start in range(0, len(keys), 1000):
        block = slice(start, start + 1000)
        yield [spelling_of[key] for key in keys[block]], np.asarray(matrix[rows[block]], np.float32)


def _by_hash(strings: list[bytes]) -> dict[int, bytes]:
    """Strings under spaCy's keys: MurmurHash64A with seed 1, computed at once for all of one length."""
    by_length = defaultdict(list)
    for string in filter(None, strings):
        by_length[len(string)].append(string)
    factor = np.uint64(0xC6A4A7935BD1E995)
    found: dict[int, bytes] = {}
    for length, group in by_length.items():
        blocks = np.array(group, f"S{length // 8 * 8 + 8}").view("<u8").reshape(len(group), -1)
        codes = np.full(len(group), length, np.uint64) * factor ^ np.uint64(1)
        for block in blocks.T[:-1] * factor:
            codes = (codes ^ (block ^ block >> 47) * factor) * factor
        if length % 8:
            codes = (codes ^ blocks[:, -1]) * factor
        codes = (codes ^ codes >> 47) * factor
        found |= dict(zip((codes ^ codes >> 47).tolist(), group, strict=True))
    return found
