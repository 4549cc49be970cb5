"""Find the text whose vector is a given one: propose, re-encode, keep the nearest, repair, and stop on a match."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, repeat

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from unembed.decoders.protocol import NO_LABEL
from unembed.runtime.device import seeded
from unembed.sentences import edits
from unembed.sentences.decoding import Cues, Search, TextDecoder
from unembed.sentences.drawing import Sentence, is_printable
from unembed.sentences.encoding import OutsideEncoder, SentenceEncoder
from unembed.sentences.suggestions import Suggester
from unembed.text.copies import identity, words_of

MATCH = 0.9995  # A text re-encodes this near to itself in any precision, and a wrong comma costs more.
CHECKED_AT_ONCE, QUESTS_AT_ONCE = 1024, 64
KEPT = 24  # guesses of each quest
BEAM = 16
WORDS_A_ROUND = 1000  # in the edits of one guess, so that a round takes as long for long texts as for short
SHIFT_STEP, SHIFT_KEPT = 0.7, 0.5
# Nearness alone rewards heaps of the right words. A guess's merit is its log-probability under the decoder, plus
# this many nats each time that its distance from the target falls by a factor of e.
NEARNESS = 30.0
REPEATING = 8.0  # nats off for each long word said again, which is how a decoder strains toward a vector
SHARES = 0.25, 0.2, 0.15, 0.4  # of the edits: grafted, trimmed, reordered and suggested


@dataclass(frozen=True)
class _Guess:
    text: str
    vector: Tensor  # of length 1
    cosine: float
    merit: float


@dataclass
class _Quest:
    """The search for one vector's text."""

    target: Tensor  # of length 1
    told: Tensor  # the target as the decoder takes it
    shift: Tensor | float = 0.0  # added to that, to cancel the decoder's errors so far
    answer: _Guess | None = None  # It gives way only to a guess that is both nearer and better.
    guesses: list[_Guess] = field(default_factory=list)  # best first
    tried: set[str] = field(default_factory=set)
    edited: set[str] = field(default_factory=set)

    def fresh(self, texts: Iterable[str]) -> Iterator[str]:
        for text in texts:
            if text and (key := identity(text)) not in self.tried and is_printable(text):
                self.tried.add(key)
                yield text

    def consider(self, found: Iterable[_Guess]) -> None:
        self.guesses = sorted([*self.guesses, *found], key=lambda guess: -guess.merit)[:KEPT]
        held = self.answer or self.guesses[0]
        self.answer = next((g for g in self.guesses if g.cosine > held.cosine and g.merit > held.merit), held)

    def to_edit(self) -> list[_Guess]:
        """The best guess, and the best other that has not had a turn, which leads out of dead ends."""
        chosen = [self.guesses[0], *islice((g for g in self.guesses[1:] if g.text not in self.edited), 1)]
        self.edited.update(guess.text for guess in chosen)
        return chosen


def _unmatched(quests: list[_Quest]) -> list[_Quest]:
    return [quest for quest in quests if quest.guesses[0].cosine < MATCH]


