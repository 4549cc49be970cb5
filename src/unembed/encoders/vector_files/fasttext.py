"""fastText's .bin models, where a word's vector is the mean of its own row and its n-grams' rows."""

import struct
from array import array
from collections.abc import Iterator
from itertools import pairwise
from typing import IO

import numpy as np
from numpy.typing import NDArray

from unembed.encoders.vector_files.table import (
    BLOCK_BYTES,
    MAX_DIMENSIONS,
    MAX_WORD_BYTES,
    Block,
    check_dimensions,
    damaged,
)
from unembed.errors import UnembedError

_MAGIC = struct.pack("<i", 793712314)
_SUPERVISED = 3
_MAX_NGRAM = 64


def recognises(head: bytes) -> bool:
    """Whether a file starts with the magic number or, like the oldest models, with plausible settings."""
    if head.startswith(_MAGIC) or len(head) < 32:
        return head.startswith(_MAGIC)
    dimensions, *_, loss, model = struct.unpack_from("<8i", head)
    return 0 < dimensions <= MAX_DIMENSIONS and 1 <= loss <= 4 and 1 <= model <= 3


def read(stream: IO[bytes], name: str, limit: int | None) -> Iterator[Block]:
    """The vectors of the first `limit` words."""

    def unpack(layout: str) -> tuple[int, ...]:
        return struct.unpack(layout, _take(stream, struct.calcsize(layout), name))

    version = unpack("<i")[0] if stream.read(4) == _MAGIC else 0
    stream.seek(8 if version else 0)
    dimensions, *_, model, buckets, shortest, longest, _ = unpack("<12i8x")
    check_dimensions(dimensions, name)
    entries, word_count = unpack("<2i12x")
    pruned = unpack("<q")[0] if version else -1
    if not 0 <= word_count <= entries or buckets < 0 or longest > _MAX_NGRAM:
        raise damaged(name)
    words = _dictionary(stream, entries, name)[:word_count][:limit]  # Labels come after the words.
    if pruned >= 0 or (version and unpack("<?")[0]):
        raise UnembedError(f"{name} is a quantised fastText model: give the full .bin or its .vec file.")
    if unpack("<2q") != (word_count + buckets, dimensions):
        raise damaged(name)
    if not buckets or (version == 11 and model == _SUPERVISED):
        longest = 0

    indices, ends = array("q"), [0]
    for index, word in enumerate(words):
        indices.append(index)
        indices.extend(word_count + code % buckets for code in _ngram_hashes(word, shortest, longest))
        ends.append(len(indices))
    needed, positions = np.unique(indices, return_inverse=True)
    table = _read_rows(stream, needed, dimensions, name)
    for start in range(0, len(words), 1000):
        means = [table[positions[a:b]].mean(axis=0) for a, b in pairwise(ends[start : start + 1001])]
        yield words[start : start + 1000], np.stack(means)


def _take(stream: IO[bytes], size: int, name: str) -> bytes:
    if len(data := stream.read(size)) < size:
        raise damaged(name)
    return data


def _dictionary(stream: IO[bytes], entries: int, name: str) -> list[bytes]:
    words = []
    for _ in range(entries):
        word = bytearray()
        while (byte := stream.read(1)) not in (b"\0", b"") and len(word) < MAX_WORD_BYTES:
            word += byte
        if byte != b"\0":
            raise damaged(name)
        _take(stream, 9, name)  # The word's count and type.
        words.append(bytes(word))
    return words


def _ngram_hashes(word: bytes, shortest: int, longest: int) -> Iterator[int]:
    """FNV-1a hashes of the character n-grams of <word>, with bytes taken as signed, as fastText does."""
    if word == b"</s>":
        return
    characters: list[list[int]] = []
    for byte in b"<" + word + b">":
        if byte & 0xC0 != 0x80:  # Not a UTF-8 continuation byte.
            characters.append([])
        characters[-1].append(byte if byte < 0x80 else byte | 0xFFFFFF00)
    for start in range(len(characters)):
        code = 2166136261
        for size, character in enumerate(characters[start : start + max(longest, 0)], 1):
            for byte in character:
                code = (code ^ byte) * 16777619 & 0xFFFFFFFF
            if size >= shortest and (size > 1 or 0 < start < len(characters) - 1):
                yield code


def _read_rows(stream: IO[bytes], needed: NDArray[np.int64], dimensions: int, name: str) -> NDArray[np.float32]:
    """Some rows, in rising order, of a matrix that may be several gigabytes and packed."""
    step, kept = BLOCK_BYTES // (4 * dimensions), bytearray()
    total = int(needed.max(initial=-1)) + 1
    for start in range(0, total, step):
        data = _take(stream, 4 * dimensions * min(step, total - start), name)
        low, high = np.searchsorted(needed, [start, start + step])
        kept += np.frombuffer(data, "<f4").reshape(-1, dimensions)[needed[low:high] - start].tobytes()
    return np.frombuffer(kept, "<f4").reshape(-1, dimensions)
