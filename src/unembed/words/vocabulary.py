"""Which words of a vector file a model learns from, and which of them it builds on."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import torch

from unembed.encoders.table import WordTable
from unembed.encoders.vector_files import WordVectors
from unembed.errors import UnembedError, check_choice
from unembed.text.characters import Alphabet, fold, is_spelled
from unembed.text.offensive import is_offensive, may_offend

LONGEST_WORD = 24
FEWEST_WORDS = 50
# Among this many first words, a name is a word whose capitalised form ranks twice as high in the file, and it
# is kept as a meaning. Later, where names abound, ranking higher at all makes one, and it is dropped.
NAMES_WITHIN = 25_000
UNSAYABLE = re.compile(r"(.)\1\1|^[b-df-hj-np-tv-xz]+$")  # as in "sooo" and "mph"
BAD_COMPANY = 0.018  # the share of those first words that is too near to offensive ones to build on
STRAY_LETTERS = 0.0005  # The rarest letters, up to this share of all, are left out of the alphabet.


@dataclass(frozen=True)
class Vocabulary:
    table: WordTable  # commonest first; any of these can be a meaning
    ordinary: np.ndarray  # for each, whether the decoder learns it and new words are built on it
    alphabet: Alphabet  # of the ordinary words
    language: str | None  # the code of the wordfreq list that says which words are real
    others: list[str]  # without a language, the real words that are not in the table

    def first(self, count: int) -> "Vocabulary":
        """Keep only the commonest words in the table."""
        table = WordTable(self.table.words[:count], self.table.codes[:count], self.table.centre)
        others = [] if self.language else [*self.table.words[count:], *self.others]
        return Vocabulary(table, self.ordinary[:count], self.alphabet, self.language, others)


def choose_vocabulary(source: WordVectors, count: int, language: str | None) -> Vocabulary:
    """Take the commonest words made of letters: by wordfreq if a language is named, or else in file order."""
    lower: dict[str, int] = {}  # the row of each word's lower-case form
    first: dict[str, int] = {}  # the row of its commonest form
    for row, written in enumerate(source.words):
        word = fold(written)
        if len(word) <= LONGEST_WORD and is_spelled(word):
            first.setdefault(word, row)
            if not written[0].isupper():
                lower.setdefault(word, row)
    capitals_mark_names = len(lower) > len(first) / 4
    rows: dict[str, int] = {}
    plain = []
    for word in first if language is None else filter(first.__contains__, _word_list(language)):
        early = len(rows) < NAMES_WITHIN
        is_name = capitals_mark_names and (word not in lower or lower[word] > (1 + early) * first[word])
        row = lower.get(word, first[word])
        if (is_name and not early) or is_offensive(word) or not source.vectors[row].any():
            continue
        rows[word] = row
        if not (is_name or may_offend(word) or UNSAYABLE.search(word)):
            plain.append(word)
        if len(rows) == count:
            break
    letters = _usual_letters(plain)
    ordinary = set(filter(letters.issuperset, plain))
    if len(ordinary) < FEWEST_WORDS:
        raise UnembedError(
            f"Only {len(ordinary)} of the vectors are for ordinary words made of letters. "
            f"Give a file with at least {FEWEST_WORDS}."
        )
    table = WordTable.of(list(rows), source.vectors[list(rows.values())])
    offensive = source.vectors[[row for word, row in lower.items() if is_offensive(word)]]
    return Vocabulary(
        table=table,
        ordinary=np.array([word in ordinary for word in rows]) & ~_in_bad_company(table, offensive),
        alphabet=Alphabet("".join(sorted(letters))),
        language=language,
        others=[] if language else [word for word in first if word not in rows and not is_offensive(word)],
    )


def _in_bad_company(table: WordTable, offensive: np.ndarray) -> np.ndarray:
    """Mark the words nearest to offensive ones. In vectors learned from the web these include "teen" and "ebony"."""
    if len(offensive) < 20:
        return np.zeros(len(table.words), bool)
    nearness = table.cosines(table.adopt(torch.from_numpy(offensive[:400]))).topk(5, 0).values.mean(0).numpy()
    return nearness > np.quantile(nearness[:NAMES_WITHIN], 1 - BAD_COMPANY)


def _usual_letters(words: list[str]) -> set[str]:
    counts = Counter("".join(words))
    rarest_first = sorted(counts, key=counts.__getitem__)
    running = np.cumsum([counts[letter] for letter in rarest_first])
    return set(rarest_first[np.searchsorted(running, STRAY_LETTERS * counts.total()) :])


def _word_list(language: str) -> Iterable[str]:
    import wordfreq

    check_choice("language", language, sorted(wordfreq.available_languages()))
    return wordfreq.iter_wordlist(language)
