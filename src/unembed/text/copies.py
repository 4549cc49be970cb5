"""Recognise training sentences without keeping them."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np

from unembed.text.characters import fold


def identity(text: str) -> str:
    """What is left of a text when case and spacing are ignored."""
    return "".join(fold(text).split())


def fingerprints(texts: Iterable[str]) -> np.ndarray:
    """Return a 64-bit hash of each text's identity."""
    digests = (blake2b(identity(text).encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<i8")


def among(prints: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """Tell which of `prints` are in a sorted array that is not empty."""
    return ordered[np.searchsorted(ordered, prints).clip(max=len(ordered) - 1)] == prints
