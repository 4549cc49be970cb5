"""Draw a meaning toward coined words that a user liked."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from rapidfuzz.distance import Postfix, Prefix
from rapidfuzz.process import cdist

from unembed.encoders.table import unit_variance
from unembed.errors import check_range
from unembed.words.meaning import MOST_WORDS, Meaning
from unembed.words.sources import Dictionary, Neighbourhood

FEWEST_LETTERS = 3
CLOSENESS = 6  # A cosine of 1 with the meaning counts as this many shared letters.
PULL = 2  # of the liked words, where the meaning's own is 1


def drawn_toward(meaning: Meaning, liked: Sequence[str], dictionary: Dictionary) -> Meaning:
    """Add to the meaning the real words that each liked word begins and ends like."""
    check_range("The number of liked words", len(liked), 0, MOST_WORDS)
    near, rows = Neighbourhood(dictionary, meaning), set[int]()
    for scorer in (Prefix.similarity, Postfix.similarity):
        shared = cdist(liked, dictionary.table.words, scorer=scorer)
        scores = np.where((shared >= FEWEST_LETTERS) & near.usable, shared + CLOSENESS * near.closeness, -np.inf)
        rows.update(scores.argmax(1)[np.isfinite(scores.max(1))].tolist())
    if not rows:
        return meaning
    echoes = dictionary.table.vectors(sorted(rows))
    return replace(
        meaning,
        vector=unit_variance(meaning.vector + PULL * unit_variance(echoes.sum(0))),
        parts=torch.cat([meaning.parts, echoes]),
        weights=torch.cat([meaning.weights / PULL, torch.ones(len(rows))]),
    )
