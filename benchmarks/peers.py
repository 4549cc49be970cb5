"""What Unembed's sentences are compared with. Like `sample`, both give distinct sentences that are not copies."""

import random
from dataclasses import replace

import markovify
import numpy as np
import torch

from unembed.runtime.device import compute_dtype
from unembed.runtime.loop import Run, RunOptions
from unembed.sentences.decoding import Cues, Search
from unembed.sentences.examples import Examples
from unembed.sentences.recipes import default_recipe
from unembed.sentences.stages import fit_decoder
from unembed.text.copies import identity
from unembed.text.corpus import read_corpus


def new_ones(write, train, count):
    """Return up to `count` new sentences, from at most twenty times as many."""
    seen, found = set(map(identity, train)), {}
    for _ in range(20):
        found |= {identity(text): text for text in write(count) if text and identity(text) not in seen}
        if len(found) >= count:
            break
    return list(found.values())[:count]


def markov(train, count, state_size=2):
    random.seed(0)
    chain = markovify.NewlineText("\n".join(train), state_size, well_formed=False).compile()
    return new_ones(lambda n: [chain.make_sentence(test_output=False) for _ in range(n)], train, count)


def language_model(train, minutes):
    """Train the default decoder from nothing, with an empty vector. Return a function of count and temperature."""
    run = Run(RunOptions(minutes=minutes))
    vectors = torch.zeros(len(train), 1, device=run.device).to(compute_dtype(run.device))
    recipe = replace(default_recipe(len(train)), dropout=0.3 if len(train) < 20_000 else 0.2)  # It has no warm start.
    decoder = fit_decoder(Examples.of(read_corpus(train)), vectors, recipe, run, share=1)

    def write(count, temperature):
        return decoder.decode(
            Cues(vectors[:1].expand(count, 1), 1.0, np.zeros(count, int)), Search(temperature), run.rng
        )

    return lambda count, temperature: new_ones(lambda n: write(n, temperature), train, count)
