"""The commands of the sentence model."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import unembed
from unembed.cli.options import Device, Json, Minutes, Output, Resume, Seed, TextColumn, TrainingSeed

MODEL_HELP = "Folder written by `train`."
Model = Annotated[Path, Option(metavar="DIR", help=MODEL_HELP)]


def _print(texts: Iterable[str], as_json: bool) -> None:
    lines = (json.dumps({"text": text}, ensure_ascii=False) for text in texts) if as_json else texts
    sys.stdout.writelines(f"{line}\n" for line in lines)


def train(
    corpus: Annotated[list[Path], Argument(help="Files or folders of text, or - for standard input.")],
    output: Output,
    text_column: TextColumn = None,
    preset: Annotated[str | None, Option(help="paper or paper-small: the Skip-Thought GAN.")] = None,
    generator: Annotated[str, Option(help="gan, lsgan or wgan, with -gp, -minibatch or both.")] = "wgan-gp",
    encoder: Annotated[Path | None, Option(metavar="DIR", help="Reuse this model's encoder.")] = None,
    word_vectors: Annotated[
        Path | None,
        Option(metavar="FILE", help="Word vectors that expand a skip-thought encoder's vocabulary."),
    ] = None,
    minutes: Minutes = None,
    resume: Resume = False,
    seed: TrainingSeed = 0,
    device: Device = None,
) -> None:
    """Learn to write sentences like those of a corpus.

    Example: unembed train reviews.txt -o model --minutes 5
    """
    unembed.train(
        corpus,
        output,
        text_column=text_column,
        preset=preset,
        generator=generator,
        encoder=encoder,
        word_vectors=word_vectors,
        minutes=minutes,
        resume=resume,
        seed=seed,
        device=device,
        progress=True,
    )


def sample(
    model: Annotated[Path, Argument(metavar="DIR", help=MODEL_HELP)],
    n: Annotated[int, Option("-n", help="How many sentences.")] = 10,
    prefix: Annotated[str, Option(help="Words that every sentence begins with.")] = "",
    after: Annotated[str | None, Option(help="A sentence that these should follow (paper presets).")] = None,
    temperature: Annotated[float | None, Option(help="0 is greedy; higher is more varied.")] = None,
    top_p: Annotated[float, Option(help="Sample among the likeliest tokens with this total probability.")] = 1.0,
    beam: Annotated[int | None, Option(help="Decode each vector by a beam search of this width.")] = None,
    allow_copies: Annotated[bool, Option("--allow-copies", help="Keep repeats and training sentences.")] = False,
    seed: Seed = None,
    device: Device = None,
    as_json: Json = False,
) -> None:
    """Write new sentences: distinct, and absent from the training text.

    Example: unembed sample model -n 20 --prefix "could you"
    """
    texts = unembed.SentenceModel.load(model, device=device).stream(
        n,
        prefix=prefix,
        after=after,
        temperature=temperature,
        top_p=top_p,
        beam=beam,
        allow_copies=allow_copies,
        seed=seed,
    )
    _print(texts, as_json)


def encode(
    file: Annotated[Path, Argument(help="One text a line or row, or - for standard input.")],
    output: Annotated[Path, Option("-o", "--output", metavar="VECTORS.npy", help="File for the vectors.")],
    model: Model,
    text_column: TextColumn = None,
    device: Device = None,
) -> None:
    """Turn texts into vectors, one row each.

    Example: unembed encode texts.txt -o vectors.npy --model model
    """
    from unembed.encoders.given import write_npy
    from unembed.text.corpus import read_texts

    texts = read_texts(file, text_column=text_column)
    write_npy(output, unembed.SentenceModel.load(model, device=device).encode(texts))


def decode(
    vectors: Annotated[Path, Argument(metavar="VECTORS.npy", help="One vector a row.")],
    model: Model,
    beam: Annotated[int, Option(help="Width of the search; 1 is greedy.")] = 4,
    temperature: Annotated[float, Option(help="Above 0, sample instead of searching.")] = 0.0,
    seed: Seed = None,
    device: Device = None,
    as_json: Json = False,
) -> None:
    """Print the sentence that each vector says.

    Example: unembed decode vectors.npy --model model
    """
    from unembed.encoders.given import read_npy

    given, loaded = read_npy(vectors), unembed.SentenceModel.load(model, device=device)
    _print(loaded.decode(given, beam=beam, temperature=temperature, seed=seed), as_json)
