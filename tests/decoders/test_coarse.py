import pytest
import torch

import unembed
from unembed.decoders.gru import Writer
from unembed.runtime.device import compute_dtype
from unembed.sentences.warm_start import BUNDLED


@pytest.mark.skipif(compute_dtype(torch.device("cpu")) != torch.bfloat16, reason="this CPU has no bfloat16")
def test_coarse_products_give_nearly_the_distribution_of_float32():
    network, rng = unembed.load(BUNDLED, device="cpu").parts.decoder.network, torch.Generator().manual_seed(0)
    vectors, tokens = torch.randn(100, 256, generator=rng), torch.zeros(100, dtype=torch.long)
    exact, coarse = (Writer(network, *how).start(vectors, 0.94) for how in ([torch.float32], [torch.bfloat16, True]))
    for _ in range(10):
        p, q = (decoding.feed(tokens).float().log_softmax(1) for decoding in (exact, coarse))
        assert (p.exp() * (p - q)).sum(1).mean() < 0.005  # nats, of the 4 that a token has
        tokens = torch.multinomial(p.exp(), 1, generator=rng)[:, 0]
