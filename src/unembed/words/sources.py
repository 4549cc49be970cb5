"""The real words near a meaning, which new words are built on."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import compress

import numpy as np
import torch

from unembed.text.english import stems
from unembed.text.offensive import DELICATE, may_offend
from unembed.words.meaning import Meaning
from unembed.words.vocabulary import Vocabulary


@dataclass(frozen=True)
class Source:
    word: str
    row: int  # in the table, where commoner words come first
    closeness: float  # a cosine with the meaning
    rank: int  # among the sources, from 0
    part: int  # the word of the meaning that it is nearest to


def _span(alphabetical: list[str], letters: str) -> tuple[int, int]:
    """Return the bounds of the words that begin with these letters."""
    return bisect_left(alphabetical, letters), bisect_left(alphabetical, letters + "\U0010ffff")


class Dictionary:
    """A vocabulary with its words in alphabetical order, so that those with one beginning are one slice."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary, self.table = vocabulary, vocabulary.table
        words = self.table.words
        self.order = np.array(sorted(range(len(words)), key=words.__getitem__))
        self.alphabetical = [words[row] for row in self.order.tolist()]
        self.familiarity = 1 / (self.order + 500)  # by Zipf's law, flattened at the top
        self.total_familiarity = np.concatenate([[0], self.familiarity.cumsum()])
        self.ordinary_words = list(compress(words, vocabulary.ordinary.tolist()))
        self._mirrored = sorted(word[::-1] for word in self.ordinary_words)

    def count_beginning(self, letters: str) -> int:
        first, end = _span(self.alphabetical, letters)
        return end - first

    def count_ending(self, letters: str) -> int:
        """Return how many ordinary words end in these letters."""
        first, end = _span(self._mirrored, letters[::-1])
        return end - first


class Neighbourhood:
    """How close each word of a dictionary is to one meaning."""

    def __init__(self, dictionary: Dictionary, meaning: Meaning) -> None:
        self.dictionary, self.meaning = dictionary, meaning
        count = len(meaning.parts)
        cosines = dictionary.table.cosines(torch.cat([meaning.vector[None], meaning.parts, meaning.shunned])).numpy()
        whole, self.by_part, shunned = cosines[0], cosines[1 : 1 + count], cosines[1 + count :]
        # A word near one part of a phrase is as useful as a word fairly near all of them.
        near_one = ((self.by_part + whole) / 2 * meaning.weights.numpy()[:, None] ** 0.25).max(0)
        self.closeness = whole if count == 1 else near_one
        self.usable = dictionary.vocabulary.ordinary & (shunned.max(0, initial=-1) < self.by_part.max(0))
        for word in meaning.text.split():  # The user's own words serve even if they are names or keep bad company.
            writable = dictionary.vocabulary.alphabet.ids.keys() >= set(word)
            self.usable[dictionary.table.rows[word]] = writable and not may_offend(word)
        self.usable[[dictionary.table.rows[word] for word in dictionary.table.rows.keys() & DELICATE]] = False
        weighted = self.closeness[dictionary.order] * dictionary.familiarity
        self._total_closeness = np.concatenate([[0], weighted.cumsum()])

    def evokes(self, letters: str) -> float:
        """Return the mean closeness of the words that these first letters bring to a reader's mind."""
        first, end = _span(self.dictionary.alphabetical, letters)
        totals, weights = self._total_closeness, self.dictionary.total_familiarity
        return float((totals[end] - totals[first]) / (weights[end] - weights[first])) if end > first else 0.0

    def sources(self, count: int) -> list[Source]:
        """Return the nearest ordinary words, each in its uninflected form."""
        table, closeness = self.dictionary.table, self.closeness
        scores = torch.from_numpy(np.where(self.usable, closeness, -np.inf))
        found: dict[str, Source] = {}
        for row in scores.topk(min(3 * count, int(self.usable.sum()))).indices.tolist():
            forms = (table.rows[stem] for stem in stems(table.words[row]) if stem in table.rows)
            base = next((form for form in forms if closeness[form] > 0.6 * closeness[row]), row)
            word = table.words[base]
            if word not in found and self.usable[base] and not any(bad in word for bad in self.meaning.avoided):
                found[word] = Source(
                    word, base, float(closeness[base]), len(found), int(self.by_part[:, base].argmax())
                )
                if len(found) == count:
                    break
        return list(found.values())
