"""The probability that a decoder gives to sequences that are already written."""

from collections.abc import Iterator

import torch
from torch import Tensor

from unembed.decoders.protocol import Decoding
from unembed.layers.ragged import Ragged


def _steps(decoding: Decoding, batch: Ragged) -> Iterator[Tensor]:
    """Yield the log-probability of every next token, step by step, for the rows that are still going."""
    decoding.select(batch.order)
    for going, previous in zip([len(batch.order), *batch.sizes], batch.previous.split(batch.sizes), strict=False):
        if len(previous) < going:
            decoding.select(torch.arange(len(previous), device=previous.device))
        yield decoding.feed(previous).float().log_softmax(1)


@torch.no_grad()
def token_scores(decoding: Decoding, batch: Ragged) -> Tensor:
    """Return each token's log-probability, END included, as (rows, steps), with 0 after a row's end."""
    scores = torch.zeros(len(batch.order), len(batch.sizes), device=batch.tokens.device)
    for step, (log_p, tokens) in enumerate(zip(_steps(decoding, batch), batch.tokens.split(batch.sizes), strict=True)):
        scores[batch.order[: len(tokens)], step] = log_p.gather(1, tokens[:, None])[:, 0]
    return scores


@torch.no_grad()
def next_token_scores(decoding: Decoding, batch: Ragged) -> Tensor:
    """Return the log-probability of every token at each position of the batch, (positions, vocabulary)."""
    return torch.cat([log_p.half() for log_p in _steps(decoding, batch)])
