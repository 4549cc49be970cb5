"""The conditional GRU decoder: a language model that is told a vector."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from unembed.decoders.dial import DIAL_FEATURES, with_dial
from unembed.decoders.protocol import NO_LABEL
from unembed.layers.basic import Dense, Embedding, blank, coarse_product, dropout, product
from unembed.layers.gru import GRU, advance
from unembed.layers.loss import token_loss
from unembed.layers.ragged import Ragged


@dataclass(frozen=True)
class DecoderShape:
    """Sizes, and the ways by which the vector gets in."""

    embedding: int
    hidden: int
    through_state: bool = True  # as the initial state, as in the blog
    through_gates: bool = True  # into each gate at each step, as in the paper
    tied: bool = True  # score tokens with their own embeddings, from a readout of the state and the vector
    dial: bool = True  # be told how much of the vector is noise; see `decoders.dial`
    digest: int = 0  # units of a residual layer that the vector passes through first, once a sentence
    labels: int = 0  # each adds terms of its own wherever the vector does


LABEL_SCALE = 10  # Lets a label's terms, which have no matrix to add up small steps, move as fast as a vector's.


class GRUDecoder(nn.Module):
    def __init__(self, shape: DecoderShape, vocabulary: int, width: int) -> None:
        super().__init__()
        self.shape = shape
        width += DIAL_FEATURES * shape.dial
        self.embedding = Embedding(vocabulary, shape.embedding)
        self.gru = GRU(shape.embedding, shape.hidden)
        self.digest = (
            nn.Sequential(Dense(width, shape.digest), nn.GELU(), Dense(shape.digest, width)) if shape.digest else None
        )
        self.to_state = Dense(width, shape.hidden) if shape.through_state else None
        self.to_gates = Dense(width, 3 * shape.hidden) if shape.through_gates else None
        self.to_readout = Dense(width, shape.embedding) if shape.tied else None
        self.readout = Dense(shape.hidden, shape.embedding) if shape.tied else None
        self.output = None if shape.tied else Embedding(vocabulary, shape.hidden)
        self.output_bias = blank(vocabulary)
        self.label_bias = blank(shape.labels, 4 * shape.hidden + shape.embedding) if shape.labels else None

    @property
    def output_table(self) -> Tensor:
        return (self.output or self.embedding).table

    def condition(self, vectors: Tensor, noise: Tensor | float, labels: Tensor | None) -> list[Tensor | None]:
        """Return the vectors' terms for the initial state, the gates and the readout."""
        if self.shape.dial:
            vectors = with_dial(vectors, noise)
        if self.digest:
            vectors = vectors + self.digest(vectors)
        terms = [layer(vectors) if layer else None for layer in (self.to_state, self.to_gates, self.to_readout)]
        if self.label_bias is None or labels is None:
            return terms
        sizes = [self.shape.hidden, 3 * self.shape.hidden, self.shape.embedding]
        added = (
            (F.embedding(labels.clamp_min(0), self.label_bias) * (LABEL_SCALE * (labels != NO_LABEL)[:, None]))
            .to(vectors.dtype)
            .split(sizes, 1)
        )
        return [None if term is None else term + own for term, own in zip(terms, added, strict=True)]

    def loss(
        self,
        batch: Ragged,
        vectors: Tensor,
        noise: Tensor | float = 0.0,
        labels: Tensor | None = None,
        dropout_rate: float = 0.0,
        rng: torch.Generator | None = None,
    ) -> Tensor:
        """Return the mean loss a token under teacher forcing, computed in the precision of `vectors`."""
        initial, context, hint = self.condition(vectors, noise, labels)
        x = dropout(self.embedding(batch.previous, vectors.dtype), dropout_rate, rng)
        features = self.gru(x, batch, initial, context)
        if self.readout and hint is not None:
            features = self.readout(features) + hint.float().index_select(0, batch.rows).to(x.dtype)
        features = dropout(features, dropout_rate, rng)
        return token_loss(features, self.output_table, self.output_bias, batch.tokens)


class Writer:
    """A trained decoder with its weights laid out for searching. It never changes, so threads may share it."""

    rows_at_once = 1536

    @torch.no_grad()
    def __init__(self, decoder: GRUDecoder, dtype: torch.dtype, coarse: bool = False) -> None:
        """`coarse` allows products whose error is lost in the randomness of sampling."""
        self.decoder, self.dtype, multiply = decoder, dtype, coarse_product if coarse else product
        gru, tokens = decoder.gru, torch.arange(len(decoder.output_bias), device=decoder.output_bias.device)
        self.drives = gru.input(decoder.embedding(tokens, dtype))  # W x for every token
        self.recurrent = multiply(gru.u_gates.to(dtype)), multiply(gru.u.to(dtype))
        self.readout = decoder.readout.frozen(dtype) if decoder.readout else None
        self.logits = multiply(decoder.output_table.to(dtype), decoder.output_bias)

    @torch.no_grad()
    def start(self, vectors: Tensor, noise: Tensor | float = 0.0, labels: Tensor | None = None) -> "GRUDecoding":
        """Begin one sequence for each vector."""
        initial, context, hint = self.decoder.condition(vectors.to(self.drives), noise, labels)
        if initial is None:
            initial = self.drives.new_zeros(len(vectors), self.decoder.shape.hidden)
        return GRUDecoding(self, initial, context, hint)


@dataclass
class GRUDecoding:
    writer: Writer
    h: Tensor
    context: Tensor | None
    hint: Tensor | None

    def feed(self, tokens: Tensor) -> Tensor:
        writer = self.writer
        drive = writer.drives.index_select(0, tokens)
        if self.context is not None:
            drive += self.context
        self.h = features = advance(drive, self.h, *writer.recurrent)[0]
        if writer.readout and self.hint is not None:
            features = writer.readout(features).add_(self.hint)
        return writer.logits(features)

    def select(self, rows: Tensor) -> None:
        self.h = self.h.index_select(0, rows)
        self.context, self.hint = (x if x is None else x.index_select(0, rows) for x in (self.context, self.hint))
