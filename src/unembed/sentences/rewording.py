"""Rewordings under an outside encoder: write many, re-encode them, and keep those that mean the same in other words."""

import itertools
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
from unembed.sentences.drawing import Sentence, draw
from unembed.sentences.encoding import OutsideEncoder
from unembed.sentences.storage import Parts
from unembed.text import END
from unembed.text.copies import words_of

DRAWS_FOR_EACH = 4  # rewording that is kept
FEWEST_DRAWS = 256  # over all texts; an eighth of it for a language model
NOISE = 0.1, 0.6  # at distances 0 and 1
ECHO = 2.5, 0.5  # nats for a word of the text, and again for the word that follows there
SPELLING = 4.0  # nats for going on with a word of the text that has several tokens
TOPIC_WORDS, TOPIC = 24, 4.0  # the words that most mark a label, and the nats for a cosine of 1
NEAR_ENOUGH = 0.98, 0.65  # the cosine past which a rewording gains nothing
NOVELTY = 0.0, 0.4  # the merit, in cosine, of having only new words
FLUENCY = 0.05  # the merit of a nat a token
MARGIN, CLEAR = 2.0, 0.1  # the merit of being nearer to its own label than to any other, up to a clear lead
MIX = 0.3


def _at(distance: float, ends: tuple[float, float]) -> float:
    return ends[0] + distance * (ends[1] - ends[0])


@dataclass(frozen=True)
class Reworder:
    parts: Parts
    encoder: OutsideEncoder

    @cached_property
    def _starts(self) -> Tensor:
        """Which tokens begin a word."""
        return torch.tensor([text[:1] == " " for text in self.parts.decoder.tokeniser.spellings], device=self.device)

    @cached_property
    def _words(self) -> tuple[Tensor, Tensor]:
        """The tokens that are real words, and their directions."""
        spellings = self.parts.decoder.tokeniser.spellings
        tokens = [
            token for token, text in enumerate(spellings) if text[:1] == " " and text[1:].isalpha() and text.islower()
        ]
        vectors = F.normalize(self.encoder.encode([spellings[token] for token in tokens]))
        return torch.tensor(tokens, dtype=torch.long, device=self.device), F.normalize(vectors - vectors.mean(0))

    @property
    def device(self) -> torch.device:
        return self.parts.decoder.device

    def reword(
        self,
        texts: list[str],
        targets: Tensor,
        numbers: np.ndarray,
        groups: np.ndarray | None,
        n: int,
        distance: float,
        own: list[str],
        rng: torch.Generator,
    ) -> Iterator[tuple[int, Sentence]]:
        """Yield n sentences for each row, best first, that are near its target and echo its text.

        :param targets: standardised vectors.
        :param numbers: the model's own labels for them.
        :param groups: the user's labels by number, whose centres the rewordings must stay nearest to.
        """
        aims, centres = self.encoder.space.directions(targets), None
        if groups is not None and groups.any():
            centres = F.normalize(
                aims.new_zeros(groups.max() + 1, aims.shape[1]).index_add_(
                    0, torch.as_tensor(groups, device=self.device), aims
                )
            )
            targets = self.encoder.standardise(torch.lerp(aims, centres[groups], MIX))
        echoes = self._echoes(texts, distance, centres, groups)
        fewest = FEWEST_DRAWS // (8 if self.parts.decoder.base else 1)
        request = requests.around(
            self.parts, targets, numbers, max(DRAWS_FOR_EACH * n, fewest // len(texts)), _at(distance, NOISE), own
        )

        def cues(rows: np.ndarray, refusals: np.ndarray) -> Cues:
            def steer(decoding: Decoding, some: slice) -> Decoding:
                return Echoing(decoding, *(table[rows[some]] for table in echoes))

            return request.cues(rows, refusals)._replace(steer=steer)

        pools: list[list[Sentence]] = [[] for _ in texts]
        try:
            for row, sentence in draw(self.parts, replace(request, cues=cues), rng):
                pools[row].append(sentence)
        except UnembedError as error:
            if (fewest := min(map(len, pools))) < n:
                raise UnembedError(f"Found only {fewest} of {n} new rewordings of a text. Ask for fewer.") from error
        for first in range(0, len(texts), 64):
            rows = np.concatenate([[row] * len(pool) for row, pool in enumerate(pools[first : first + 64], first)])
            written: list[str] = [*itertools.chain.from_iterable(pools[first : first + 64])]
            vectors = F.normalize(self.encoder.encode(written))
            cosines = (vectors * aims[rows]).sum(1).cpu().numpy()
            lengths = [len(tokens) + 1 for tokens in self.parts.decoder.tokeniser.encode(written)]
            fluency = np.divide(self.parts.decoder.log_probabilities(written, targets[rows]), lengths)
            merits = cosines.clip(max=_at(distance, NEAR_ENOUGH)) + FLUENCY * fluency
            if centres is not None and groups is not None:
                merits += MARGIN * _margins(vectors @ centres.T, groups[rows]).clip(max=CLEAR)
            for row in np.unique(rows).tolist():
                for place in _varied(texts[row], pools[row], merits[rows == row], n, _at(distance, NOVELTY)):
                    pools[row][place].cosine = float(cosines[rows == row][place])
                    yield row, pools[row][place]

    def _echoes(
        self, texts: list[str], distance: float, centres: Tensor | None, groups: np.ndarray | None
    ) -> list[Tensor]:
        """The tables of `Echoing`, a row for each text: its own tokens, then the words that mark its label."""
        decoder, echo = self.parts.decoder, _at(distance, ECHO)
        rows = [torch.tensor([END, *tokens[: decoder.max_tokens]]) for tokens in decoder.tokeniser.encode(texts)]
        tokens = pad_sequence(rows, batch_first=True, padding_value=END).to(self.device)
        starts = self._starts[tokens]
        tables = [tokens, echo * starts, (tokens != END) * (echo + SPELLING * ~starts)]
        if centres is None:
            return tables
        words, directions = self._words
        cosines, places = (F.normalize(centres - centres.mean(0)) @ directions.T).topk(min(TOPIC_WORDS, len(words)))
        added = words[places], TOPIC * cosines, torch.zeros_like(cosines)
        return [torch.cat([table, more[groups]], 1) for table, more in zip(tables, added, strict=True)]


def _margins(cosines: Tensor, own: np.ndarray) -> np.ndarray:
    """How much each row's own column exceeds the best other."""
    columns = torch.as_tensor(own, device=cosines.device)[:, None]
    return (cosines.gather(1, columns)[:, 0] - cosines.scatter(1, columns, -1).amax(1)).cpu().numpy()


def _varied(text: str, pool: Sequence[str], merits: np.ndarray, n: int, novelty: float) -> Iterator[int]:
    """Pick by merit, and by the share of words that neither the text nor an earlier pick has."""
    used, bags = set(words_of(text)), [set(words_of(sentence)) for sentence in pool]
    for _ in range(n):
        place = int(np.argmax(merits + novelty * np.array([len(bag - used) / (len(bag) + 1) for bag in bags])))
        merits[place] = -np.inf
        used |= bags[place]
        yield place
