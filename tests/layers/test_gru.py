import numpy as np
import pytest
import torch
import torch.nn.functional as F
from hypothesis import given, settings
from hypothesis import strategies as st

from unembed.decoders.gru import DecoderShape, GRUDecoder, Writer
from unembed.layers.basic import initialise, product, round_rows
from unembed.layers.gru import GRU
from unembed.layers.loss import token_loss
from unembed.layers.ragged import Sequences
from unembed.runtime.device import gaussian, seeded
from unembed.search.scoring import token_scores

CPU = torch.device("cpu")
ROWS = [[3, 1], [], [2, 4, 4, 1, 3], [1], [4, 2]]


def batch_of(rows):
    return Sequences(rows).batch(np.arange(len(rows)), CPU)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.lists(st.integers(1, 9), max_size=6), min_size=1, max_size=7), st.data())
def test_a_ragged_batch_holds_each_token_once(rows, data):
    picks = data.draw(st.lists(st.integers(0, len(rows) - 1), min_size=1, max_size=7))
    batch = Sequences(rows).batch(np.array(picks), CPU)
    assert len(batch.tokens) == sum(batch.sizes) == sum(len(rows[pick]) + 1 for pick in picks)
    for place, pick in enumerate(picks):
        own = batch.rows == place
        assert batch.tokens[own].tolist() == [*rows[pick], 0]
        assert batch.previous[own].tolist() == [0, *rows[pick]]
        assert batch.backward[own].tolist() == [*rows[pick][::-1], 0]
        assert batch.last[place] == own.nonzero().max()


def test_the_gru_follows_the_papers_equations():
    rng, gru, batch = seeded(0), GRU(3, 4), batch_of(ROWS)
    initialise(gru, rng)
    x, initial, context = gaussian(rng, len(batch.tokens), 3), gaussian(rng, 5, 4), gaussian(rng, 5, 12)
    states = gru(x, batch, initial, context).detach().numpy()

    w_r, w_z, w = np.split(gru.input.weight.detach().numpy(), 3)
    (u_r, u_z), u = np.split(gru.u_gates.detach().numpy(), 2), gru.u.detach().numpy()
    for row in range(5):
        h, (c_r, c_z, c) = initial[row].numpy(), np.split(context[row].numpy(), 3)
        for position in np.flatnonzero(batch.rows == row):
            x_t = x[position].numpy()
            r = 1 / (1 + np.exp(-(w_r @ x_t + u_r @ h + c_r)))
            z = 1 / (1 + np.exp(-(w_z @ x_t + u_z @ h + c_z)))
            h = (1 - z) * h + z * np.tanh(w @ x_t + u @ (r * h) + c)
            np.testing.assert_allclose(states[position], h, atol=1e-5)


def test_the_backward_pass_equals_finite_differences():
    rng, gru, batch = seeded(0), GRU(2, 3).double(), batch_of(ROWS)
    initialise(gru, rng)
    inputs = [gaussian(rng, *shape).double().requires_grad_() for shape in [(len(batch.tokens), 2), (5, 3), (5, 9)]]
    assert torch.autograd.gradcheck(lambda x, h, c, *_: gru(x, batch, h, c), [*inputs, *gru.parameters()])


def test_the_chunked_loss_equals_cross_entropy():
    rng = seeded(0)
    x, weight, bias = (gaussian(rng, *shape).requires_grad_() for shape in [(1203, 6), (5000, 6), (5000,)])
    targets = torch.randint(5000, (1203,), generator=rng)
    ours, theirs = token_loss(x, weight, bias, targets), F.cross_entropy(F.linear(x, weight, bias), targets)
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(*(torch.autograd.grad(loss, [x, weight, bias]) for loss in (ours, theirs)))


@pytest.mark.parametrize("rows", [1, 8, 13, 300])
def test_the_packed_product_equals_the_plain_one(rows):
    rng = seeded(rows)
    x, weight, bias = gaussian(rng, rows, 7), gaussian(rng, 11, 7), gaussian(rng, 11)
    torch.testing.assert_close(product(weight, bias)(x), x @ weight.T + bias)


def test_rounding_leaves_few_shapes_and_wastes_little():
    assert len({round_rows(rows) for rows in range(1, 4097)}) <= 56
    assert all(rows <= round_rows(rows) <= max(rows + 7, rows * 1.125) for rows in range(1, 4097))


SHAPES = [
    DecoderShape(8, 16),
    DecoderShape(8, 16, through_gates=False, tied=False, dial=False),
    DecoderShape(8, 16, through_state=False, tied=False, dial=False),
]


@pytest.mark.parametrize("shape", SHAPES)
def test_writing_step_by_step_scores_as_training_does(shape):
    rng, decoder, batch = seeded(0), GRUDecoder(shape, 5, 6), batch_of(ROWS)
    initialise(decoder, rng)
    vectors = gaussian(rng, 5, 6)
    scores = token_scores(Writer(decoder, torch.float32).start(vectors, 0.3), batch)
    loss = decoder.loss(batch, vectors, 0.3)
    assert -scores.sum() / len(batch.tokens) == pytest.approx(loss.item(), abs=1e-5)
    assert decoder.loss(batch, -vectors, 0.3).item() != pytest.approx(loss.item(), abs=1e-3)


def test_bfloat16_gradients_point_the_way_of_float32_ones():
    rng, decoder, batch = seeded(0), GRUDecoder(SHAPES[0], 5, 6), batch_of(ROWS)
    initialise(decoder, rng)
    if not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        pytest.skip("this CPU has no bfloat16")
    vectors, weights = gaussian(rng, 5, 6), list(decoder.parameters())
    exact, low = (torch.autograd.grad(decoder.loss(batch, v), weights) for v in (vectors, vectors.bfloat16()))
    assert all(F.cosine_similarity(a.flatten(), b.flatten(), 0) > 0.995 for a, b in zip(exact, low, strict=True))
