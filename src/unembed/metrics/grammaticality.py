"""The accuracy and uniqueness of samples under a context-free grammar."""

from collections.abc import Sequence
from dataclasses import dataclass

from unembed.metrics.diversity import share_distinct
from unembed.metrics.tokens import tokenize
from unembed.text.grammar import Grammar

MAX_WORDS = 150  # Parsing takes cubic time in a sentence's length.


@dataclass(frozen=True)
class Grammaticality:
    """The share of samples that parse, and the share of those that are distinct."""

    accuracy: float
    uniqueness: float


def grammaticality(samples: Sequence[str], grammar: Grammar, *, tokenized: bool = False) -> Grammaticality:
    """Parse each sample as split on white space and, unless `tokenized`, as NLTK splits it; either will do.

    A sample of more than 150 words counts as not parsing.
    """
    texts = list(set(samples))
    valid = set()
    for text, tokens in zip(texts, tokenize(texts, tokenized=tokenized), strict=True):
        if any(len(words) <= MAX_WORDS and grammar.parses(words) for words in {(*text.split(),), (*tokens,)}):
            valid.add(text)
    parsed = [sample for sample in samples if sample in valid]
    return Grammaticality(len(parsed) / max(len(samples), 1), share_distinct(parsed))
