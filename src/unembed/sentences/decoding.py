"""A sentence model's decoder: a network joined to its tokeniser and the search."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from unembed.decoders.gru import GRUDecoder, Writer
from unembed.decoders.language_model import AdaptedDecoder, AdaptedWriter
from unembed.decoders.protocol import Decoding
from unembed.errors import UnembedError, check_range
from unembed.layers.ragged import Sequences
from unembed.runtime.device import compute_dtype
from unembed.runtime.hub import Base
from unembed.search.beam import beam_search
from unembed.search.constraints import Constraints, template
from unembed.search.sampling import sample
from unembed.search.scoring import token_scores
from unembed.text.tokenisers import Tokeniser

MOST_TOKENS = 10_000
WIDEST_BEAM = 1024
WARM = 0.5  # From this temperature up, many rows at once are sampled with coarse products.


class Cues(NamedTuple):
    """What a decoder is told of each sentence to write."""

    vectors: Tensor
    noise: Tensor | float  # the share of the vectors that is noise: one for all, or a column
    labels: np.ndarray
    steer: Callable[[Decoding, slice], Decoding] | None = None  # changes the logits of these rows


@dataclass(frozen=True)
class Search:
    """How to choose tokens: by beam search if `beam` is set, or else by sampling."""

    temperature: float = 0.0
    top_p: float = 1.0
    beam: int | None = None
    prefix: str = ""
    min_words: int = 1
    max_words: int | None = None

    def __post_init__(self) -> None:
        check_range("--temperature", self.temperature, 0, 10)
        check_range("--top-p", self.top_p, 0.001, 1)
        check_range("--beam", self.beam, 1, WIDEST_BEAM)
        check_range("--min-length", self.min_words, 1, MOST_TOKENS)
        check_range("--max-length", self.max_words, max(self.min_words, len(self.prefix.split())), MOST_TOKENS)

    def fits(self, text: str) -> bool:
        return bool(text) and self.min_words <= text.count(" ") + 1 <= (self.max_words or MOST_TOKENS)


@dataclass(frozen=True)
class TextDecoder:
    tokeniser: Tokeniser
    network: GRUDecoder | AdaptedDecoder
    max_tokens: int
    base: Base | None = None  # the pretrained model that an adapted network is built on

    def __post_init__(self) -> None:
        check_range("The model's max_tokens", self.max_tokens, 1, MOST_TOKENS)

    @property
    def device(self) -> torch.device:
        return next(self.network.parameters()).device

    @cached_property
    def writer(self) -> Writer | AdaptedWriter:
        if isinstance(self.network, AdaptedDecoder):
            return AdaptedWriter(self.network, compute_dtype(self.device))
        return Writer(self.network, compute_dtype(self.device))

    @cached_property
    def _sampler(self) -> Writer | AdaptedWriter:
        if isinstance(self.network, AdaptedDecoder):
            return self.writer
        return Writer(self.network, compute_dtype(self.device), coarse=True)

    def _constraints(self, search: Search) -> Constraints:
        (prefix,) = self.tokeniser.encode([search.prefix])
        if set(prefix) & set(self.tokeniser.unwritten):
            raise UnembedError(f"The prefix {search.prefix!r} has a word that this model lacks. Use commoner words.")
        if max(len(prefix), search.min_words) >= self.max_tokens:
            raise UnembedError("The prefix or --min-length is as long as this model's longest sentence. Shorten it.")
        return Constraints.of(
            [template(self.max_tokens, prefix, search.min_words)], self.device, self.tokeniser.unwritten
        )

    def write(self, cues: Cues, search: Search, rng: torch.Generator) -> list[list[int]]:
        """Return the tokens of one sentence for each vector."""
        return [found[0] for found in self.propose(cues, search, rng)]

    def propose(self, cues: Cues, search: Search, rng: torch.Generator) -> list[list[list[int]]]:
        """Return the tokens of each vector's whole beam, best first, or of its one sample."""
        constraints, size = self._constraints(search), max(self.writer.rows_at_once // (search.beam or 1), 1)
        noise = torch.as_tensor(cues.noise, device=self.device).expand(len(cues.vectors), 1)
        columns = cues.vectors, noise, torch.as_tensor(cues.labels, device=self.device)
        writer = self._sampler if search.temperature >= WARM and not search.beam and len(noise) >= 256 else self.writer
        written: list[list[list[int]]] = []
        for first in range(0, len(noise), size):
            batch = [column[first : first + size] for column in columns]
            decoding: Decoding = writer.start(*batch)
            if cues.steer:
                decoding = cues.steer(decoding, slice(first, first + size))
            rules = constraints.repeat(len(batch[0]))
            if search.beam:
                written += ([one.tokens for one in beam] for beam in beam_search(decoding, rules, search.beam))
            else:
                written += ([tokens] for tokens in sample(decoding, rules, rng, search.temperature, search.top_p))
        return written

    def log_probabilities(self, texts: list[str], vectors: Tensor, noise: float = 0.0) -> list[float]:
        """Return how likely each text is to be written, given its vector at this setting of the dial."""
        sequences, size, scores = Sequences(self.tokeniser.encode(texts)), self.writer.rows_at_once, []
        for first in range(0, len(texts), size):
            rows = np.arange(first, min(first + size, len(texts)))
            scores += (
                token_scores(
                    self.writer.start(vectors[rows] * (1 - noise) ** 0.5, noise), sequences.batch(rows, self.device)
                )
                .sum(1)
                .tolist()
            )
        return scores

    def decode(self, cues: Cues, search: Search, rng: torch.Generator) -> list[str]:
        return self.tokeniser.decode(self.write(cues, search, rng))
