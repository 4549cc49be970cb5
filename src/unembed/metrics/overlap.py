"""The longest run of tokens that each sample shares with one training sentence."""

import numpy as np

from unembed.metrics.ngrams import Sentences, flatten, number_pairs


def longest_overlaps(samples: Sentences, train: Sentences) -> list[int]:
    """For each tokenised sample, the length of its longest run of tokens that a training sentence has too.

    Among all suffixes in sorted order, the training suffix that shares most with a sample's suffix is the
    nearest one before or after it.
    """
    if not samples or not train:
        return [0] * len(samples)
    tokens, lengths = flatten([*samples, *train])
    # Each sentence ends in a mark of its own, so no match runs past it.
    text = np.insert(tokens, np.cumsum(lengths), tokens.max(initial=-1) + 1 + np.arange(len(lengths)))
    owners = np.repeat(np.arange(len(lengths)), lengths + 1)
    levels = _rank_runs(text)
    suffixes = np.argsort(levels[-1])
    in_train = owners[suffixes] >= len(samples)
    sample_places, train_places = np.flatnonzero(~in_train), np.flatnonzero(in_train)
    starts, after = suffixes[sample_places], np.searchsorted(train_places, sample_places)
    longest = np.zeros(len(samples), np.int64)
    for neighbours in (after - 1, after):
        others = suffixes[train_places.take(neighbours, mode="clip")]
        shared = np.zeros_like(starts)
        for level, ranks in reversed(list(enumerate(levels))):
            shared += (ranks[starts + shared] == ranks[others + shared]) * 2**level
        np.maximum.at(longest, owners[starts], shared)
    return longest.tolist()


def _rank_runs(text: np.ndarray) -> list[np.ndarray]:
    """The sorted rank of the 1, 2, 4... tokens from each position, doubling until all differ."""
    levels = [text]
    while levels[-1].max() + 1 < len(text):
        levels.append(number_pairs(levels[-1], np.roll(levels[-1], -(2 ** (len(levels) - 1)))))
    return levels
