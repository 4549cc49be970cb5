"""Sentences as one array of integers, and numbers for their n-grams."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count

import numpy as np

Sentences = Sequence[Sequence[str]]


def flatten(sentences: Sentences) -> tuple[np.ndarray, np.ndarray]:
    """The id of every token, with the sentences end to end, and each sentence's length."""
    ids: dict[str, int] = defaultdict(count().__next__)
    tokens = np.fromiter(map(ids.__getitem__, chain.from_iterable(sentences)), np.int64)
    return tokens, np.fromiter(map(len, sentences), np.int64)


def number_pairs(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Number the distinct pairs of two arrays of ids from 0, in sorted order."""
    return np.unique(first * (second.max(initial=0) + 1) + second, return_inverse=True)[1]


def ngrams(sentences: Sentences, max_order: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For n = 1 to `max_order`: the id of every n-gram that occurs, and the sentence that it occurs in."""
    tokens, lengths = flatten(sentences)
    owners = np.repeat(np.arange(len(lengths)), lengths)
    starts = np.arange(len(tokens))
    room = np.cumsum(lengths)[owners] - starts  # Tokens from here to the end of the sentence.
    grams = tokens
    yield grams, owners
    for n in range(2, max_order + 1):
        fits = room[starts] >= n
        starts = starts[fits]
        grams = number_pairs(grams[fits], tokens[starts + n - 1])
        yield grams, owners[starts]
