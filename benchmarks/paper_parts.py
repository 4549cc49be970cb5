"""What the experiments on the paper share: the split of the books, trained models, and one GAN for each variant."""

import argparse
from dataclasses import replace
from pathlib import Path

import unembed
from unembed.generators.variants import Variant
from unembed.runtime.device import compute_dtype
from unembed.runtime.folder import holds_model
from unembed.runtime.loop import Run, RunOptions
from unembed.sentences.examples import Examples
from unembed.sentences.recipes import PRESETS
from unembed.sentences.skip_thought import WORD_LIMIT
from unembed.sentences.stages import fit_gan
from unembed.text.corpus import read_corpus

BLOCK = 100  # sentences in a row that go to the same side of the split
SIDES = ["train"] * 5 + ["test", "validation"]


def arguments(description, word_vectors=False):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds books/, cmu-se/, grammar/ and sick/")
    if word_vectors:
        parser.add_argument("word_vectors", help="English word vectors, for vocabulary expansion")
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="where models are kept and found again")
    parser.add_argument("--preset", default="paper-small")
    parser.add_argument("--scale", type=float, default=1.0, help="a factor on every time budget")
    return parser


def split_books(data):
    """Deal the first 70,000 sentences under the word limit out 5/1/1. An empty line marks each break in the order."""
    corpus = read_corpus(data / "books")
    short = [place for place, text in enumerate(corpus.sentences) if len(text.split()) < WORD_LIMIT][:70_000]
    sides = {side: [] for side in SIDES}
    for number, place in enumerate(short):
        lines = sides[SIDES[number // BLOCK % len(SIDES)]]
        if number % BLOCK == 0 or short[number - 1] != place - 1 or not corpus.follows[place]:
            lines.append("")
        lines.append(corpus.sentences[place])
    return sides


def trained(args, name, lines, minutes, **options):
    """Return the model of this name, training it if it is not there yet."""
    folder = args.runs / f"{name}-{args.preset}"
    if not holds_model(folder):
        budget = minutes * args.scale
        unembed.train(lines, folder, preset=args.preset, minutes=budget, resume=True, progress=True, **options)
    return unembed.load(folder), folder


def books_model(args):
    return trained(args, "books", split_books(args.data)["train"], minutes=20)


def variants(args, model, lines, names, minutes):
    """Yield each name, the model with a new GAN of that kind, and the GAN's training task."""
    examples = Examples.of(read_corpus(lines))
    vectors = model.parts.encoder.encode(examples.texts, compute_dtype(model.parts.decoder.device))
    for name in names:
        run = Run(RunOptions(minutes=minutes * args.scale))
        gan = fit_gan(
            vectors,
            examples.before,
            model.parts.decoder,
            Variant.named(name),
            PRESETS[args.preset],
            run,
        )
        yield name, unembed.SentenceModel(replace(model.parts, generator=gan.generator)), gan
