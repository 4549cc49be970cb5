"""The commands of the sentence model."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import unembed
from unembed.api import EFFORT
from unembed.cli.options import Device, Json, Minutes, Output, Resume, Seed, TextColumn, TrainingSeed
from unembed.cli.results import check_distinct, emit
from unembed.errors import UnembedError
from unembed.text.results import record

MODEL_HELP = "Folder written by `train`, or its name on the Hugging Face Hub."
Model = Annotated[str | None, Option(metavar="DIR", help=f"{MODEL_HELP} Default: the bundled MiniLM decoder.")]
LabelColumn = Annotated[str | None, Option(help="Name or number of the table column that holds the label.")]
Results = Annotated[
    Path | None, Option("-o", "--output", metavar="FILE", help="Write to a file: .csv, .tsv, .jsonl or plain text.")
]


def _load(model: str | None, device: str | None) -> "unembed.SentenceModel":
    return unembed.SentenceModel.load(model, device=device) if model else unembed.SentenceModel.bundled(device)


def train(
    corpus: Annotated[list[Path], Argument(help="Files or folders of text, or - for standard input.")],
    output: Output,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    pretrained: Annotated[bool, Option(help="Let an English corpus start from the bundled weights.")] = True,
    preset: Annotated[str | None, Option(help="paper or paper-small: the Skip-Thought GAN.")] = None,
    generator: Annotated[str, Option(help="gan, lsgan or wgan, with -gp, -minibatch or both.")] = "wgan-gp",
    encoder: Annotated[
        str | None,
        Option(metavar="NAME", help="Use this sentence-transformers model, or this Unembed model's encoder."),
    ] = None,
    vectors: Annotated[
        Path | None, Option(metavar="FILE", help="Each text's vector, in order: .npy, safetensors or Parquet.")
    ] = None,
    decoder: Annotated[str | None, Option(metavar="NAME", help="Adapt this pretrained language model.")] = None,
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
        label_column=label_column,
        pretrained=pretrained,
        preset=preset,
        generator=generator,
        encoder=encoder,
        vectors=vectors,
        decoder=decoder,
        word_vectors=word_vectors,
        minutes=minutes,
        resume=resume,
        seed=seed,
        device=device,
        progress=True,
    )


def sample(
    model: Annotated[str, Argument(metavar="DIR", help=MODEL_HELP)],
    n: Annotated[int, Option("-n", help="How many sentences.")] = 10,
    label: Annotated[str | None, Option(help="Their label. Default: all, in the corpus's proportions.")] = None,
    prefix: Annotated[str, Option(help="Words that every sentence begins with.")] = "",
    after: Annotated[str | None, Option(help="A sentence that these should follow (paper presets).")] = None,
    min_length: Annotated[int, Option(help="Fewest words.")] = 1,
    max_length: Annotated[int | None, Option(help="Most words.")] = None,
    temperature: Annotated[float | None, Option(help="0 is greedy; higher is more varied.")] = None,
    top_p: Annotated[float, Option(help="Sample among the likeliest tokens with this total probability.")] = 1.0,
    beam: Annotated[int | None, Option(help="Decode each vector by a beam search of this width.")] = None,
    allow_copies: Annotated[bool, Option("--allow-copies", help="Keep repeats and training sentences.")] = False,
    output: Results = None,
    seed: Seed = None,
    device: Device = None,
    as_json: Json = False,
) -> None:
    """Write new sentences: distinct, and absent from the training text.

    Example: unembed sample model -n 20 --prefix "could you"
    """
    texts = _load(model, device).stream(
        n,
        label=label,
        prefix=prefix,
        after=after,
        min_length=min_length,
        max_length=max_length,
        temperature=temperature,
        top_p=top_p,
        beam=beam,
        allow_copies=allow_copies,
        seed=seed,
    )
    emit(map(record, texts), as_json, output, show_label=label is None)


def vary(
    text: Annotated[str | None, Argument(help="The text to vary.")] = None,
    each: Annotated[Path | None, Option(metavar="FILE", help="Vary each line or row of a file instead.")] = None,
    n: Annotated[int, Option("-n", help="How many variations of each text.")] = 5,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    model: Model = None,
    distance: Annotated[float, Option(help="From 0, a word or so changed, to 1, little more than the topic.")] = 0.5,
    toward: Annotated[str | None, Option(metavar="LABEL", help="Move to this label's style.")] = None,
    output: Results = None,
    seed: Seed = None,
    device: Device = None,
    as_json: Json = False,
) -> None:
    """Write variations of a text.

    Example: unembed vary "where is my card?" --distance 0.3
    """
    from unembed.text.corpus import read_corpus, read_texts

    if (text is None) == (each is None) or (label_column and not each):
        raise UnembedError("Give either a text, or --each FILE with any --label-column.")
    check_distinct(output, each)
    texts, labels = [text or ""], None
    if each and label_column:
        corpus = read_corpus(each, text_column=text_column, label_column=label_column)
        texts, labels = corpus.sentences, corpus.labels
        print(corpus.summary(), file=sys.stderr)
    elif each:
        texts = read_texts(each, text_column=text_column)
    loaded = _load(model, device)
    results = loaded.vary_each(texts, n, distance=distance, labels=labels, toward=toward, seed=seed)
    records = (record(new, prompt) for prompt, variations in zip(texts, results, strict=True) for new in variations)
    emit(records, as_json, output, show_label=bool(labels))


def walk(
    start: Annotated[str, Argument(help="The first text.")],
    end: Annotated[str, Argument(help="The last text.")],
    model: Model = None,
    steps: Annotated[int, Option(help="How many sentences between them.")] = 5,
    seed: Seed = None,
    device: Device = None,
    as_json: Json = False,
) -> None:
    """Write the sentences that lie between two others.

    Example: unembed walk "where is my card?" "the fee is too high."
    """
    emit(map(record, _load(model, device).walk(start, end, steps, seed=seed)), as_json)


def encode(
    file: Annotated[Path, Argument(help="One text a line or row, or - for standard input.")],
    output: Annotated[Path, Option("-o", "--output", metavar="VECTORS.npy", help="File for the vectors.")],
    model: Model = None,
    text_column: TextColumn = None,
    device: Device = None,
) -> None:
    """Turn texts into vectors, one row each.

    Example: unembed encode texts.txt -o vectors.npy
    """
    from unembed.encoders.given import write_npy
    from unembed.text.corpus import read_texts

    texts = read_texts(file, text_column=text_column)
    write_npy(output, _load(model, device).encode(texts))


def decode(
    vectors: Annotated[Path, Argument(metavar="VECTORS.npy", help="One vector a row: .npy, safetensors or Parquet.")],
    model: Model = None,
    effort: Annotated[int, Option(help="Most rounds of correction; 0 keeps the first guess.")] = EFFORT,
    beam: Annotated[int, Option(help="Width of the search for the first guess; 1 is greedy.")] = 4,
    temperature: Annotated[float, Option(help="Above 0, sample instead of searching.")] = 0.0,
    seed: Seed = None,
    device: Device = None,
    as_json: Json = False,
) -> None:
    """Print the sentence that each vector says.

    Example: unembed decode vectors.npy --json
    """
    from unembed.encoders.given import read_vectors

    given, loaded = read_vectors(vectors), _load(model, device)
    emit(map(record, loaded.decode(given, effort=effort, beam=beam, temperature=temperature, seed=seed)), as_json)
