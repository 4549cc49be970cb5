"""Training and sampling speed beside a plain float32 `torch.nn.GRU` loop of the same size.

    python benchmarks/speed.py CORPUS MODEL

MODEL is a folder that `unembed train CORPUS` wrote. Both sides train a decoder of its sizes on the same batches.
"""

import argparse
import itertools
import time

import markovify
import numpy as np
import torch
import torch.nn.functional as F
from tables import print_table
from torch import nn

import unembed
from unembed.decoders.gru import GRUDecoder
from unembed.layers.basic import initialise
from unembed.layers.ragged import Sequences
from unembed.runtime.device import compute_dtype, seeded
from unembed.runtime.optimiser import Optimiser
from unembed.sentences.recipes import default_recipe
from unembed.text import END
from unembed.text.corpus import read_corpus

CPU = torch.device("cpu")


class Plain(nn.Module):
    """The usual way to write the decoder. It is spared our decoder's conditioning of the gates."""

    def __init__(self, shape, vocabulary, width):
        super().__init__()
        self.embedding = nn.Embedding(vocabulary, shape.embedding)
        self.to_state = nn.Linear(width, shape.hidden)
        self.gru = nn.GRU(shape.embedding, shape.hidden, batch_first=True)
        self.output = nn.Sequential(nn.Linear(shape.hidden, shape.embedding), nn.Linear(shape.embedding, vocabulary))

    def loss(self, rows, vectors):
        targets = nn.utils.rnn.pad_sequence([torch.tensor([*row, END]) for row in rows], True, -100)
        inputs = F.pad(targets[:, :-1].clamp_min(0), (1, 0), value=END)
        states, _ = self.gru(self.embedding(inputs), self.to_state(vectors)[None])
        return F.cross_entropy(self.output(states).flatten(0, 1), targets.flatten())

    @torch.no_grad()
    def sample(self, vectors, steps):
        state, tokens, written = self.to_state(vectors)[None], torch.full((len(vectors), 1), END), []
        for _ in range(steps):
            states, state = self.gru(self.embedding(tokens), state)
            tokens = torch.multinomial(self.output(states[:, 0]).softmax(1), 1)
            written.append(tokens)
        return torch.cat(written, 1).tolist()


def rate(work, seconds):
    """Call `work`, which returns how much it did, for about this long after one call to warm up."""
    work()
    started, done = time.perf_counter(), 0
    while time.perf_counter() - started < seconds:
        done += work()
    return done / (time.perf_counter() - started)


def training_rates(texts, model, seconds):
    recipe, decoder = default_recipe(len(texts)), model.parts.decoder
    sizes = decoder.network.shape, len(decoder.tokeniser), model.width
    rows = list(decoder.tokeniser.encode(texts))
    sequences, vectors = Sequences(rows), torch.randn(recipe.batch_size, model.width)
    ours, plain = GRUDecoder(*sizes), Plain(*sizes)
    initialise(ours, seeded(0))
    optimiser, adam = Optimiser(ours, recipe.learning), torch.optim.Adam(plain.parameters())

    def our_step(indices):
        optimiser.update(ours.loss(sequences.batch(indices, CPU), vectors.to(compute_dtype(CPU))))

    def plain_step(indices):
        adam.zero_grad()
        plain.loss([rows[index] for index in indices], vectors).backward()
        nn.utils.clip_grad_norm_(plain.parameters(), 1.0)
        adam.step()

    def tokens_a_second(step):
        batches = itertools.cycle(np.random.default_rng(0).integers(len(rows), size=(500, recipe.batch_size)))

        def work():
            step(indices := next(batches))
            return sequences.lengths[indices].sum()

        return rate(work, seconds)

    return tokens_a_second(our_step), tokens_a_second(plain_step), plain


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("model")
    parser.add_argument("--seconds", type=float, default=10)
    args = parser.parse_args()
    texts, model = read_corpus(args.corpus).sentences, unembed.load(args.model, device="cpu")
    ours, plain_rate, plain = training_rates(texts, model, args.seconds)

    # A plain loop stops when its whole batch has, so it takes as many steps as the longest of 256 sentences.
    raw = model.sample(256 * 8, allow_copies=True, seed=0)
    steps = round(Sequences(model.parts.decoder.tokeniser.encode(raw)).lengths.reshape(8, -1).max(1).mean())
    chain = markovify.NewlineText("\n".join(texts), well_formed=False).compile()
    table = {
        "Training, tokens/s, beside plain `nn.GRU`": (ours, plain_rate),
        "Raw sampling, sentences/s, beside plain `nn.GRU`": (
            rate(lambda: len(model.sample(5000, allow_copies=True)), args.seconds),
            rate(lambda: len(plain.sample(torch.randn(256, model.width), steps)), args.seconds),
        ),
        "New sentences/s, filters included, beside markovify": (
            rate(lambda: len(model.sample(5000)), args.seconds),
            rate(lambda: chain.make_sentence() is not None, args.seconds),
        ),
    }
    print(f"{torch.get_num_threads()} threads, {compute_dtype(CPU)}, {steps} steps in the plain sampling loop\n")
    rows = [(name, f"{own:,.0f}", f"{peer:,.0f}", f"{own / peer:.1f}x") for name, (own, peer) in table.items()]
    print_table(["Work", "Unembed", "Peer", "Ratio"], rows)


if __name__ == "__main__":
    main()
