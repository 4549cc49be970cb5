"""GRU sentence encoders: one learned with its decoder, and the paper's combine-skip."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from unembed.layers.basic import Dense, Embedding
from unembed.layers.gru import GRU
from unembed.layers.ragged import Ragged


@dataclass(frozen=True)
class EncoderShape:
    kind: str  # a key of ENCODERS
    embedding: int
    hidden: int
    width: int  # of the vector


class AutoEncoder(nn.Module):
    """Read a sentence backward, so that its first words, which the decoder needs first, are freshest.

    The vector comes from the last state and the sum of all states, and has mean 0 and variance 1.
    """

    def __init__(self, shape: EncoderShape, vocabulary: int) -> None:
        super().__init__()
        self.shape = shape
        self.embedding = Embedding(vocabulary, shape.embedding)
        self.gru = GRU(shape.embedding, shape.hidden)
        self.to_vector = Dense(2 * shape.hidden, shape.width)

    def forward(self, batch: Ragged, dtype: torch.dtype) -> Tensor:
        states = self.gru(self.embedding(batch.backward, dtype), batch).float()
        last = states.index_select(0, batch.last)
        total = torch.zeros_like(last).index_add(0, batch.rows, states, alpha=0.3)
        return F.layer_norm(self.to_vector(torch.cat([last, total], 1).to(dtype)), (self.shape.width,))


class SkipEncoder(nn.Module):
    """Uni-skip, with one direction, or bi-skip, with two that share the units. The vector is the last state."""

    def __init__(self, vocabulary: int, embedding: int, hidden: int, directions: int) -> None:
        super().__init__()
        self.embedding = Embedding(vocabulary, embedding)
        self.grus = nn.ModuleList(GRU(embedding, hidden // directions) for _ in range(directions))

    def forward(self, batch: Ragged, dtype: torch.dtype) -> Tensor:
        readings = zip(self.grus, (batch.tokens, batch.backward), strict=False)
        return torch.cat([gru(self.embedding(tokens, dtype), batch)[batch.last] for gru, tokens in readings], 1)


class CombineSkip(nn.Module):
    """Uni-skip and bi-skip vectors side by side, each of length 1, then standardised over the corpus."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, shape: EncoderShape, vocabulary: int) -> None:
        super().__init__()
        self.shape = shape
        self.uni = SkipEncoder(vocabulary, shape.embedding, shape.hidden, directions=1)
        self.bi = SkipEncoder(vocabulary, shape.embedding, shape.hidden, directions=2)
        self.register_buffer("mean", torch.zeros(shape.width))
        self.register_buffer("deviation", torch.ones(shape.width))

    def forward(self, batch: Ragged, dtype: torch.dtype) -> Tensor:
        halves = [F.normalize(half(batch, dtype).float()) for half in (self.uni, self.bi)]
        return (torch.cat(halves, 1) - self.mean) / self.deviation

    def standardise(self, vectors: Tensor) -> None:
        """Shift and scale the output so that these, its present vectors, get mean 0 and variance 1."""
        self.mean += vectors.mean(0) * self.deviation
        self.deviation *= vectors.std(0).clamp_min(1e-4)


Encoder = AutoEncoder | CombineSkip
ENCODERS: dict[str, type[Encoder]] = {"auto": AutoEncoder, "combine-skip": CombineSkip}
