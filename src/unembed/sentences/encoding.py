"""A sentence model's encoder: one that was trained with it, or one from outside.

Both `encode` into the vectors that users hold, and `standardise` those into the ones that a decoder is told.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from unembed.encoders.gru import AutoEncoder, Encoder
from unembed.encoders.pretrained import load_encoder
from unembed.encoders.space import Space
from unembed.errors import UnembedError
from unembed.layers.ragged import Sequences
from unembed.runtime.device import compute_dtype
from unembed.runtime.hub import Base
from unembed.text.tokenisers import Tokeniser

TOKENS_AT_ONCE = 8192


@dataclass(frozen=True)
class TextEncoder:
    tokeniser: Tokeniser
    network: Encoder
    at_hand = True

    @property
    def width(self) -> int:
        return self.network.shape.width

    @torch.no_grad()
    def encode(self, texts: Sequence[str], dtype: torch.dtype = torch.float32) -> Tensor:
        device = next(self.network.parameters()).device
        sequences = Sequences(self.tokeniser.encode(texts))
        vectors = torch.empty(len(texts), self.width, dtype=dtype, device=device)
        order = np.argsort(sequences.lengths, kind="stable")
        batch_numbers = np.cumsum(sequences.lengths[order]) // TOKENS_AT_ONCE
        for indices in filter(len, np.split(order, np.flatnonzero(np.diff(batch_numbers)) + 1)):
            vectors[indices] = self.network(sequences.batch(indices, device), compute_dtype(device)).to(dtype)
        return vectors

    def standardise(self, vectors: Tensor) -> Tensor:
        return F.layer_norm(vectors, (self.width,), eps=1e-12) if isinstance(self.network, AutoEncoder) else vectors

    def check(self, vectors: Tensor) -> None:
        """Nothing but their width marks this encoder's vectors."""


@dataclass(frozen=True)
class OutsideEncoder:
    """A sentence-transformers model, loaded on first use, or an encoder that is known only by its vectors."""

    space: Space
    base: Base | None
    device: torch.device

    @property
    def width(self) -> int:
        return len(self.space.centre)

    @property
    def at_hand(self) -> bool:
        return self.base is not None

    def encode(self, texts: Sequence[str], dtype: torch.dtype = torch.float32) -> Tensor:
        if self.base is None:
            raise UnembedError(
                "This model was trained on given vectors and has no encoder, so it can only `decode` and `sample`. "
                "Train with --encoder as well."
            )
        if not texts:
            return torch.empty(0, self.width, dtype=dtype, device=self.device)
        return load_encoder(self.base, self.device)(texts).to(dtype)

    def standardise(self, vectors: Tensor) -> Tensor:
        return self.space.standardise(vectors)

    def check(self, vectors: Tensor) -> None:
        if self.space.is_strange(vectors):
            name = self.base.name if self.base else "the encoder that this model learned"
            raise UnembedError(
                f"These vectors evidently do not come from {name}, though their width is right. "
                "Train a model for their own encoder, with --encoder or --vectors."
            )


SentenceEncoder = TextEncoder | OutsideEncoder
