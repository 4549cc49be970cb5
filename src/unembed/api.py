"""The verbs of the library. Each imports what it needs when called, so that importing Unembed is instant."""

from __future__ import annotations

import time
from pathlib import Path
from typing import TYPE_CHECKING

from unembed.errors import UnembedError

if TYPE_CHECKING:
    from collections.abc import Iterable

    from numpy.typing import ArrayLike

    from unembed.sentences.model import SentenceModel
    from unembed.text.corpus import Source
    from unembed.words.model import WordModel

EFFORT = 8  # the default rounds of correction in `decode`


def _path(path: str | Path | None) -> Path | None:
    return None if path is None else Path(path).expanduser()


def train(
    corpus: Source,
    output: str | Path | None = None,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    labels: Iterable[str] | None = None,
    pretrained: bool = True,
    preset: str | None = None,
    generator: str = "wgan-gp",
    encoder: str | Path | None = None,
    vectors: ArrayLike | str | Path | None = None,
    decoder: str | Path | None = None,
    word_vectors: str | Path | None = None,
    minutes: float | None = None,
    resume: bool = False,
    seed: int = 0,
    device: str | None = None,
    progress: bool = False,
) -> SentenceModel:
    """Train a sentence model.

    :param corpus: a file or folder, a list of `Path`s, or an iterable of the texts themselves.
    :param output: the folder for the model and its checkpoints. Without it nothing is written.
    :param text_column: the column of a table that holds the text.
    :param label_column: the column that holds each text's label. A folder's sub-folders are labels by themselves.
    :param labels: a label for each text, where the corpus is an iterable of texts.
    :param pretrained: let an English corpus start from the bundled weights.
    :param preset: "paper" or "paper-small", for the Skip-Thought GAN's architecture.
    :param generator: "gan", "lsgan" or "wgan", followed by "-gp", "-minibatch", both or neither.
    :param encoder: in place of training one: a sentence-transformers model's name or folder, or one of our folders.
    :param vectors: each text's vector, in order: an array, or a `.npy`, safetensors or Parquet file.
    :param decoder: the name or folder of a causal language model to adapt, in place of training a GRU.
    :param word_vectors: a word-vector file that lets a skip-thought encoder read the words that it lacks.
    :param minutes: a budget for the whole call. Without it training stops when validation loss does.
    :param resume: go on from the checkpoint that an interrupted call left in `output`.
    :param device: "cpu", "cuda" or "mps". The default is the best one present.
    :param progress: report on standard error.
    """
    started = time.monotonic()
    from unembed.runtime.loop import Run, RunOptions
    from unembed.sentences.training import Choices, fit_model
    from unembed.text.corpus import read_corpus

    run = Run(RunOptions(_path(output), minutes, resume, seed, device, progress, started))
    if preset and (label_column or labels is not None):
        raise UnembedError("The paper's architecture has no labels. Leave out the preset or the labels.")
    read = read_corpus(corpus, text_column=text_column, label_column=label_column, labels=labels)
    return fit_model(read, Choices(preset, generator, encoder, decoder, word_vectors, pretrained, vectors), run)


def train_words(
    vectors: str | Path,
    output: str | Path | None = None,
    *,
    preset: str = "default",
    language: str | None = None,
    max_words: int = 50_000,
    hidden: int | None = None,
    dropout: float | None = None,
    weight_decay: float | None = None,
    training_noise: float | None = None,
    minutes: float | None = None,
    resume: bool = False,
    seed: int = 0,
    device: str | None = None,
    progress: bool = False,
) -> WordModel:
    """Train a word model. The options that it shares with `train` mean the same.

    :param vectors: a GloVe, word2vec or fastText file, or a spaCy pipeline's folder or package name.
    :param preset: "default", or "blog" for a 1,500-unit GRU that gets the vector as its initial state.
    :param language: a wordfreq code such as "en". Its word list then says which words are real and common.
    :param max_words: how many words the model keeps as meanings. The decoder learns from twice as many.
    :param hidden: the GRU's units, in place of the preset's; so too `dropout` and `weight_decay`.
    :param training_noise: the standard deviation of noise added to each entry of a vector, whose own is 1.
    """
    started = time.monotonic()
    from unembed.runtime.loop import Run, RunOptions
    from unembed.words.training import fit_model, word_recipe

    recipe = word_recipe(preset, hidden, dropout, weight_decay, training_noise)
    run = Run(RunOptions(_path(output), minutes, resume, seed, device, progress, started))
    return fit_model(vectors, recipe, run, max_words=max_words, language=language)


def load(folder: str | Path, *, device: str | None = None) -> SentenceModel | WordModel:
    """Open a folder written by `train` or `train_words`, or fetch one from the Hugging Face Hub as "owner/name".

    Word models always run on the CPU.
    """
    from unembed.runtime.folder import read_kind
    from unembed.runtime.hub import located
    from unembed.sentences.model import SentenceModel
    from unembed.words.model import WordModel

    with located(folder) as found:
        return WordModel.load(found) if read_kind(found) == "words" else SentenceModel.load(found, device=device)
