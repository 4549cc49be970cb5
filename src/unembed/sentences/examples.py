"""A corpus as training sees it: disguised, without repeats, and with its labels numbered."""

import random
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from unembed.errors import UnembedError
from unembed.text.corpus import Corpus
from unembed.text.secrets import disguise

FEWEST_SENTENCES = 50
MOST_LABELS = 1000


@dataclass(frozen=True)
class Examples:
    corpus: Corpus  # in its order, with repeats
    texts: list[str]
    labels: np.ndarray  # each text's label by number; all 0 without labels
    label_counts: dict[str, int]  # in the order of their numbers, repeats included; empty without labels
    before: np.ndarray  # the row of a text that comes directly before each, or -1
    places: np.ndarray  # where each text first stands in the corpus
    disguised: int  # how many distinct sentences had a secret swapped

    @classmethod
    def of(cls, corpus: Corpus, labelled: bool = True) -> "Examples":
        rng = random.Random(0)
        swaps = {text: safe for text in dict.fromkeys(corpus.sentences) if (safe := disguise(text, rng)) != text}
        sentences = [swaps.get(text, text) for text in corpus.sentences]
        names = corpus.labels if labelled and corpus.labels else [""] * len(sentences)
        counts = Counter(sorted(names))
        if len(counts) > min(MOST_LABELS, len(sentences) / 2 + 1):
            raise UnembedError(
                f"The corpus has {len(counts):,} labels for {len(sentences):,} sentences. "
                f"Use a column of categories, with at most {MOST_LABELS:,} and several sentences in each."
            )
        rows: dict[tuple[str, str], int] = {}
        places = np.array([rows.setdefault(pair, len(rows)) for pair in zip(sentences, names, strict=True)])
        if len(rows) < FEWEST_SENTENCES:
            raise UnembedError(
                f"The corpus has {len(rows)} distinct sentences, too few to learn from. "
                f"Give at least {FEWEST_SENTENCES}, and 2,000 or more for good text."
            )
        before, following = np.full(len(rows), -1), np.flatnonzero(corpus.follows)
        before[places[following]] = places[following - 1]
        numbers = {name: number for number, name in enumerate(counts)}
        return cls(
            corpus=replace(corpus, sentences=sentences),
            texts=[text for text, _ in rows],
            labels=np.array([numbers[name] for _, name in rows]),
            label_counts={} if "" in counts else dict(counts),
            before=before,
            places=np.unique(places, return_index=True)[1],
            disguised=len(swaps),
        )
