"""Beam search in log space, for many rows at once."""

from dataclasses import dataclass

import torch

from unembed.decoders.protocol import Decoding
from unembed.search.constraints import Constraints, until_end
from unembed.text import END


@dataclass(frozen=True)
class Hypothesis:
    tokens: list[int]
    log_probability: float  # of every token, forced ones and END included


@torch.no_grad()
def beam_search(decoding: Decoding, constraints: Constraints, width: int) -> list[list[Hypothesis]]:
    """Return, for each row, the likeliest sequences found: at most `width`, best first.

    A finished sequence keeps its place in the beam for as long as its score earns it, and costs no more work.
    """
    count, steps = constraints.slots.shape
    device = constraints.slots.device
    scores = torch.zeros(count, 1, device=device)  # (rows, beam); minus infinity marks an empty place
    written = constraints.slots.new_empty(count, 1, 0)  # (rows, beam, step)
    live = torch.ones_like(scores, dtype=torch.bool)  # the places that `decoding` holds, in row-major order
    tokens = constraints.slots.new_full((count,), END)
    for step in range(steps):
        log_p = constraints.apply(decoding.feed(tokens).float().log_softmax(1), live.nonzero()[:, 0], step)
        branches = min(width, log_p.shape[1])
        best, best_tokens = log_p.topk(branches, 1)

        # (rows, beam, branches). A finished sequence has one branch, END, which is free.
        gains = scores.new_full((*scores.shape, branches), -torch.inf)
        gains[:, :, 0] = 0
        options = torch.full_like(gains, END, dtype=torch.long)
        gains[live], options[live] = best, best_tokens
        totals = (scores[:, :, None] + gains).flatten(1)
        scores, chosen = totals.topk(min(width, totals.shape[1]), 1)
        parents, added = chosen // branches, options.flatten(1).gather(1, chosen)
        written = torch.cat([written.take_along_dim(parents[:, :, None], 1), added[:, :, None]], 2)

        decoder_rows = live.flatten().cumsum(0).view_as(live).gather(1, parents) - 1
        live = (added != END) & scores.isfinite()
        if not live.any():
            break
        decoding.select(decoder_rows[live])
        tokens = added[live]
    found = scores.isfinite()
    hypotheses = map(Hypothesis, until_end(written[found].tolist()), scores[found].tolist())
    return [[next(hypotheses) for _ in range(size)] for size in found.sum(1).tolist()]
