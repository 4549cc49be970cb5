"""A few seconds of training on the texts that are about to be reworded.

A general decoder lacks a file's jargon and turns of phrase. Having read the file, it words each row as the others are.
"""

import copy
import random
from dataclasses import replace

import numpy as np
import torch

from unembed.decoders.dial import blur, training_noise
from unembed.decoders.gru import GRUDecoder
from unembed.layers.ragged import Sequences
from unembed.runtime.device import compute_dtype
from unembed.runtime.optimiser import Learning, Optimiser
from unembed.sentences.encoding import OutsideEncoder
from unembed.sentences.storage import Parts
from unembed.text.secrets import disguise

FEWEST_TEXTS, MOST_TEXTS = 64, 4096
PASSES = 4  # More of them learn the rows by heart.
BATCH_SIZE = 64
LEARNING = Learning(1e-3)
WARM_UP_STEPS = 4
DROPOUT = 0.2
EXACT = BLIND = 0.05  # Rewording uses the middle of the noise dial.


def attuned(parts: Parts, texts: list[str], labels: np.ndarray, rng: torch.Generator) -> Parts:
    """Return the parts with a copy of the decoder that has read the texts, or as they are if that would not pay."""
    encoder, decoder, device = parts.encoder, parts.decoder, parts.decoder.device
    distinct = np.unique(np.array(texts, object), return_index=True)[1]
    fits = isinstance(encoder, OutsideEncoder) and isinstance(decoder.network, GRUDecoder)
    if not (fits and decoder.network.shape.dial and len(distinct) >= FEWEST_TEXTS):
        return parts
    chosen, swaps = distinct[:: -(-len(distinct) // MOST_TEXTS)], random.Random(0)
    texts = [disguise(texts[row], swaps) for row in chosen]
    sequences = Sequences(tokens[: decoder.max_tokens] for tokens in decoder.tokeniser.encode(texts))
    batches = [
        rows
        for _ in range(PASSES)
        for rows in np.array_split(
            torch.randperm(len(texts), generator=rng, device=device).cpu().numpy(), len(texts) // BATCH_SIZE
        )
    ]
    with torch.inference_mode(False), torch.enable_grad():
        vectors = encoder.standardise(encoder.encode(texts)).to(compute_dtype(device))
        told, network = torch.as_tensor(labels[chosen], device=device), copy.deepcopy(decoder.network)
        optimiser = Optimiser(network.requires_grad_(True), LEARNING, shared=False)
        for step, rows in enumerate(batches, 1):
            optimiser.scale_rate(min(step / WARM_UP_STEPS, 1, 2 * (1 - step / (len(batches) + 1))))
            noise = training_noise(len(rows), EXACT, BLIND, rng)
            batch = sequences.batch(rows, device)
            optimiser.update(network.loss(batch, blur(vectors[rows], noise, rng), noise, told[rows], DROPOUT, rng))
    return replace(parts, decoder=replace(decoder, network=network.requires_grad_(False)))
