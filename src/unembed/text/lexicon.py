"""The real words of a language, and how far a coined word stands from them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from itertools import chain

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extractOne

COMMON_WORDS = 60_000
SHORTEST_PART = 3  # Nearly every string of one or two letters is listed as a word.

_Index = dict[str, list[str]]


class Lexicon:
    """All `known` words, and the `common` ones, commonest first. Comparisons are sensitive to case."""

    def __init__(self, known: Collection[str], common: Sequence[str]) -> None:
        self.known = frozenset(known)
        self.common = common
        self._halves: dict[int, tuple[_Index, _Index]] = {}

    def is_new(self, word: str) -> bool:
        """Whether the word is unknown, and two or more Levenshtein edits from every common word."""
        if word in self.known:
            return False
        # One edit leaves one half of a common word intact, so only words with a matching half are compared.
        close: list[str] = []
        for length in range(len(word) - 1, len(word) + 2):
            heads, tails = self._by_half(length)
            cut = length // 2
            close += heads.get(word[:cut], ())
            close += tails.get(word[cut - length :], ())
        return extractOne(word, close, scorer=Levenshtein.distance, score_cutoff=1) is None

    def is_compound(self, word: str) -> bool:
        """Whether the word is two common words side by side, each of three letters or more."""
        common = self._common_set
        cuts = range(SHORTEST_PART, len(word) - SHORTEST_PART + 1)
        return any(word[:cut] in common and word[cut:] in common for cut in cuts)

    @cached_property
    def _common_set(self) -> frozenset[str]:
        return frozenset(self.common)

    @cached_property
    def _by_length(self) -> dict[int, list[str]]:
        groups = defaultdict(list)
        for word in self.common:
            groups[len(word)].append(word)
        return groups

    def _by_half(self, length: int) -> tuple[_Index, _Index]:
        """The common words of one length, by first half and by second half. Built on first use."""
        if length not in self._halves:
            heads, tails = defaultdict(list), defaultdict(list)
            cut = length // 2
            for word in self._by_length.get(length, ()):
                heads[word[:cut]].append(word)
                tails[word[cut:]].append(word)
            self._halves[length] = heads, tails
        return self._halves[length]


@cache
def of_language(code: str) -> Lexicon:
    """wordfreq's list for a language, in lower case, with its 60,000 commonest entries as the common words."""
    import wordfreq

    known = frozenset(chain.from_iterable(wordfreq.get_frequency_list(code, "best")))
    return Lexicon(known, wordfreq.top_n_list(code, COMMON_WORDS))


def english() -> Lexicon:
    return of_language("en")
