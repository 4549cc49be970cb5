"""Rewordings under an outside encoder: write many, re-encode them, and keep those that mean the same in other words."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from unembed.decoders.protocol import Decoding
from unembed.errors import UnembedError
from unembed.search.echoing import Echoing
from unembed.sentences import requests
from unembed.sentences.decoding import Cues
from unembed.sentences.drawing import Sentence, draw_pools
from unembed.sentences.encoding import OutsideEncoder
from unembed.sentences.requests import Wanted
from unembed.sentences.storage import Parts
from unembed.text import END
from unembed.text.copies import words_of

DRAWS_FOR_EACH = 4  # rewording that is kept
FEWEST_DRAWS = 512  # over all texts; a sixteenth of it for a language model
NOISE = 0.25, 0.7  # at distances 0 and 1
ECHO = 2.5, 0.5  # nats for a word of the text, and again for the word that follows there
REPEATING = 5.0  # nats against a word's second use
SPELLING = 4.0  # nats for going on with a word of the text that has several tokens
NEAR_ENOUGH = 0.98, 0.65  # the cosine past which a rewording gains nothing
NOVELTY = 0.0, 0.5  # the merit, in cosine, of having only new words
FLUENCY = 0.1  # the merit of a nat a token
LENGTH = 0.15  # the cost of being e times as long as the text, or as short
JUDGING_NOISE = 0.95  # Told the vector clearly, the decoder would excuse any heap of its words.
MARGIN, CLEAR = 2.0, 0.2  # the merit of being nearer to its own label than to any other, up to a clear lead
TEXTS_AT_ONCE = 64


@dataclass(frozen=True)
class Reworder:
    parts: Parts
    encoder: OutsideEncoder

    @cached_property
    def _by_token(self) -> tuple[Tensor, Tensor]:
        """Whether each token begins a word, and the cost of repeating it, which is less for short words."""
        spellings, device = self.parts.decoder.tokeniser.spellings, self.parts.decoder.device
        costs = torch.tensor([len(text.strip()) - 1 for text in spellings]).clamp(0, 3) * REPEATING / 3
        costs[END] = 0
        return torch.tensor([text[:1] == " " for text in spellings], device=device), costs.to(device)

    def reword(self, task: Wanted, rng: torch.Generator) -> Iterator[tuple[int, Sentence]]:
        """Yield n sentences for each row, best first."""
        pools, aims, centres = self._pools(task, rng), self.encoder.space.directions(task.vectors), None
        if task.groups is not None and task.groups.any():
            sums = aims.new_zeros(task.groups.max() + 1, aims.shape[1])
            centres = F.normalize(sums.index_add_(0, torch.as_tensor(task.groups, device=aims.device), aims))
        groups = np.arange(len(pools)) if task.groups is None else task.groups
        used = defaultdict[int, set[str]](set)
        for group, text in zip(groups.tolist(), task.texts, strict=True):
            used[group].update(words_of(text))
        for first in range(0, len(pools), TEXTS_AT_ONCE):
            some = pools[first : first + TEXTS_AT_ONCE]
            rows = np.repeat(np.arange(first, first + len(some)), [*map(len, some)])
            written: list[str] = [*itertools.chain.from_iterable(some)]
            vectors = F.normalize(self.encoder.encode(written))
            cosines = (vectors * aims[rows]).sum(1).cpu().numpy()
            merits = cosines.clip(max=task.at(NEAR_ENOUGH))
            merits += FLUENCY * self._fluency(written, task.vectors[rows])
            merits -= LENGTH * abs(
                np.log([len(text) / len(task.texts[row]) for text, row in zip(written, rows, strict=True)])
            )
            if centres is not None:
                merits += MARGIN * _margins(vectors @ centres.T, groups[rows]).clip(max=CLEAR)
            for row, pool in enumerate(some, first):
                for place in _varied(pool, merits[rows == row], used[groups[row]], task.n, task.at(NOVELTY)):
                    pool[place].cosine = float(cosines[rows == row][place])
                    yield row, pool[place]

    def _pools(self, task: Wanted, rng: torch.Generator) -> list[list[Sentence]]:
        """Draw several times n sentences for each row, which echo its text."""
        decoder, echo, (starts, repeating) = self.parts.decoder, task.at(ECHO), self._by_token
        rows = [torch.tensor([END, *tokens[: decoder.max_tokens]]) for tokens in decoder.tokeniser.encode(task.texts)]
        tokens = pad_sequence(rows, batch_first=True, padding_value=END).to(decoder.device)
        tables = tokens, echo * starts[tokens], (tokens != END) * (echo + SPELLING * ~starts[tokens])
        draws = max(DRAWS_FOR_EACH * task.n, FEWEST_DRAWS // (16 if decoder.base else 1) // len(rows))
        request = requests.around(self.parts, replace(task, n=draws), NOISE)

        def cues(rows: np.ndarray, refusals: np.ndarray) -> Cues:
            def steer(decoding: Decoding, some: slice) -> Decoding:
                own, anywhere, following = (table[rows[some]] for table in tables)
                return Echoing(decoding, own, anywhere, following, repeating)

            return request.cues(rows, refusals)._replace(steer=steer)

        pools = draw_pools(self.parts, replace(request, cues=cues), np.full(len(rows), task.n), rng)
        if (fewest := min(map(len, pools))) < task.n:
            raise UnembedError(f"Found only {fewest} of {task.n} rewordings of a text. Ask for fewer.")
        return pools

    def _fluency(self, texts: list[str], vectors: Tensor) -> np.ndarray:
        """The mean log-probability of a token."""
        lengths = [len(tokens) + 1 for tokens in self.parts.decoder.tokeniser.encode(texts)]
        return np.divide(self.parts.decoder.log_probabilities(texts, vectors, JUDGING_NOISE), lengths)


def _margins(cosines: Tensor, own: np.ndarray) -> np.ndarray:
    """How much each row's own column exceeds the best other."""
    columns = torch.as_tensor(own, device=cosines.device)[:, None]
    return (cosines.gather(1, columns)[:, 0] - cosines.scatter(1, columns, -1).amax(1)).cpu().numpy()


def _varied(pool: Sequence[str], merits: np.ndarray, used: set[str], n: int, novelty: float) -> Iterator[int]:
    """Pick by merit, and by the share of words that are not among those `used`, which each pick adds to."""
    bags = [set(words_of(sentence)) for sentence in pool]
    for _ in range(n):
        place = int(np.argmax(merits + novelty * np.array([len(bag - used) / (len(bag) + 1) for bag in bags])))
        merits[place] = -np.inf
        used |= bags[place]
        yield place
