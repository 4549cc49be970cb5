"""BLEU against a whole set of references, equal to NLTK's with smoothing method 1."""

from dataclasses import dataclass

import numpy as np

from unembed.errors import UnembedError
from unembed.metrics.ngrams import Sentences, ngrams

ORDERS = (2, 3, 4, 5)
EPSILON = 0.1  # Stands in for a count of no matches: method 1 of Chen and Cherry (2014).


@dataclass(frozen=True)
class Bleu:
    """By order: the mean of the sentences' scores, and the score of their pooled counts."""

    sentence: dict[int, float]
    corpus: dict[int, float]


def bleu(samples: Sentences, references: Sentences) -> Bleu:
    """BLEU-2 to BLEU-5 of tokenised samples, each against all the references."""
    if not samples or not references:
        raise UnembedError("BLEU has nothing to compare; give at least one sample and one reference.")
    return _bleu([*samples, *references], scored=len(samples), first_reference=len(samples))


def self_bleu(samples: Sentences) -> dict[int, float]:
    """The mean BLEU of each tokenised sample against all the others. Lower is more diverse."""
    return leave_one_out_bleu(samples, len(samples)).sentence


def leave_one_out_bleu(sentences: Sentences, scored: int) -> Bleu:
    """BLEU of the first `scored` sentences, each against all the sentences but itself."""
    if len(sentences) < 2:
        raise UnembedError("One sentence has no others to be compared with; give at least two.")
    return _bleu(sentences, scored, first_reference=0)


def _bleu(sentences: Sentences, scored: int, first_reference: int) -> Bleu:
    """Score `sentences[:scored]` against `sentences[first_reference:]`, and none against itself."""
    lengths = np.fromiter(map(len, sentences), np.int64)
    counts = [_matches(*order, scored, first_reference) for order in ngrams(sentences, ORDERS[-1])]
    matches = np.stack(counts)  # (order, scored)
    closest = _closest(lengths[:scored], lengths[first_reference:], among_them=first_reference == 0)
    lengths = lengths[:scored]
    totals = np.maximum(lengths - np.arange(ORDERS[-1])[:, None], 1)
    statistics = matches, totals, lengths, closest
    return Bleu(_mean_score(*statistics), _mean_score(*(x.sum(axis=-1, keepdims=True) for x in statistics)))


def _matches(grams: np.ndarray, owners: np.ndarray, scored: int, first_reference: int) -> np.ndarray:
    """Each scored sentence's n-gram counts, clipped to the most that any other reference holds, summed."""
    width = owners.max(initial=0) + 1
    pairs, counts = np.unique(grams * width + owners, return_counts=True)
    grams, owners = np.divmod(pairs, width)
    offered = np.where(owners >= first_reference, counts, 0)
    most, second = np.zeros((2, len(pairs)), np.int64)
    np.maximum.at(most, grams, offered)
    leads = offered == most[grams]
    np.maximum.at(second, grams, np.where(leads, 0, offered))
    # A reference that alone holds the most of an n-gram is limited by the runner-up.
    leads_alone = leads & (np.bincount(grams, leads)[grams] == 1)
    limits = np.where(leads_alone, second[grams], most[grams])
    return np.bincount(owners, np.minimum(counts, limits), minlength=scored)[:scored]


def _closest(lengths: np.ndarray, reference_lengths: np.ndarray, *, among_them: bool) -> np.ndarray:
    """The closest reference length to each length, the shorter of two; a sentence's own does not count."""
    ladder = np.concatenate([[-np.inf], np.sort(reference_lengths), [np.inf]])
    place = np.searchsorted(ladder, lengths)
    below, above = ladder[place - 1], ladder[place + among_them]
    return np.where(lengths - below <= above - lengths, below, above)


def _mean_score(matches: np.ndarray, totals: np.ndarray, lengths: np.ndarray, closest: np.ndarray) -> dict[int, float]:
    log_precisions = np.log(np.maximum(matches, EPSILON) / totals)
    log_brevity = np.minimum(1 - closest / np.maximum(lengths, 1), 0)
    any_match = matches[0] > 0
    return {n: float(np.mean(any_match * np.exp(log_brevity + log_precisions[:n].mean(axis=0)))) for n in ORDERS}
