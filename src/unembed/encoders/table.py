"""The word-vector table: words to vectors, and vectors to their nearest words."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from unembed.layers.basic import Product, product
from unembed.runtime.device import compute_dtype


def unit_variance(vectors: Tensor) -> Tensor:
    """Scale each vector so that the mean square of its entries is 1."""
    return F.normalize(vectors, dim=-1) * vectors.shape[-1] ** 0.5


class WordTable:
    """Directions only, a byte an entry, with the part that all words share taken out."""

    def __init__(self, words: Sequence[str], codes: Tensor, centre: Tensor) -> None:
        if codes.shape != (len(words), len(centre)):
            raise ValueError(f"{len(words)} words for vectors of shape {tuple(codes.shape)}")
        self.words, self.codes, self.centre = words, codes, centre
        self.rows = {word: row for row, word in enumerate(words)}
        self.width = len(centre)

    @classmethod
    def of(cls, words: Sequence[str], vectors: np.ndarray) -> "WordTable":
        units = F.normalize(torch.from_numpy(vectors), dim=1)
        centre = units.mean(0)
        units -= centre
        return cls(words, (127 * F.normalize(units, p=torch.inf, dim=1)).round().to(torch.int8), centre)

    def vectors(self, rows: Tensor | np.ndarray | Sequence[int]) -> Tensor:
        return unit_variance(self.codes[torch.as_tensor(rows, dtype=torch.long)].float())

    def adopt(self, raw: Tensor) -> Tensor:
        """Bring a vector from the space of the original file into the table's."""
        return unit_variance(F.normalize(raw, dim=-1) - self.centre)

    @cached_property
    def _units(self) -> tuple[Product, torch.dtype]:
        units = self.codes.to(compute_dtype(self.codes.device))
        return product(units.div_(units.norm(dim=1, keepdim=True).clamp_min(1))), units.dtype

    def cosines(self, vectors: Tensor) -> Tensor:
        """Return each vector's cosine with every word, (vectors, words)."""
        multiply, dtype = self._units
        return multiply(F.normalize(vectors).to(dtype)).float()
