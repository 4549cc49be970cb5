"""Greedy decoding, and sampling with a temperature and top-p."""

import math

import torch
from torch import Tensor

from unembed.decoders.protocol import Decoding
from unembed.runtime.device import uniform
from unembed.search.constraints import Constraints, until_end
from unembed.text import END

BLOCK = 64


def nucleus(p: Tensor, top_p: float) -> Tensor:
    """Zero all but the fewest likeliest tokens whose probabilities reach `top_p`."""
    ranked, tokens = p.float().sort(1, descending=True)
    return p.scatter(1, tokens, ranked.masked_fill(ranked.cumsum(1) - ranked >= top_p, 0).to(p.dtype))


def _invert_cumulative(weights: Tensor, rng: torch.Generator) -> Tensor:
    cumulative = weights.float().cumsum(1)
    # The threshold is above 0 and at most the total, so a weight of 0 is never drawn.
    threshold = (1 - uniform(rng, len(weights), 1)) * cumulative[:, -1:]
    return torch.searchsorted(cumulative, threshold)[:, 0]


def _in_blocks(values: Tensor, factor: float, filler: float) -> Tensor:
    """Return the values times a factor as (rows, blocks, BLOCK), with the last block filled up, in one pass."""
    rows, count = values.shape
    blocks = values.new_empty(rows, count + -count % BLOCK)
    blocks[:, count:] = filler
    torch.mul(values, factor, out=blocks[:, :count])
    return blocks.view(rows, -1, BLOCK)


def _draw(blocks: Tensor, sums: Tensor, rng: torch.Generator) -> Tensor:
    """Draw one column of each row in proportion to its weight: first a block, then a place in that block.

    A sum is vectorised and a cumulative sum is not, so two short ones beat one over the whole vocabulary.
    """
    block = _invert_cumulative(sums, rng)
    return block * BLOCK + _invert_cumulative(blocks[torch.arange(len(block), device=block.device), block], rng)


def pick(logits: Tensor, temperature: float, top_p: float, rng: torch.Generator) -> Tensor:
    if temperature < 1e-3:
        return logits.argmax(1)
    if top_p >= 1:  # A draw needs no normalising, and that is half of a softmax, unless the powers leave their range.
        blocks = _in_blocks(logits, math.log2(math.e) / temperature, -math.inf).exp2_()
        sums = blocks.sum(2)
        least, most = sums.amax(1).aminmax()
        if least > 1e-25 and most < 1e30:
            return _draw(blocks, sums, rng)
    p = logits.div_(temperature).softmax(1)
    blocks = _in_blocks(p if top_p >= 1 else nucleus(p, top_p), 1, 0)
    return _draw(blocks, blocks.sum(2), rng)


@torch.no_grad()
def sample(
    decoding: Decoding,
    constraints: Constraints,
    rng: torch.Generator,
    temperature: float = 1.0,
    top_p: float = 1.0,
) -> list[list[int]]:
    """Write one sequence a row, dropping each row as it ends. A temperature of 0 is greedy decoding."""
    written = constraints.slots.new_full(constraints.slots.shape, END)
    rows, tokens = torch.arange(len(written), device=written.device), written[:, 0].clone()
    for step in range(written.shape[1]):
        tokens = pick(constraints.apply(decoding.feed(tokens), rows, step), temperature, top_p, rng)
        written[rows, step] = tokens
        going = (tokens != END).nonzero()[:, 0]
        if not len(going):
            break
        if len(going) < len(rows):
            decoding.select(going)
            rows, tokens = rows[going], tokens[going]
    return until_end(written[:, : step + 1].tolist())
