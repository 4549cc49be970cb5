"""What every format shares: gathering blocks of rows into one checked table."""

import codecs
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from unembed.errors import UnembedError
from unembed.text.files import decode

MAX_DIMENSIONS = 16_384
MAX_WORD_BYTES = 10_000
BLOCK_BYTES = 1 << 20

Block = tuple[list[bytes], NDArray[np.float32]]


@dataclass(frozen=True)
class WordVectors:
    """Distinct words and their vectors, of shape (words, dimensions)."""

    words: list[str]
    vectors: NDArray[np.float32]


def check_dimensions(dimensions: int, name: str) -> None:
    """Refuse a width that no real table has, before memory is set aside for it."""
    if not 1 <= dimensions <= MAX_DIMENSIONS:
        raise UnembedError(f"{name} has {dimensions:,} dimensions: give vectors of 1 to {MAX_DIMENSIONS:,}.")


def damaged(name: str) -> UnembedError:
    """The error for a binary file that does not hold what its header promises."""
    return UnembedError(f"{name} is cut short or damaged: download or export it again.")


def collect(blocks: Iterable[Block], name: str, limit: int | None) -> WordVectors:
    """The first `limit` distinct words of some blocks, with their vectors."""
    seen: dict[bytes, None] = {}
    numbers = bytearray()  # Grows in place, where joining arrays would need twice the memory.
    for spellings, rows in blocks:
        new = []
        for index, spelling in enumerate(spellings):
            if spelling not in seen and len(seen) != limit:
                seen[spelling] = None
                new.append(index)
        kept = rows if len(new) == len(rows) else rows[new]
        if not np.isfinite(kept).all():
            word = spellings[new[np.isfinite(kept).all(axis=1).argmin()]].decode(errors="replace")
            raise UnembedError(f"The vector of {word[:40]!r} in {name} holds NaN or infinity: remove that row.")
        numbers += kept.data
        if len(seen) == limit:
            break
    if not seen:
        raise UnembedError(f"{name} holds no word vectors: give a GloVe, word2vec or fastText file.")
    words, vectors = (
        _decode_words(list(seen), name),
        np.frombuffer(numbers, np.float32).reshape(len(seen), -1),
    )
    if len(set(words)) == len(words):
        return WordVectors(words, vectors)
    first: dict[str, int] = {}  # Words that were cut at different bytes can read the same.
    for index, word in enumerate(words):
        first.setdefault(word, index)
    return WordVectors(list(first), vectors[list(first.values())])


def _decode_words(spellings: list[bytes], name: str) -> list[str]:
    """Words as text. word2vec cuts long words at a byte count, which does not make a file less UTF-8."""
    foreign = [spelling for spelling in spellings if not spelling.isascii()]
    broken = sum("\ufffd" in codecs.utf_8_decode(spelling, "replace", False)[0] for spelling in foreign)
    if broken > len(foreign) / 3:
        legacy = dict(zip(foreign, decode(b" ".join(foreign), name).split(" "), strict=False))
        return [legacy.get(spelling) or spelling.decode(errors="replace") for spelling in spellings]
    return [spelling.decode(errors="replace") for spelling in spellings]
