"""Pearson correlation on SICK relatedness of the skip-thought encoder, beside an untrained one."""

import copy
import csv

import numpy as np
from paper_parts import arguments, books_model
from sklearn.linear_model import RidgeCV
from tables import print_table

from unembed.encoders.expansion import expand
from unembed.encoders.vector_files import read_word_vectors
from unembed.layers.basic import initialise
from unembed.runtime.device import seeded
from unembed.sentences.decoding import TextEncoder
from unembed.sentences.training import EXPANSION_WORDS


def read_pairs(path):
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    first, second, scores = ([row[key] for row in rows] for key in ("sentence_A", "sentence_B", "relatedness_score"))
    return first, second, np.array(scores, float)


def correlations(encoder, train, test):
    """Of the cosine, and of a ridge regression on |u - v| and u * v, the features of Kiros et al."""
    encoder.network.standardise(encoder.encode(train[0]))
    (u, v), (test_u, test_v) = ([encoder.encode(side).cpu().numpy() for side in pairs[:2]] for pairs in (train, test))
    ridge = RidgeCV(np.logspace(0, 5, 11)).fit(np.hstack([abs(u - v), u * v]), train[2])
    cosines = (test_u * test_v).sum(1) / np.linalg.norm(test_u, axis=1) / np.linalg.norm(test_v, axis=1)
    guesses = cosines, ridge.predict(np.hstack([abs(test_u - test_v), test_u * test_v]))
    return [float(np.corrcoef(guess, test[2])[0, 1]) for guess in guesses]


def main():
    args = arguments(__doc__, word_vectors=True).parse_args()
    train, test = (read_pairs(args.data / f"sick/SICK_{name}.txt") for name in ("train", "test_annotated"))
    plain = books_model(args)[0].parts.encoder
    source = read_word_vectors(args.word_vectors, limit=EXPANSION_WORDS)
    expanded = TextEncoder(*expand(plain.tokeniser, plain.network, source, [*train[0], *train[1], *test[0], *test[1]]))
    untrained = TextEncoder(expanded.tokeniser, copy.deepcopy(expanded.network))
    initialise(untrained.network, seeded(0))
    encoders = {"Skip-thought, expanded": expanded, "Skip-thought": plain, "Untrained, all words known": untrained}
    print_table(["Encoder", "Cosine", "Regression"], [(k, *correlations(v, train, test)) for k, v in encoders.items()])


if __name__ == "__main__":
    main()
