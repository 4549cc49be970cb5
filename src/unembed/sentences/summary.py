"""A few lines on a freshly trained model."""

import numpy as np

from unembed.metrics.diversity import share_distinct
from unembed.sentences.model import SentenceModel
from unembed.text.copies import fingerprints

CHECKED = 200


def summary(model: SentenceModel, held_out: list[str]) -> list[str]:
    raw, held_out = model.sample(CHECKED, allow_copies=True, seed=0), held_out[:CHECKED]
    new = ~model.parts.memory.copied(raw, fingerprints(raw))
    exact = np.mean([a == b for a, b in zip(model.decode(model.encode(held_out), beam=1), held_out, strict=True)])
    shown = [f"  {text.label}: {text}" if text.label else f"  {text}" for text, ok in zip(raw, new, strict=True) if ok]
    return [
        f"Of {CHECKED} raw samples, {new.mean():.0%} are new and {share_distinct(raw):.0%} distinct. "
        f"{exact:.0%} of held-out sentences come back exactly from their vectors.",
        *shown[:5],
    ]
