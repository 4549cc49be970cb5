"""Where samples lie among real sentences, by the words that they use. No model is needed, so any language works."""

import random
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from unembed.extras import require
from unembed.text.copies import words_of

A_SIDE = 750  # sentences on the map
CLUSTERED = 5000  # a side
MOST_MODES = 20
DIMENSIONS = 40
FEWEST = 10


@dataclass(frozen=True)
class Mode:
    """A cluster of the real sentences."""

    example: str
    real_share: float
    sample_share: float


@dataclass(frozen=True)
class Landscape:
    modes: list[Mode]  # the most neglected first
    texts: tuple[list[str], list[str]]  # real, then generated
    points: tuple[np.ndarray, np.ndarray]


def _weights(texts: Sequence[str]) -> Any:
    """A sparse row of length 1 for each text: TF-IDF over its words and word pairs."""
    library = require("sklearn.feature_extraction.text", "pretrained")
    options = {"token_pattern": None, "ngram_range": (1, 2), "sublinear_tf": True, "dtype": np.float32}
    return library.TfidfVectorizer(tokenizer=lambda text: words_of(text) or [text], **options).fit_transform(texts)


def nearest(samples: Sequence[str], train: Sequence[str]) -> list[tuple[str, float]]:
    """Each sample's nearest training sentence, and their cosine."""
    weights = _weights([*samples, *train])
    own, others, found = weights[: len(samples)], weights[len(samples) :].T.tocsr(), []
    for first in range(0, len(samples), rows := 2**22 // len(train) + 1):
        cosines = (own[first : first + rows] @ others).toarray()
        found += [(train[at], min(float(row[at]), 1.0)) for row, at in zip(cosines, cosines.argmax(1), strict=True)]
    return found


def landscape(samples: Sequence[str], real: Sequence[str], seed: int) -> Landscape | None:
    """Cluster the real sentences, count the samples in each cluster, and lay both out with t-SNE."""
    if min(len(samples), len(real)) < FEWEST:
        return None
    real, samples = (random.Random(seed).sample(texts, min(len(texts), CLUSTERED)) for texts in (real, samples))
    weights, seed = _weights([*real, *samples]), seed % 2**32
    if weights.shape[1] < FEWEST:
        return None
    from sklearn import cluster, decomposition, manifold, preprocessing

    reduce = decomposition.TruncatedSVD(min(DIMENSIONS, weights.shape[1] - 1), random_state=seed)
    of_real, of_samples = np.split(preprocessing.normalize(reduce.fit_transform(weights)), [len(real)])
    with warnings.catch_warnings(action="ignore"):  # Repeated sentences can leave a cluster empty.
        means = cluster.KMeans(min(MOST_MODES, len(real) // 5), random_state=seed).fit(of_real)
    placed, distances = means.predict(of_samples), means.transform(of_real)
    modes = [
        Mode(real[distances[:, mode].argmin()], float(np.mean(means.labels_ == mode)), float(np.mean(placed == mode)))
        for mode in np.unique(means.labels_)
    ]
    side = min(len(real), len(samples), A_SIDE)
    layout = manifold.TSNE(perplexity=min(30, side / 2), max_iter=400, random_state=seed)
    points = layout.fit_transform(np.concatenate([of_real[:side], of_samples[:side]]))
    modes.sort(key=lambda mode: mode.sample_share / mode.real_share)
    return Landscape(modes, (real[:side], samples[:side]), (points[:side], points[side:]))
