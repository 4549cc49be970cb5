"""Choose, from more sentences than were asked for, those that together use each label's words as the corpus does.

Independent draws repeat some of a label's words and miss a third of its rare ones, which a classifier trained on them
then never learns. Herding (Welling 2009) takes each time the sentence that best makes up what is lacking so far.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch

from unembed.layers.ragged import Sequences
from unembed.sentences.drawing import Request, Sentence, Shortfall, draw, draw_pools
from unembed.sentences.storage import Parts

DRAWS_FOR_EACH = 5
MOST_DRAWS = 60_000  # This bounds the wait. So many rows leave little to chance.
RIVALS = 1000  # sentences weighed against each other at once
PRIOR = 0.5  # added to a token's count in the corpus, when its shortfall is weighed
COST = 0.25  # of each use of a token, in counts, so that one that the label never has is a loss


def herded(parts: Parts, request: Request, rng: torch.Generator) -> Iterator[tuple[int, Sentence]]:
    """Do as `draw` does, for a request whose groups are the model's labels."""
    counts, total, labels = request.counts, int(request.counts.sum()), parts.labels
    # A language model writes too slowly to have sentences to spare.
    if request.raw or not labels.counts or parts.decoder.base or total >= MOST_DRAWS:
        yield from draw(parts, request, rng)
        return
    more = np.ceil(counts * min(DRAWS_FOR_EACH, MOST_DRAWS / total)).astype(int)
    pools, chosen = draw_pools(parts, replace(request, counts=more), counts, rng), []
    for label, (pool, usage, size) in enumerate(zip(pools, labels.usage(), labels.counts.values(), strict=True)):
        if pool:  # Pressing for the pieces of rare words would make nonsense words, or give a name away.
            words = Sequences(parts.decoder.tokeniser.whole_words(pool))
            chosen += [(label, pool[place]) for place in herd(words, min(counts[label], len(pool)), usage, size)]
    yield from (chosen[place] for place in torch.randperm(len(chosen), generator=rng, device=rng.device).tolist())
    if len(chosen) < total:
        raise Shortfall.of(len(chosen), total, labels.names[np.argmax(counts - [*map(len, pools)])])


def herd(pool: Sequences, n: int, usage: np.ndarray, size: int) -> Iterator[int]:
    """Yield n places in the pool. `usage` is each token's mean count a sentence, over `size` real sentences."""
    weights, used, taken = 1 / (usage * max(size, n) + PRIOR), np.zeros(len(usage)), 0
    for places in np.array_split(np.arange(len(pool)), -(-len(pool) // RIVALS)):
        starts, lengths = pool.starts[places], pool.lengths[places]
        tokens, barred = pool.flat[starts[0] : starts[-1] + lengths[-1]], np.zeros(len(places))
        while taken < n * (places[-1] + 1) // len(pool):
            taken += 1
            gains = weights * (usage * taken - used - COST)
            best = int(np.argmax(np.add.reduceat(gains[tokens], starts - starts[0]) + barred))
            barred[best] = -np.inf
            np.add.at(used, pool.flat[starts[best] : starts[best] + lengths[best]], 1)
            yield int(places[best])
