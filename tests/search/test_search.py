import itertools

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from unembed.decoders.gru import DecoderShape, GRUDecoder, Writer
from unembed.layers.basic import initialise
from unembed.layers.ragged import Sequences
from unembed.runtime.device import gaussian, seeded
from unembed.search.beam import beam_search
from unembed.search.constraints import MORE, Constraints, template
from unembed.search.sampling import nucleus, pick, sample

CPU = torch.device("cpu")


def tiny(seed, vocabulary=4, rows=3):
    rng, decoder = seeded(seed), GRUDecoder(DecoderShape(6, 8), vocabulary, 5)
    initialise(decoder, rng)
    return Writer(decoder, torch.float32), gaussian(rng, rows, 5)


def exhaustive(writer, vector, longest):
    """Every sequence's log-probability, by the training loss, which shares no code with the search."""
    scores = {}
    for length in range(longest + 1):
        for tokens in itertools.product([1, 2, 3], repeat=length):
            batch = Sequences([tokens]).batch(np.arange(1), CPU)
            scores[tokens] = -writer.decoder.loss(batch, vector[None]).item() * (length + 1)
    return scores


@pytest.mark.parametrize("seed", range(5))
def test_a_beam_of_one_is_greedy(seed):
    writer, vectors = tiny(seed, vocabulary=9, rows=20)
    rules = Constraints.of([template(8)], CPU).repeat(20)
    greedy = sample(writer.start(vectors), rules, seeded(0), temperature=0)
    assert [beam[0].tokens for beam in beam_search(writer.start(vectors), rules, 1)] == greedy


@pytest.mark.parametrize("seed", range(3))
def test_a_wide_beam_is_exhaustive(seed):
    writer, vectors = tiny(seed)
    templates = [template(4), template(4, prefix=[2], min_length=3), [MORE, MORE, 3]]
    allowed = [lambda t: True, lambda t: t[:1] == (2,) and len(t) >= 3, lambda t: len(t) == 3 and t[2] == 3]
    beams = beam_search(writer.start(vectors), Constraints.of(templates, CPU), 200)
    for beam, vector, fits in zip(beams, vectors, allowed, strict=True):
        expected = {tokens: score for tokens, score in exhaustive(writer, vector, 4).items() if fits(tokens)}
        assert {tuple(one.tokens): one.log_probability for one in beam} == pytest.approx(expected, abs=1e-4)
        assert sorted(beam, key=lambda one: -one.log_probability) == beam


def test_samples_follow_the_models_probabilities():
    writer, vectors = tiny(1)
    rules = Constraints.of([template(3)], CPU).repeat(20_000)
    drawn = sample(writer.start(vectors[:1].expand(20_000, -1)), rules, seeded(0))
    for tokens, score in exhaustive(writer, vectors[0], 2).items():
        assert drawn.count(list(tokens)) / 20_000 == pytest.approx(np.exp(score), abs=0.012)


@pytest.mark.parametrize("offset", [0, 100, -110])  # The last two overflow and underflow a plain power.
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_draws_cross_blocks_and_skip_zeros(dtype, offset):
    weights = torch.zeros(200, dtype=dtype)
    weights[[1, 63, 64, 199]] = torch.tensor([1, 2, 4, 1], dtype=dtype)
    logits = weights.log() + offset
    counts = pick(logits.repeat(16_000, 1), 1.0, 1.0, seeded(0)).bincount(minlength=200)
    assert counts.nonzero()[:, 0].tolist() == [1, 63, 64, 199]
    assert (counts / 2000).tolist() == pytest.approx((8 * logits.float().softmax(0)).tolist(), abs=0.12)


def test_temperature_and_top_p():
    p = torch.tensor([[0.1, 0.5, 0.15, 0.25]])
    assert nucleus(p, 0.7).tolist() == [[0, 0.5, 0, 0.25]]
    assert nucleus(p, 0.01).tolist() == [[0, 0.5, 0, 0]]
    shares = pick(p.log().repeat(20_000, 1), 0.5, 1.0, seeded(0)).bincount() / 20_000
    assert shares.tolist() == pytest.approx((p**2 / (p**2).sum())[0].tolist(), abs=0.012)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.integers(1, 5), max_size=3), st.integers(0, 6), st.integers(0, 3), st.integers(0, 99))
def test_every_search_keeps_the_constraints(prefix, shortest, slack, seed):
    writer, vectors = tiny(seed, vocabulary=6)
    longest = max(shortest, len(prefix)) + slack
    rules = Constraints.of([template(longest, prefix, shortest)], CPU, banned=[4]).repeat(3)
    found = [one.tokens for beam in beam_search(writer.start(vectors), rules, 5) for one in beam]
    found += sample(writer.start(vectors), rules, seeded(seed), temperature=2, top_p=0.9)
    assert len(found) >= 6
    for tokens in found:
        assert tokens[: len(prefix)] == prefix
        assert shortest <= len(tokens) <= longest
        assert 4 not in tokens[len(prefix) :]
