"""A few scores and lines on a freshly trained model."""

import numpy as np
from torch import Tensor

from unembed.decoders.protocol import NO_LABEL
from unembed.metrics.diversity import share_distinct
from unembed.runtime.device import seeded
from unembed.sentences.decoding import Cues, Search
from unembed.sentences.model import SentenceModel
from unembed.sentences.storage import Parts
from unembed.text.copies import fingerprints


def summarise(parts: Parts, held_out: list[str], vectors: Tensor) -> tuple[dict[str, float], list[str]]:
    """`vectors` are the standardised ones of the held-out texts."""
    decoder = parts.decoder
    count = 40 if decoder.base else 200
    raw, vectors = SentenceModel(parts).sample(count, allow_copies=True, seed=0), vectors[:count]
    new = ~parts.memory.copied(raw, fingerprints(raw))
    again = decoder.decode(Cues(vectors, 0.0, np.full(len(vectors), NO_LABEL)), Search(), seeded(0, decoder.device))
    exact = np.mean([a == b for a, b in zip(again, held_out, strict=False)])
    scores = {
        "Raw samples that are new": float(new.mean()),
        "Raw samples that are distinct": share_distinct(raw),
        "Held-out sentences that greedy decoding returns exactly": float(exact),
    }
    shown = [f"  {text.label}: {text}" if text.label else f"  {text}" for text, ok in zip(raw, new, strict=True) if ok]
    return scores, [
        f"Of {count} raw samples, {new.mean():.0%} are new and {share_distinct(raw):.0%} distinct. "
        f"{exact:.0%} of held-out sentences come back exactly from their vectors at the first try.",
        *shown[:5],
    ]
