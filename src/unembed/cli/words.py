"""The commands of the word model."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import unembed
from unembed.cli.options import Device, Json, Minutes, Output, Resume, Seed, TrainingSeed
from unembed.cli.tables import show_table
from unembed.errors import UnembedError
from unembed.text.results import record
from unembed.text.writing import json_lines


def coin(
    meaning: Annotated[list[str] | None, Argument(help="A word or phrase. Weigh a word as in database:2.")] = None,
    each: Annotated[Path | None, Option(metavar="FILE", help="Coin for each line of a file instead.")] = None,
    n: Annotated[int, Option("-n", help="How many words for each meaning.")] = 10,
    prefix: Annotated[str, Option(help="Letters that every word begins with.")] = "",
    suffix: Annotated[str, Option(help="Letters that every word ends with.")] = "",
    avoid: Annotated[list[str] | None, Option(metavar="WORD", help="Keep away from this word. Repeatable.")] = None,
    like: Annotated[list[str] | None, Option(metavar="WORD", help="More like this coined word. Repeatable.")] = None,
    min_length: Annotated[int | None, Option(help="Fewest letters.")] = None,
    max_length: Annotated[int | None, Option(help="Most letters.")] = None,
    noise: Annotated[
        float | None, Option(metavar="SIGMA", help="Stray from the meaning. Default: 0, or 0.5 with --beam.")
    ] = None,
    beam: Annotated[int | None, Option(metavar="K", help="Use the decoder alone, with a beam this wide.")] = None,
    allow_real: Annotated[bool, Option("--allow-real", help="With --beam, keep real words too.")] = False,
    model: Annotated[str | None, Option(metavar="DIR", help="Folder written by `train-words`, or Hub name.")] = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Coin new words that mean something.

    Example: unembed coin fast reliable database:2 --max-length 9
    """
    if bool(meaning) == bool(each):
        raise UnembedError("Give either a meaning or --each FILE, as in: unembed coin musical.")
    if each:
        from unembed.text.corpus import read_texts

        prompts = read_texts(each)
    else:
        prompts = [" ".join(meaning or ())]
    loaded = unembed.WordModel.load(model) if model else unembed.WordModel.bundled()
    failures = []
    for prompt in prompts:
        try:
            words = loaded.coin(
                prompt,
                n,
                prefix=prefix,
                suffix=suffix,
                avoid=avoid or (),
                like=like or (),
                min_length=min_length,
                max_length=max_length,
                noise=noise,
                beam=beam,
                allow_real=allow_real,
                seed=seed,
            )
        except UnembedError as error:  # One bad line does not cost the rest of a file.
            failures.append(f"{prompt}: {error}" if each else str(error))
        else:
            _show(words, prompt, as_json, labelled=bool(each), with_probability=bool(beam))
    if failures:
        more = f" {len(failures) - 1} more of the meanings failed." if len(failures) > 1 else ""
        raise UnembedError(failures[0] + more)


def _show(words: list["unembed.Coinage"], prompt: str, as_json: bool, labelled: bool, with_probability: bool) -> None:
    if as_json:
        sys.stdout.writelines(json_lines(record(word, prompt) for word in words))
    elif not sys.stdout.isatty():
        print(*(f"{prompt}\t{word}" if labelled else word for word in words), sep="\n")
    elif with_probability:
        rows = [[word.text, f"{word.probability:.2g}", f"{word.fluency:.2f}", word.nearest] for word in words]
        show_table([prompt, "Probability", "Fluency", "Nearest word"], rows)
    else:
        rows = [[word.text, f"{word.meaning:.2f}", f"{word.fluency:.2f}", " + ".join(word.echoes)] for word in words]
        show_table([prompt, "Meaning", "Fluency", "Echoes"], rows)


def train_words(
    vectors: Annotated[str, Argument(help="A GloVe, word2vec or fastText file, or a spaCy pipeline.")],
    output: Output,
    preset: Annotated[str, Option(help="default, or blog: 1,500 units, the vector as initial state.")] = "default",
    language: Annotated[str | None, Option(help="Code of the list of real words to use, such as en.")] = None,
    max_words: Annotated[int, Option(help="How many words to keep as meanings.")] = 50_000,
    hidden: Annotated[int | None, Option(help="GRU units, in place of the preset's.")] = None,
    dropout: Annotated[float | None, Option(help="In place of the preset's.")] = None,
    weight_decay: Annotated[float | None, Option(help="In place of the preset's.")] = None,
    training_noise: Annotated[float | None, Option(metavar="SIGMA", help="Noise added to the vectors.")] = None,
    minutes: Minutes = None,
    resume: Resume = False,
    seed: TrainingSeed = 0,
    device: Device = None,
) -> None:
    """Learn to spell words from their vectors, for `coin --model`.

    Example: unembed train-words glove.6B.100d.txt -o model --language en --minutes 10
    """
    unembed.train_words(
        vectors,
        output,
        preset=preset,
        language=language,
        max_words=max_words,
        hidden=hidden,
        dropout=dropout,
        weight_decay=weight_decay,
        training_noise=training_noise,
        minutes=minutes,
        resume=resume,
        seed=seed,
        device=device,
        progress=True,
    )
