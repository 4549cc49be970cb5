"""Make a model's samples use each token as often as its corpus does, in all and under each label.

A low temperature makes sentences more coherent, but also makes common words commoner and sentences shorter, and so
does refusing copies. A bias on each token undoes that and keeps the coherence. It is found by iterative scaling:
sample, compare the counts with the corpus's, and move each bias by the log of the ratio.
"""

import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch

from unembed.errors import UnembedError
from unembed.layers.ragged import Sequences
from unembed.sentences import requests
from unembed.sentences.decoding import Search
from unembed.sentences.drawing import draw
from unembed.sentences.labels import token_counts
from unembed.sentences.storage import Parts
from unembed.text import END

_WORD = re.compile(r" ?[^\W\u3040-\u9fff]+")
MOST_TEXTS = 100_000
STEPS = (0.7,) * 5 + (0.35,) * 3  # The last are short, so that the noise of their samples averages out.
MOST_SAMPLES = 5000  # in a round
# Counts added to both sides of a ratio, over all labels and within one, which keep rare tokens from swinging.
PRIOR, LABEL_PRIOR = 2.0, 0.3


def _without_one_offs(texts: Sequence[str]) -> Iterator[str]:
    counts = Counter(word.strip().lower() for text in texts for word in _WORD.findall(text))
    return (_WORD.sub(lambda word: word[0] * (counts[word[0].strip().lower()] > 1), text).strip() for text in texts)


def calibrate(parts: Parts, texts: Sequence[str], labels: np.ndarray, rng: torch.Generator, deadline: float) -> Parts:
    """Stop early at the deadline, or when new sentences run out."""
    numbers = {name: number for number, name in enumerate(parts.labels.names)}

    def counts(texts: Iterable[str], labels: np.ndarray) -> np.ndarray:
        return token_counts(Sequences(parts.decoder.tokeniser.encode(texts)), labels, parts.labels.leanings.shape)

    # A word that stands once is spelled in pieces. Pushing for those would make nonsense, or give a name away.
    stride = len(texts) // MOST_TEXTS + 1
    texts, labels = texts[::stride], labels[::stride]
    most, least = counts(texts, labels), counts(_without_one_offs(texts), labels)
    size, search = min(len(texts), MOST_SAMPLES), Search(parts.temperature)
    for step in STEPS:
        drawn = []
        try:
            for _, sentence in draw(parts, requests.generated(parts, size, None, None, search, False, rng), rng):
                if time.monotonic() > deadline:
                    return parts
                drawn.append(sentence)
        except UnembedError:
            return parts
        got = counts(drawn, np.array([numbers.get(sentence.label or "", 0) for sentence in drawn]))
        scale = got[:, [END]] / most[:, [END]].clip(1)  # Each sentence has one END.
        low, high, total = least * scale, most * scale, got.sum(0)
        ratios = (total.clip(low.sum(0), high.sum(0)) + PRIOR) / (total + PRIOR)
        if numbers:
            ratios = ratios * ((got * ratios).clip(low, high) + LABEL_PRIOR) / (got * ratios + LABEL_PRIOR)
        leanings = parts.labels.leanings + step * parts.temperature * torch.from_numpy(np.log(ratios)).float()
        parts = replace(parts, labels=replace(parts.labels, leanings=leanings))
    return parts
