"""What a user wants a word to mean, as vectors."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from numpy.typing import ArrayLike
from rapidfuzz.distance import OSA
from rapidfuzz.process import extract
from torch import Tensor

from unembed.encoders.given import as_vectors
from unembed.encoders.table import WordTable, unit_variance
from unembed.errors import UnembedError, check_range
from unembed.text.characters import fold, is_spelled
from unembed.text.english import opposites, stems
from unembed.text.offensive import is_offensive

MOST_WORDS = 50
FUNCTION_WORDS = 100  # In a phrase, this many commonest words of a large table are passed over.
AVOIDANCE = 0.7  # the share of the meaning's part along an avoided word that is taken out

Prompt = str | Sequence[str] | Mapping[str, float] | ArrayLike


@dataclass(frozen=True)
class Meaning:
    text: str  # its words; empty for a raw vector
    vector: Tensor  # (width,)
    parts: Tensor  # (words, width)
    weights: Tensor  # (words,), at most 1
    shunned: Tensor  # (words, width): avoided words and opposites, whose neighbours are not built on
    avoided: list[str]  # letters that no result may hold


def understand(prompt: Prompt, avoid: str | Sequence[str], table: WordTable) -> Meaning:
    """Read words, each with an optional weight as in "sea:2", or a vector from the table's original file."""
    weighted = _weighted_words(prompt)
    if weighted is None:
        raw = as_vectors(prompt, table.width)  # type: ignore[arg-type]
        if len(raw) != 1:
            raise UnembedError("A meaning is a single vector. Give only one.")
        words, parts, weights = [], table.adopt(raw), torch.ones(1)
    else:
        check_range("The number of words in the meaning", len(weighted), 1, MOST_WORDS)
        rows = {_row(word, table): weight for word, weight in weighted.items()}
        common = min(FUNCTION_WORDS, len(table.words) // 500)
        rows = {row: w for row, w in rows.items() if row >= common or w != 1} or rows
        words, parts, weights = (
            [table.words[row] for row in rows],
            table.vectors(list(rows)),
            torch.tensor([*rows.values()]),
        )
    vector = weights @ parts
    avoided = [word for text in ([avoid] if isinstance(avoid, str) else avoid) for word in _words(text)]
    check_range("The number of words to avoid", len(avoided), 0, MOST_WORDS)
    avoided_rows = [_row(word, table) for word in avoided]
    for direction in F.normalize(table.vectors(avoided_rows)):
        vector = vector - AVOIDANCE * (vector @ direction).clamp_min(0) * direction
    contrary = [
        table.rows[other] for word in words for other in opposites(word) if other in table.rows and other not in words
    ]
    shunned = table.vectors(avoided_rows + contrary)
    return Meaning(" ".join(words), unit_variance(vector), parts, weights / weights.max(), shunned, avoided)


def _words(text: str) -> list[str]:
    return ["".join(run) for spelled, run in itertools.groupby(fold(text), is_spelled) if spelled]


def _weighted_words(prompt: Prompt) -> dict[str, float] | None:
    """Return None for what is not made of words."""
    terms: list[tuple[str, str | float]]
    if isinstance(prompt, Mapping):
        terms = list(prompt.items())
    elif isinstance(prompt, str):
        terms = [(text, weight or 1) for text, _, weight in (term.partition(":") for term in prompt.split())]
    elif isinstance(prompt, Sequence) and all(isinstance(item, str) for item in prompt):
        return _weighted_words(" ".join(map(str, prompt)))
    else:
        return None
    weighted: dict[str, float] = {}
    for text, weight in terms:
        try:
            number = float(weight)
        except ValueError:
            raise UnembedError(f"The weight of {text!r} is {weight!r}. Write a number, as in {text}:2.") from None
        check_range(f"The weight of {text!r}", number, 0.01, 100)
        weighted |= dict.fromkeys(_words(text), number)
    if not weighted:
        raise UnembedError("The meaning has no words. Give one or more, such as: musical.")
    return weighted


def _row(word: str, table: WordTable) -> int:
    for form in (word, *stems(word)):
        if form in table.rows:
            return table.rows[form]
    if is_offensive(word):
        raise UnembedError(f"{word!r} is left out of this model as possibly offensive. Use another word.")
    close = extract(word[:50], table.words, scorer=OSA.distance, score_cutoff=max(len(word[:12]) // 3, 1), limit=3)
    remedy = f"Did you mean {' or '.join(match[0] for match in close)}?" if close else "Try a commoner word for it."
    raise UnembedError(f"This model does not know the word {word[:50]!r}. {remedy}")
