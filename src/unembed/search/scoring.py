"""The probability that a decoder gives to sequences that are already written."""

import torch
from torch import Tensor

from unembed.decoders.protocol import Decoding
from unembed.layers.ragged import Ragged


@torch.no_grad()
def token_scores(decoding: Decoding, batch: Ragged) -> Tensor:
    """Return each token's log-probability, END included, as (rows, steps), with 0 after a row's end."""
    scores = torch.zeros(len(batch.order), len(batch.sizes), device=batch.tokens.device)
    going = batch.order
    decoding.select(going)
    steps = zip(batch.previous.split(batch.sizes), batch.tokens.split(batch.sizes), strict=True)
    for step, (previous, tokens) in enumerate(steps):
        if len(tokens) < len(going):
            going = going[: len(tokens)]
            decoding.select(torch.arange(len(tokens), device=tokens.device))
        scores[going, step] = decoding.feed(previous).float().log_softmax(1).gather(1, tokens[:, None])[:, 0]
    return scores
