"""How much a string looks like a real word, by a character 4-gram model."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from unembed.text.lexicon import english

ORDER = 4
PERCENTILE = 10
HELD_OUT_EVERY = 10
_EDGE = "\n"


class Wordlikeness:
    """A character 4-gram model with interpolated Witten-Bell smoothing.

    It is fitted to nine words in ten. `threshold` is the 10th percentile of the scores of the others.
    """

    def __init__(self, words: Sequence[str]) -> None:
        longest = Counter(gram for i, word in enumerate(words) if i % HELD_OUT_EVERY for gram in _grams(word))
        self._counts: Counter[str] = Counter()
        for gram, count in longest.items():
            for start in range(ORDER):
                self._counts[gram[start:]] += count
        self._totals: Counter[str] = Counter()  # By context: how often it occurs,
        self._kinds: Counter[str] = Counter()  # and how many different characters follow it.
        for gram, count in self._counts.items():
            self._totals[gram[:-1]] += count
            self._kinds[gram[:-1]] += 1
        unseen = sorted(map(self.score, words[::HELD_OUT_EVERY]))
        self.threshold = unseen[len(unseen) * PERCENTILE // 100]

    def score(self, word: str) -> float:
        """Mean log-probability, in nats, of the word's characters and its end."""
        return sum(math.log(self._probability(gram)) for gram in _grams(word)) / (len(word) + 1)

    def is_wordlike(self, word: str) -> bool:
        """Whether the word scores above the threshold."""
        return self.score(word) > self.threshold

    def _probability(self, gram: str) -> float:
        probability = 1 / (self._kinds[""] + 1)  # One share is kept for all unseen characters.
        for start in reversed(range(ORDER)):
            context = gram[start:-1]
            if kinds := self._kinds[context]:
                probability = (self._counts[gram[start:]] + kinds * probability) / (self._totals[context] + kinds)
        return probability


def _grams(word: str) -> Iterator[str]:
    padded = _EDGE * (ORDER - 1) + word + _EDGE
    return (padded[i : i + ORDER] for i in range(len(word) + 1))


@cache
def english_wordlikeness() -> Wordlikeness:
    """The model of the common English words that are spelt with a to z alone."""
    return Wordlikeness([word for word in english().common if word.isascii() and word.isalpha()])