@dataclass(frozen=True)
class Inverter:
    encoder: SentenceEncoder
    decoder: TextDecoder

    @cached_property
    def _suggester(self) -> Suggester | None:
        """Our own encoders' vectors are no sums of words."""
        return Suggester(self.encoder, self.decoder) if isinstance(self.encoder, OutsideEncoder) else None

    @torch.no_grad()
    def improve(self, vectors: Tensor, firsts: list[str], effort: int) -> Iterator[Sentence]:
        """Yield each vector's text, from a first guess and up to `effort` rounds.

        Nothing is left to chance, so a greater effort only goes further along the same path.
        """
        for start in range(0, len(vectors), CHECKED_AT_ONCE):
            batch, texts = vectors[start : start + CHECKED_AT_ONCE], firsts[start : start + CHECKED_AT_ONCE]
            cosines = F.cosine_similarity(self.encoder.encode(texts), batch).clamp(-1, 1).tolist()
            results = [*map(_sentence, texts, cosines)]
            wrong = [row for row, cosine in enumerate(cosines) if cosine < MATCH and effort]
            for first in range(0, len(wrong), QUESTS_AT_ONCE):
                rows = wrong[first : first + QUESTS_AT_ONCE]
                for row, found in zip(rows, self._search(batch[rows], [texts[r] for r in rows], effort), strict=True):
                    if found.cosine >= cosines[row]:
                        results[row] = _sentence(found.text, found.cosine)
            yield from results

    def _search(self, vectors: Tensor, firsts: list[str], effort: int) -> list[_Guess]:
        quests = [*map(_Quest, F.normalize(vectors), self.encoder.standardise(vectors))]
        self._try(quests, [[*quest.fresh([text])] or [text] for quest, text in zip(quests, firsts, strict=True)])
        for turn in range(effort):
            if going := _unmatched(quests):
                self._try(going, self._proposals(going, shifted=turn > 0))
            if turn and (going := _unmatched(quests)):
                self._try(going, self._repairs(going))
        return self._capitalised(quests)

    def _capitalised(self, quests: list[_Quest]) -> list[_Guess]:
        """Give each answer a sentence's capitals, where the encoder is blind to them and the decoder prefers them."""
        answers = [quest.answer or quest.guesses[0] for quest in quests]
        texts, told = [edits.joined([answer.text], "A") for answer in answers], torch.stack([q.told for q in quests])
        cosines = F.cosine_similarity(self.encoder.encode(texts), torch.stack([answer.vector for answer in answers]))
        scores = self.decoder.log_probabilities(texts, told)
        return [
            replace(old, text=text) if cosine >= MATCH and _merit(text, old.cosine, score) > old.merit else old
            for old, text, cosine, score in zip(answers, texts, cosines.tolist(), scores, strict=True)
        ]

    def _try(self, quests: list[_Quest], candidates: list[list[str]]) -> None:
        """Encode each quest's candidates, and weigh the nearest."""
        vectors = F.normalize(self.encoder.encode([text for texts in candidates for text in texts]))
        nearest = []
        for quest, texts, own in zip(quests, candidates, vectors.split([*map(len, candidates)]), strict=True):
            cosines, places = (own @ quest.target).clamp(-1, 1).topk(min(KEPT, len(texts)))
            nearest.append([*zip([texts[at] for at in places.tolist()], own[places], cosines.tolist(), strict=True)])
        told = torch.cat([quest.told.expand(len(found), -1) for quest, found in zip(quests, nearest, strict=True)])
        scores = iter(self.decoder.log_probabilities([text for found in nearest for text, _, _ in found], told))
        for quest, found in zip(quests, nearest, strict=True):
            quest.consider([_Guess(*one, _merit(one[0], one[2], next(scores))) for one in found])

    def _proposals(self, quests: list[_Quest], shifted: bool) -> list[list[str]]:
        """Beams for the targets, each pushed away from its best guess."""
        told = torch.stack([quest.told for quest in quests])
        if shifted:
            reached = self.encoder.standardise(torch.stack([quest.guesses[0].vector for quest in quests]))
            for quest, residual in zip(quests, told - reached, strict=True):
                quest.shift = SHIFT_KEPT * quest.shift + SHIFT_STEP * residual
            told = F.normalize(torch.stack([q.told + q.shift for q in quests])) * told.norm(dim=1, keepdim=True)
        cues = Cues(told, 0.0, np.full(len(quests), NO_LABEL))
        beams = self.decoder.propose(cues, Search(beam=BEAM), seeded(0, self.decoder.device))
        return [[*q.fresh(self.decoder.tokeniser.decode(beam))] for q, beam in zip(quests, beams, strict=True)]

    def _repairs(self, quests: list[_Quest]) -> list[list[str]]:
        chosen = [(row, guess) for row, quest in enumerate(quests) for guess in quest.to_edit()]
        donors = [[edits.pieces(guess.text) for guess in quest.guesses] for quest in quests]
        suggested: Iterator[Iterator[list[str]]] = repeat(iter(()))
        if self._suggester:
            told = torch.stack([quests[row].told for row, _ in chosen])
            residuals = torch.stack([quests[row].target - guess.vector for row, guess in chosen])
            suggested = self._suggester.suggest([guess.text for _, guess in chosen], told, residuals)
        candidates: list[list[str]] = [[] for _ in quests]
        for (row, guess), suggestions in zip(chosen, suggested, strict=False):
            words = edits.pieces(guess.text)
            sources = edits.grafted(words, donors[row]), edits.trimmed(words), edits.reordered(words), suggestions
            for source, share in zip(sources, SHARES, strict=True):
                texts = quests[row].fresh(edits.joined(new, guess.text) for new in source)
                candidates[row] += islice(texts, math.ceil(share * WORDS_A_ROUND / (len(words) + 2)))
        return candidates


def _merit(text: str, cosine: float, log_probability: float) -> float:
    words = [word for word in words_of(text) if len(word) > 3]
    nearness = -NEARNESS * math.log(max(1 - cosine, 1e-5)) + 1e4 * (cosine >= MATCH)
    return log_probability + nearness - REPEATING * (len(words) - len(set(words)))


def _sentence(text: str, cosine: float) -> Sentence:
    sentence = Sentence(text)
    sentence.cosine = cosine
    return sentence
