"""Make a model's samples use each token as often as its corpus does, in all and under each label.

A low temperature makes sentences more coherent, but also makes common words commoner and sentences shorter, and so
does refusing copies. A bias on each token undoes that and keeps the coherence. It is found by iterative scaling:
sample, compare the counts with the corpus's, and move each bias by the log of the ratio.
"""

import time
from collections.abc import Sequence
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

MOST_TEXTS = 100_000
STEPS = (0.7,) * 5 + (0.35,) * 3  # The last are short, so that the noise of their samples averages out.
MOST_SAMPLES = 5000  # in a round
# Counts added to both sides of a ratio, over all labels and within one, which keep rare tokens from swinging.
PRIOR, LABEL_PRIOR = 2.0, 0.3


def calibrate(parts: Parts, texts: Sequence[str], labels: np.ndarray, rng: torch.Generator, deadline: float) -> Parts:
    """Stop early at the deadline, or when new sentences run out."""
    numbers = {name: number for number, name in enumerate(parts.labels.names)}
    tokeniser, shape = parts.decoder.tokeniser, parts.labels.leanings.shape
    stride = len(texts) // MOST_TEXTS + 1
    texts, labels = texts[::stride], labels[::stride]
    # A rare word is spelled in pieces. Pushing for those would make nonsense words, or give a name away.
    most = token_counts(Sequences(tokeniser.encode(texts)), labels, shape)
    least = token_counts(Sequences(tokeniser.whole_words(texts)), labels, shape)
    bands = np.log2(least.sum(0) + 1).astype(int)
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
        their_labels = np.array([numbers.get(sentence.label or "", 0) for sentence in drawn])
        got = token_counts(Sequences(tokeniser.encode(drawn)), their_labels, shape)
        scale = got[:, [END]] / most[:, [END]].clip(1)  # Each sentence has one END.
        low, high, total = least * scale, most * scale, got.sum(0)
        wanted = total.clip(low.sum(0), high.sum(0))
        # One rare word's count says little, but words that are about as rare fall short by about as much.
        alike = (np.bincount(bands, wanted) + 1) / (np.bincount(bands, total) + 1)
        ratios = (wanted + PRIOR * alike[bands]) / (total + PRIOR)
        if numbers:
            ratios = ratios * ((got * ratios).clip(low, high) + LABEL_PRIOR) / (got * ratios + LABEL_PRIOR)
        leanings = parts.labels.leanings + step * parts.temperature * torch.from_numpy(np.log(ratios)).float()
        parts = replace(parts, labels=replace(parts.labels, leanings=leanings))
    return parts
