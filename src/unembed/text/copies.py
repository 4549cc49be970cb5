"""Recognise a corpus's sentences, and its long rare runs of words, without keeping them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import chain
from zlib import crc32

import numpy as np

from unembed.text.characters import fold

RUN = 8  # words
# Only every fourth run is kept, so a copy of 11 words always holds one. With all of them, whoever knew one run
# could find the next by trying each word, and so read the corpus out of the hashes.
STRIDE = 4
RARE = 2  # A run that stands in more places than this is a stock phrase.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")  # A Chinese or Japanese character counts as one.


def identity(text: str) -> str:
    """What is left of a text when case and spacing are ignored."""
    return "".join(fold(text).split())


def words_of(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def fingerprints(texts: Iterable[str]) -> np.ndarray:
    """Return a 64-bit hash of each text's identity."""
    return np.frombuffer(b"".join(blake2b(identity(text).encode(), digest_size=8).digest() for text in texts), "<i8")


def _runs(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a hash of every run of words, the text that it is in, and its place in that text."""
    lengths = []

    def words(text: str) -> list[str]:
        found = words_of(text)
        lengths.append(len(found) * (len(found) >= RUN))
        return found[: lengths[-1]]

    codes = np.fromiter(map(crc32, map(str.encode, chain.from_iterable(map(words, texts)))), np.int64)
    sizes = np.array(lengths, int)
    counts = (sizes - RUN + 1).clip(0)
    owners = np.repeat(np.arange(len(texts)), counts)
    places = np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
    starts, hashes = (sizes.cumsum() - sizes)[owners] + places, np.zeros(len(owners), np.int64)
    for step in range(RUN):
        hashes = hashes * 0x5851F42D4C957F2D + codes[starts + step]  # modulo 2**64
    return hashes, owners, places


def _among(values: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    return np.searchsorted(ordered, values, "right") > np.searchsorted(ordered, values)


@dataclass(frozen=True)
class Memory:
    sentences: np.ndarray  # sorted hashes
    runs: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Memory":
        hashes, _, places = _runs(texts)
        distinct, counts = np.unique(hashes, return_counts=True)
        return cls(
            np.unique(fingerprints(texts)), np.intersect1d(distinct[counts <= RARE], hashes[places % STRIDE == 0])
        )

    def allowing(self, texts: Sequence[str]) -> "Memory":
        """Forget the runs of these texts, which the user supplied and so already has."""
        own = _runs(texts)[0]
        return Memory(self.sentences, self.runs[~np.isin(self.runs, own)]) if len(own) else self

    def copied(self, texts: Sequence[str], prints: np.ndarray) -> np.ndarray:
        """Tell which texts, with these fingerprints, are in the corpus or repeat one of its rare runs."""
        copied, (hashes, owners, _) = _among(prints, self.sentences), _runs(texts)
        copied[owners[_among(hashes, self.runs)]] = True
        return copied


class Seen:
    """The fingerprints given out so far, as a Bloom filter of two bytes each.

    It never forgets one. When full it mistakes about one new fingerprint in 400 for an old one, at the cost of a draw.
    """

    def __init__(self, most: int) -> None:
        self.bits = np.zeros(2 * max(most, 2**16), np.uint8)

    def _places(self, prints: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return four bytes of the filter for each fingerprint, and a mask for one bit of each."""
        places = (prints[:, None] + (prints[:, None] >> 32 | 1) * np.arange(4)) % (8 * len(self.bits))
        return places >> 3, (1 << (places & 7)).astype(np.uint8)

    def add(self, prints: np.ndarray) -> None:
        np.bitwise_or.at(self.bits, *self._places(prints))

    def repeated(self, prints: np.ndarray) -> np.ndarray:
        """Tell which of these were added before, or also stand earlier among them."""
        places, masks = self._places(prints)
        later = np.ones(len(prints), bool)
        later[np.unique(prints, return_index=True)[1]] = False
        return later | (self.bits[places] & masks).all(1)
