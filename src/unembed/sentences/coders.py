"""A network joined to its tokeniser: text to vectors, and vectors to text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from unembed.decoders.gru import GRUDecoder, Writer
from unembed.decoders.protocol import Decoding
from unembed.encoders.gru import Encoder
from unembed.errors import UnembedError, check_range
from unembed.layers.ragged import Sequences
from unembed.runtime.device import compute_dtype
from unembed.search.beam import beam_search
from unembed.search.constraints import Constraints, template
from unembed.search.leaning import Leaning
from unembed.search.sampling import sample
from unembed.text.tokenisers import UNKNOWN, Tokeniser

TOKENS_AT_ONCE = 8192
ROWS_AT_ONCE = 1024
MOST_TOKENS = 10_000


@dataclass(frozen=True)
class TextEncoder:
    tokeniser: Tokeniser
    network: Encoder

    @torch.no_grad()
    def encode(self, texts: Sequence[str], dtype: torch.dtype = torch.float32) -> Tensor:
        device = next(self.network.parameters()).device
        sequences = Sequences(self.tokeniser.encode(texts))
        vectors = torch.empty(len(texts), self.network.shape.width, dtype=dtype, device=device)
        order = np.argsort(sequences.lengths, kind="stable")
        batch_numbers = np.cumsum(sequences.lengths[order]) // TOKENS_AT_ONCE
        for indices in filter(len, np.split(order, np.flatnonzero(np.diff(batch_numbers)) + 1)):
            vectors[indices] = self.network(sequences.batch(indices, device), compute_dtype(device)).to(dtype)
        return vectors


class Cues(NamedTuple):
    """What a decoder is told of each sentence to write."""

    vectors: Tensor
    noise: Tensor | float  # the share of the vectors that is noise: one for all, or a column
    labels: np.ndarray
    leanings: Tensor | None = None  # (labels, vocabulary), added to the logits of each label's sentences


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
        check_range("--beam", self.beam, 1, ROWS_AT_ONCE)
        check_range("--min-length", self.min_words, 1, MOST_TOKENS)
        check_range("--max-length", self.max_words, max(self.min_words, len(self.prefix.split())), MOST_TOKENS)

    def fits(self, text: str) -> bool:
        return bool(text) and self.min_words <= text.count(" ") + 1 <= (self.max_words or MOST_TOKENS)


@dataclass(frozen=True)
class TextDecoder:
    tokeniser: Tokeniser
    network: GRUDecoder
    max_tokens: int

    def __post_init__(self) -> None:
        check_range("The model's max_tokens", self.max_tokens, 1, MOST_TOKENS)

    @property
    def device(self) -> torch.device:
        return self.network.output_bias.device

    @cached_property
    def _writer(self) -> Writer:
        return Writer(self.network, compute_dtype(self.device))

    def _constraints(self, search: Search) -> Constraints:
        (prefix,) = self.tokeniser.encode([search.prefix])
        if UNKNOWN in prefix:
            raise UnembedError(f"The prefix {search.prefix!r} has a word that this model lacks. Use commoner words.")
        if max(len(prefix), search.min_words) >= self.max_tokens:
            raise UnembedError("The prefix or --min-length is as long as this model's longest sentence. Shorten it.")
        # A subword model writes <unk> only where its corpus did. In a word vocabulary it is a gap.
        banned = [] if self.network.shape.dial else [UNKNOWN]
        return Constraints.of([template(self.max_tokens, prefix, search.min_words)], self.device, banned)

    def write(self, cues: Cues, search: Search, rng: torch.Generator) -> list[list[int]]:
        """Return the tokens of one sentence for each vector."""
        constraints, size = self._constraints(search), ROWS_AT_ONCE // (search.beam or 1)
        noise = torch.as_tensor(cues.noise, device=self.device).expand(len(cues.vectors), 1)
        columns = cues.vectors, noise, torch.as_tensor(cues.labels, device=self.device)
        written: list[list[int]] = []
        for first in range(0, len(noise), size):
            batch = [column[first : first + size] for column in columns]
            decoding: Decoding = self._writer.start(*batch)
            if cues.leanings is not None:
                decoding = Leaning(decoding, cues.leanings, batch[2])
            rules = constraints.repeat(len(batch[0]))
            if search.beam:
                written += (found[0].tokens for found in beam_search(decoding, rules, search.beam))
            else:
                written += sample(decoding, rules, rng, search.temperature, search.top_p)
        return written

    def decode(self, cues: Cues, search: Search, rng: torch.Generator) -> list[str]:
        return self.tokeniser.decode(self.write(cues, search, rng))
