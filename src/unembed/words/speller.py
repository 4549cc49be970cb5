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

    def search(self, templates: Sequence[Sequence[int]], vector: Tensor, width: int) -> list[list[str]]:
        """Return each template's beam, likeliest first."""
        size = max(ROWS_AT_ONCE // width, 1)
        beams = []
        for first in range(0, len(templates), size):
            batch = templates[first : first + size]
            beams += beam_search(self.writer.start(vector.expand(len(batch), -1)), Constraints.of(batch, CPU), width)
        return [[self.alphabet.decode(hypothesis.tokens) for hypothesis in beam] for beam in beams]

    def scores(self, words: Sequence[str], vector: Tensor) -> tuple[np.ndarray, np.ndarray]:
        """Return each letter's and END's log-probability, (words, steps): given the vector, and given none."""
        count = len(words)
        given = torch.cat([vector.expand(count, -1), torch.zeros(count, vector.shape[-1])])
        noise = (torch.arange(2 * count) >= count).float()[:, None]
        batch = Sequences(map(self.alphabet.encode, words)).batch(np.arange(2 * count) % count, CPU)
        scores = token_scores(self.writer.start(given, noise), batch).numpy()
        return scores[:count], scores[count:]
