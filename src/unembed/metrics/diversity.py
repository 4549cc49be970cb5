"""How much samples repeat each other and the training text."""

from collections.abc import Iterable, Sequence

import numpy as np

from unembed.metrics.ngrams import Sentences, ngrams
from unembed.text.copies import identity

DISTINCT_ORDER = 4


def share_distinct(samples: Sequence[str]) -> float:
    """The number of different samples over the number of samples, ignoring case and spacing."""
    return len(set(map(identity, samples))) / max(len(samples), 1)


def share_new(samples: Sequence[str], train: Iterable[str]) -> float:
    """The share of samples that are absent from the training text, ignoring case and spacing."""
    seen = set(map(identity, train))
    return sum(identity(sample) not in seen for sample in samples) / max(len(samples), 1)


def distinct_ngrams(samples: Sentences) -> dict[int, float]:
    """For n = 1 to 4, the number of different n-grams in the tokenised samples over the number of n-grams."""
    orders = enumerate(ngrams(samples, DISTINCT_ORDER), start=1)
    return {n: int(np.count_nonzero(np.bincount(grams))) / max(len(grams), 1) for n, (grams, _) in orders}
