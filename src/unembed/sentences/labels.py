"""What a model knows of its labels: their shares, where their vectors lie, and which one a sentence reads as."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np
import torch
import torch.nn.functional as F
from rapidfuzz.process import extract
from torch import Tensor

from unembed.decoders.protocol import NO_LABEL
from unembed.errors import UnembedError
from unembed.layers.ragged import Sequences
from unembed.text import END

SMOOTHING = 0.1
FEWEST_FOR_MEAN = 10  # The mean of fewer vectors could be decoded to one of their sentences.
LEANING = 0.4
# A sentence belongs to its label unless another is likelier by this many nats, times the log of the number of
# labels, since the best of many rivals leads more often by chance.
DOUBT = 0.2


def token_counts(tokens: Sequences, labels: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Count each token under each label. `shape` is (labels, vocabulary)."""
    pairs = np.repeat(labels, tokens.lengths) * shape[1] + tokens.flat
    return np.bincount(pairs, minlength=shape[0] * shape[1]).reshape(shape)


def first_leanings(token_scores: Tensor) -> Tensor:
    """Return how much more each label uses each token than the others do, as (labels, vocabulary) logits."""
    return LEANING * (token_scores - token_scores.exp().mean(1, keepdim=True).log()).T.contiguous()


@dataclass(frozen=True)
class Labels:
    """A model without labels has no names, and one nameless row in each tensor."""

    counts: dict[str, int]
    offsets: Tensor  # (labels, width): each label's mean vector, less the mean of all
    token_scores: Tensor  # (vocabulary, labels): naive Bayes, log p(token | label)
    leanings: Tensor  # (labels, vocabulary): added to the logits when sampling; see `calibration`

    @classmethod
    def fit(cls, counts: dict[str, int], seen: np.ndarray, vectors: Tensor, labels: np.ndarray) -> "Labels":
        """`seen` is the corpus's `token_counts`. `labels` are those of `vectors`, which may be a sample of it."""
        offsets, mean = torch.zeros(len(seen), vectors.shape[1]), vectors.mean(0).float()
        for label in np.flatnonzero(np.bincount(labels) >= FEWEST_FOR_MEAN) if counts else ():
            offsets[label] = vectors[labels == label].float().mean(0) - mean
        # Smoothing toward the whole corpus, in proportion to a label's size, keeps small labels from losing out.
        shares = seen.T / seen.sum(1).clip(1) + SMOOTHING * (seen.sum(0)[:, None] + 1) / seen.sum()
        token_scores = torch.from_numpy(np.log(shares)).float().contiguous()
        return cls(counts, offsets, token_scores, first_leanings(token_scores))

    @property
    def names(self) -> list[str]:
        return list(self.counts)

    def number(self, name: str) -> int:
        """Find a label, in any case if it is not there as written."""
        if not self.counts:
            raise UnembedError("This model has no labels. Train with --label-column, or on a folder of sub-folders.")
        for spelling in (str, str.casefold):
            if spelling(str(name)) in (names := list(map(spelling, self.counts))):
                return names.index(spelling(str(name)))
        nearest = ", ".join(match[0] for match in extract(str(name), self.names, limit=5))
        raise UnembedError(f"This model has no label {name!r}. Its nearest are: {nearest}.")

    def quotas(self, n: int, offset: float) -> np.ndarray:
        """Share n rows out in the corpus's proportions. `offset`, from 0 to 1, settles the fractions."""
        bounds = np.cumsum([0, *(self.counts.values() or [1])])
        return np.diff((bounds * n + int(offset * bounds[-1])) // bounds[-1])

    def usage(self) -> np.ndarray:
        """Return each token's mean count in a sentence of each label, (labels, vocabulary): `fit`, undone."""
        smoothed, sentences = self.token_scores.T.double().exp().numpy(), np.array([*self.counts.values()])
        shares = smoothed
        # A label's weight in the whole depends on its sentences' length, which is one over its share of END.
        for _ in range(4):
            whole = np.average(smoothed, 0, sentences / shares[:, END]) / (1 + SMOOTHING)
            shares = (smoothed - SMOOTHING * whole).clip(1e-12)
        return shares / shares[:, [END]]

    def scores(self, written: Sequence[Sequence[int]]) -> Tensor:
        """Return log p(tokens | label), (sentences, labels)."""
        starts = torch.tensor([0, *accumulate(map(len, written))][:-1])
        return F.embedding_bag(
            torch.tensor([*chain(*written)], dtype=torch.long), self.token_scores, starts, mode="sum"
        )

    def belong(self, written: Sequence[Sequence[int]], labels: np.ndarray) -> np.ndarray:
        if not self.counts:
            return np.ones(len(written), bool)
        scores = self.scores(written).numpy()
        return (scores[np.arange(len(labels)), labels] >= scores.max(1) - DOUBT * np.log(len(self.counts))) | (
            labels == NO_LABEL
        )
