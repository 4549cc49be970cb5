"""The good rate of coined words: the share that are new, wordlike, on meaning and varied."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from statistics import fmean
from typing import Any

import numpy as np

from unembed.errors import UnembedError
from unembed.metrics.pretrained import load_encoder
from unembed.metrics.tabular import Table, word_table
from unembed.metrics.variety import Variety
from unembed.metrics.wordlikeness import english_wordlikeness
from unembed.text.characters import fold
from unembed.text.lexicon import english

JUDGE = "sentence-transformers/all-mpnet-base-v2"
CANDIDATES = 200
NEAREST = 10
PROMPTS = tuple((files("unembed.metrics") / "prompts.txt").read_text("utf-8").split())
"""The test list: 200 everyday prompts, model-written."""

Encoder = Callable[[list[str]], np.ndarray]


@dataclass(frozen=True)
class Verdict:
    """One word's results. `rank` is its prompt's place among the 200 candidates, from 1."""

    prompt: str
    word: str
    new: bool
    wordlike: bool
    on_meaning: bool
    varied: bool
    good: bool
    rank: int


@dataclass(frozen=True)
class WordReport:
    """The share of words that pass each test, and that pass all four."""

    novelty: float
    wordlikeness: float
    meaning: float
    variety: float
    good_rate: float
    settings: dict[str, Any]
    verdicts: list[Verdict]

    def table(self) -> Table:
        return word_table(self)

    def _repr_html_(self) -> str:
        return self.table().html()


def evaluate_words(coined: Mapping[str, Sequence[str]], *, judge: str | Encoder = JUDGE) -> WordReport:
    """Judge the words coined for each prompt, in order and in lower case.

    `judge` names a sentence encoder, or is a function from texts to vectors. It must have played no part
    in training, generating or ranking.
    """
    if any(isinstance(words, str) for words in coined.values()):
        raise UnembedError("A prompt maps to a single string; give each prompt a list of words.")
    coined = {prompt: [fold(word.strip()) for word in words] for prompt, words in coined.items() if words}
    if not coined:
        raise UnembedError("There are no words to evaluate; give at least one prompt with a word.")
    ranks = prompt_ranks(coined, load_encoder(judge) if isinstance(judge, str) else judge)
    lexicon, spelling = english(), english_wordlikeness()
    verdicts = []
    for prompt, words in coined.items():
        variety = Variety(prompt)
        for word, rank in zip(words, ranks[prompt], strict=True):
            tests = lexicon.is_new(word), spelling.is_wordlike(word), rank <= NEAREST, variety.admits(word)
            verdicts.append(Verdict(prompt, word, *tests, good=all(tests), rank=rank))
            variety.add(word)
    return WordReport(
        novelty=fmean(verdict.new for verdict in verdicts),
        wordlikeness=fmean(verdict.wordlike for verdict in verdicts),
        meaning=fmean(verdict.on_meaning for verdict in verdicts),
        variety=fmean(verdict.varied for verdict in verdicts),
        good_rate=fmean(verdict.good for verdict in verdicts),
        settings={
            "prompts": len(coined),
            "words": len(verdicts),
            "judge": judge if isinstance(judge, str) else "custom",
            "nearest": NEAREST,
            "candidates": CANDIDATES,
            "common_words": len(lexicon.common),
            "wordlike_threshold": round(spelling.threshold, 4),
        },
        verdicts=verdicts,
    )


def prompt_ranks(coined: Mapping[str, Sequence[str]], encode: Encoder) -> dict[str, list[int]]:
    """For each word, its prompt's place among 200 prompts by cosine similarity. Ties count against it."""
    given = {prompt.lower() for prompt in coined}
    filling = [prompt for prompt in PROMPTS if prompt not in given][: max(CANDIDATES - len(given), 0)]
    pool = sorted(given.union(filling))
    random.Random(0).shuffle(pool)  # Beyond 200, a prompt meets the 199 after it in this circle.
    places = {prompt: place for place, prompt in enumerate(pool)}
    prompt_vectors = _unit(encode(pool))
    word_vectors = _unit(encode([word for words in coined.values() for word in words]))
    ranks, start = {}, 0
    for prompt, words in coined.items():
        candidates = prompt_vectors[(places[prompt.lower()] + np.arange(CANDIDATES)) % len(pool)]
        similarity = word_vectors[start : start + len(words)] @ candidates.T  # (words, 200), own prompt first
        ranks[prompt] = (similarity >= similarity[:, :1]).sum(axis=1).tolist()
        start += len(words)
    return ranks


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
