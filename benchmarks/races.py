"""Unembed beside its peers. Each race gives our rate, the peer's, and the floating-point work in one unit of ours."""

import copy
import itertools
import time

import markovify
import numpy as np
import torch
import torch.nn.functional as F
from sentence_transformers import SentenceTransformer
from torch import nn

import unembed
from unembed.decoders.gru import GRUDecoder, Writer
from unembed.encoders.pretrained import MINILM, load_encoder
from unembed.layers.basic import initialise
from unembed.layers.ragged import Sequences
from unembed.runtime.device import compute_dtype, seeded
from unembed.runtime.hub import Base
from unembed.runtime.optimiser import Optimiser
from unembed.search.beam import beam_search
from unembed.search.constraints import Constraints, template
from unembed.sentences.decoding import Cues, Search
from unembed.sentences.recipes import default_recipe
from unembed.text import END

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


def multiply_adds(decoder):
    """In the products of one token."""
    shape = decoder.shape
    return 3 * shape.hidden**2 + (shape.embedding * shape.hidden if shape.tied else 0) + decoder.output_table.numel()


def gru_races(texts, model, seconds):
    ours, theirs, plain = training_rates(texts, model, seconds)
    network = model.parts.decoder.network
    work = 2 * multiply_adds(network)
    yield "Training, tokens/s, beside plain `nn.GRU`", ours, theirs, 3 * (work + 2 * network.gru.input.weight.numel())

    # A plain loop stops when its whole batch has, so it takes as many steps as the longest of 256 sentences.
    lengths = Sequences(model.parts.decoder.tokeniser.encode(model.sample(2048, allow_copies=True, seed=0))).lengths
    steps = round(lengths.reshape(8, -1).max(1).mean())
    ours = rate(lambda: len(model.sample(10_000, allow_copies=True)), seconds)
    theirs = rate(lambda: len(plain.sample(torch.randn(256, model.width), steps)), seconds)
    yield "Raw sampling, sentences/s, beside plain `nn.GRU`", ours, theirs, work * lengths.mean()


def markov_race(texts, model, seconds):
    chain = markovify.NewlineText("\n".join(texts), well_formed=False).compile()
    ours, theirs = (
        rate(lambda: len(model.sample(10_000)), seconds),
        rate(lambda: chain.make_sentence() is not None, seconds),
    )
    yield "New sentences/s, filters included, beside markovify", ours, theirs, None


def beam_races(folder, seconds):
    """`folder` is a word model of the blog preset. The peer is its step alone, with no bookkeeping for the beam."""
    model = unembed.load(folder)
    shape, letters = model.decoder.shape, len(model.vocabulary.alphabet)
    writer, vectors = Writer(model.decoder, compute_dtype(CPU)), model.vocabulary.table.vectors(range(1000, 1200))
    rules, turns = Constraints.of([template(29)], CPU), itertools.cycle(vectors.split(1))
    embedding, gru, output = (
        nn.Embedding(letters, shape.embedding),
        nn.GRU(shape.embedding, shape.hidden),
        nn.Linear(shape.hidden, letters),
    )

    def search(some):
        return len(beam_search(writer.start(some), rules.repeat(len(some)), 20))

    @torch.no_grad()
    def plain():
        state, tokens = torch.randn(1, 20, shape.hidden), torch.zeros(1, 20, dtype=torch.long)
        for _ in range(30):
            states, state = gru(embedding(tokens), state)
            tokens = output(states).log_softmax(2).argmax(2)
        return 1

    theirs = rate(plain, seconds)
    yield (
        "Beam of 20, 1,500 units, one prompt, beside 30 steps of `nn.GRU`",
        rate(lambda: search(next(turns)), seconds),
        theirs,
        None,
    )
    yield "The same, 200 prompts at once, prompts/s", rate(lambda: search(vectors), seconds), theirs, None


def encoding_race(texts, seconds):
    ours, theirs, texts = load_encoder(Base(MINILM), CPU), SentenceTransformer(MINILM, device="cpu"), texts[:1000]
    least = (ours(texts) * theirs.encode(texts, convert_to_tensor=True)).sum(1).min()
    work = 2 * 6 * 12 * 384**2 * np.mean([len(row) for row in ours.tokeniser.encode_batch(texts)])
    name = f"MiniLM, sentences/s, beside sentence-transformers (least cosine {least:.4f})"
    yield name, rate(lambda: len(ours(texts)), seconds), rate(lambda: len(theirs.encode(texts)), seconds), work


def language_model_race(texts, folder, seconds, batch=64):
    """`folder` was trained with --decoder. The peer gets the same merged weights and conditioning."""
    model = unembed.load(folder, device="cpu")
    decoder, encoder = model.parts.decoder, model.parts.encoder
    cues = Cues(encoder.standardise(encoder.encode(texts[:batch])), 0.0, np.full(batch, -1))
    plain = copy.deepcopy(decoder.network.adapted).merge_and_unload()
    prefixes = decoder.network.prefix(cues.vectors.to(plain.dtype), 0.0, None)
    hints = decoder.network.hint(cues.vectors.to(plain.dtype), 0.0)[:, None]
    plain.get_output_embeddings().register_forward_pre_hook(lambda _, states: states[0] + hints)
    options = {
        "do_sample": True,
        "temperature": 0.7,
        "max_new_tokens": decoder.max_tokens,
        "eos_token_id": END,
        "pad_token_id": END,
    }
    mask, rng = torch.ones(prefixes.shape[:2], dtype=torch.long), seeded(0)
    ours = rate(lambda: len(decoder.write(cues, Search(0.7), rng)), seconds)
    theirs = rate(lambda: len(plain.generate(inputs_embeds=prefixes, attention_mask=mask, **options)), seconds)
    yield f"SmolLM2-135M, sentences/s in batches of {batch}, beside `generate`", ours, theirs, None
