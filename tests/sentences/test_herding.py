from collections import Counter

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from unembed.layers.ragged import Sequences
from unembed.sentences import herding
from unembed.sentences.labels import Labels, token_counts


def test_each_labels_usage_is_recovered_from_its_smoothed_scores():
    rng, sizes = np.random.default_rng(0), {"short": 300, "long": 40}
    rows = [rng.integers(1, 20, 4) for _ in range(300)] + [rng.integers(10, 30, 25) for _ in range(40)]
    numbers = np.repeat([0, 1], [300, 40])
    seen = token_counts(Sequences(rows), numbers, (2, 30))
    usage = Labels.fit(sizes, seen, torch.zeros(340, 2), numbers).usage()
    assert usage == pytest.approx(seen / [[300], [40]], abs=0.01)


def test_a_skewed_pool_is_herded_to_the_corpus_counts(monkeypatch):
    monkeypatch.setattr(herding, "RIVALS", 200)
    pool = np.random.default_rng(0).choice([1, 2, 3, 4], (600, 1), p=[0.55, 0.15, 0.15, 0.15])
    places = herding.herd(Sequences(pool), 100, np.array([1, 0.3, 0.3, 0.4, 0]), 100)
    assert Counter(pool[[*places], 0]) == pytest.approx({1: 30, 2: 30, 3: 40}, abs=1)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.integers(1, 5), max_size=4), min_size=1, max_size=30), st.data())
def test_n_different_places_are_chosen(pool, data):
    n = data.draw(st.integers(0, len(pool)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(herding, "RIVALS", 7)
        places = [*herding.herd(Sequences(pool), n, np.linspace(1, 0, 6), 10)]
    assert len(places) == len({*places} & {*range(len(pool))}) == n
