"""The character decoder, taking and giving words."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from unembed.decoders.gru import GRUDecoder, Writer
from unembed.layers.ragged import Sequences
from unembed.runtime.device import compute_dtype
from unembed.search.beam import beam_search
from unembed.search.constraints import Constraints
from unembed.search.scoring import token_scores
from unembed.text.characters import Alphabet

CPU = torch.device("cpu")  # A request is too small to repay a trip to a GPU.
ROWS_AT_ONCE = 8192


class Speller:
    def __init__(self, decoder: GRUDecoder, alphabet: Alphabet) -> None:
        self.writer, self.alphabet = Writer(decoder, compute_dtype(CPU)), alphabet

    def search(self, templates: Sequence[Sequence[int]], vectors: Tensor, width: int) -> list[list[str]]:
        """Return each template's beam, likeliest first. `vectors` is one for all templates, or one for each."""
        vectors, rows = vectors.expand(len(templates), -1), max(ROWS_AT_ONCE // width, 1)
        return [
            [self.alphabet.decode(hypothesis.tokens) for hypothesis in beam]
            for first in range(0, len(templates), rows)
            for beam in beam_search(
                self.writer.start(vectors[first : first + rows]),
                Constraints.of(templates[first : first + rows], CPU),
                width,
            )
        ]

    def scores(self, words: Sequence[str], vectors: Tensor) -> tuple[np.ndarray, np.ndarray]:
        """Return each letter's and END's log-probability, (words, steps): given the vector, and given none."""
        count = len(words)
        given = torch.cat([vectors.expand(count, -1), torch.zeros(count, vectors.shape[-1])])
        noise = (torch.arange(2 * count) >= count).float()[:, None]
        batch = Sequences(map(self.alphabet.encode, words)).batch(np.arange(2 * count) % count, CPU)
        scores = token_scores(self.writer.start(given, noise), batch).numpy()
        return scores[:count], scores[count:]
