"""From a corpus to a sentence model: encoder, decoder, generator, then the calibration of its samples."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from torch import Tensor

from unembed.encoders.expansion import expand
from unembed.encoders.gru import CombineSkip
from unembed.encoders.pretrained import MINILM, OWNER
from unembed.encoders.vector_files import read_word_vectors
from unembed.errors import UnembedError, check_choice
from unembed.generators.diagnostics import COLLAPSED_BELOW
from unembed.generators.variants import Variant
from unembed.layers.ragged import Sequences
from unembed.runtime.device import compute_dtype, seeded
from unembed.runtime.folder import holds_model
from unembed.runtime.hub import Base
from unembed.runtime.loop import Run
from unembed.runtime.tasks import split
from unembed.sentences import outside
from unembed.sentences.calibration import calibrate
from unembed.sentences.decoding import TextDecoder
from unembed.sentences.encoding import OutsideEncoder, SentenceEncoder, TextEncoder
from unembed.sentences.examples import Examples
from unembed.sentences.labels import Labels, token_counts
from unembed.sentences.model import SentenceModel
from unembed.sentences.recipes import PRESETS, Recipe, adapter_recipe, default_recipe, reading_recipe
from unembed.sentences.skip_thought import fit_skip_thoughts
from unembed.sentences.stages import fit_adapter, fit_autoencoder, fit_decoder, fit_gan
from unembed.sentences.storage import Parts
from unembed.sentences.summary import summarise
from unembed.text.copies import Memory
from unembed.text.corpus import Corpus
from unembed.text.language import is_english

MOST_GAN_VECTORS = 60_000
EXPANSION_WORDS = 200_000  # rows read from a word-vector file
DECODER_SHARE = 0.92  # of the budget; the rest is for the generator and calibration
LONGEST_REST = 90.0  # seconds, past which they gain nothing


@dataclass(frozen=True)
class Choices:
    """The options of `unembed.train` that shape the model."""

    preset: str | None
    generator: str
    encoder: str | Path | None
    decoder: str | Path | None
    word_vectors: str | Path | None
    pretrained: bool
    vectors: ArrayLike | str | Path | None = field(repr=False)


def fit_model(corpus: Corpus, choices: Choices, run: Run) -> SentenceModel:
    variant, examples = Variant.named(choices.generator), Examples.of(corpus, labelled=not choices.preset)
    source = _named_encoder(choices, run)
    given = None if choices.vectors is None else outside.given_vectors(choices.vectors, examples)
    recipe = _recipe(examples, choices, source)
    inputs = repr((recipe, choices, None if given is None else given[:1000].sum().item()))
    run.begin([inputs, *examples.corpus.sentences, *(corpus.labels or ())])
    run.reporter.say(corpus.summary())
    if examples.disguised:
        run.reporter.say(f"Swapped addresses, long numbers or keys for random ones in {examples.disguised:,} of them.")
    memory = Memory.of(examples.texts)

    encoder, decoder, rows, vectors = _fit_coders(examples, recipe, choices, source, given, run)
    shape = max(len(examples.label_counts), 1), len(decoder.tokeniser)
    seen = token_counts(Sequences(decoder.tokeniser.encode(examples.texts)), examples.labels, shape)
    labels = Labels.fit(examples.label_counts, seen, vectors, examples.labels[rows])
    # One GAN learns what is left of the vectors when each label's own place is taken out.
    residuals = vectors - labels.offsets.to(vectors)[examples.labels[rows]] if labels.counts else vectors
    before = examples.before if choices.preset else np.full(len(rows), -1)
    calibrated = not (choices.preset or choices.decoder)  # A language model writes too slowly for it.
    gan = fit_gan(residuals, before, decoder, variant, recipe, run, 1.0 if choices.preset else 0.25)
    if (spread := gan.spread()) < COLLAPSED_BELOW:
        run.reporter.say(f"The generator has collapsed (spread {spread:.2f}). Train longer, or use wgan-gp.")

    parts = Parts(encoder, decoder, gan.generator, labels, memory, recipe.temperature, recipe.noise)
    if calibrated:
        parts = calibrate(parts, examples.texts, examples.labels, seeded(run.options.seed, run.device), run.deadline)
    held_out = np.flatnonzero(np.isin(rows, split(len(examples.texts), run.options.seed)[1]))
    scores, lines = summarise(parts, [examples.texts[row] for row in rows[held_out]], vectors[held_out])
    trained = {
        "sentences": len(examples.texts),
        "preset": choices.preset,
        "generator": choices.generator,
        "from English weights": recipe.warm,
    }
    saved = run.finish(replace(parts, record={"training": trained, "scores": scores}).store())
    run.reporter.say("\n".join(lines))
    return SentenceModel(Parts.restore(saved, run.device))  # so that it behaves exactly as it will when loaded


def _named_encoder(choices: Choices, run: Run) -> SentenceEncoder | Base | None:
    """The encoder of one of our models, or a sentence-transformers model."""
    name = choices.encoder or (MINILM if choices.decoder and choices.vectors is None else None)
    if name and holds_model(Path(name).expanduser()):
        return SentenceModel.load(Path(name), device=run.options.device).parts.encoder
    return Base.named(name, OWNER) if name else None


def _recipe(examples: Examples, choices: Choices, source: SentenceEncoder | Base | None) -> Recipe:
    count, ours = len(examples.texts), isinstance(source, TextEncoder)
    skip_thought = isinstance(source.network, CombineSkip) if isinstance(source, TextEncoder) else not source
    if choices.word_vectors and not (skip_thought and (ours or choices.preset) and choices.vectors is None):
        raise UnembedError("--word-vectors expands a skip-thought encoder. Add a paper preset, or leave it out.")
    if (choices.preset and choices.decoder) or (ours and choices.vectors is not None):
        raise UnembedError("A preset has its own decoder, and a model's encoder its own vectors. Leave one out.")
    if choices.preset:
        check_choice("preset", choices.preset, PRESETS)
        return PRESETS[choices.preset]
    if choices.decoder:
        return adapter_recipe(count)
    if not ours and (source or choices.vectors is not None):
        return reading_recipe(count)
    return default_recipe(count, choices.pretrained and not ours and is_english(examples.texts))


def _fit_coders(
    examples: Examples,
    recipe: Recipe,
    choices: Choices,
    source: SentenceEncoder | Base | None,
    given: Tensor | None,
    run: Run,
) -> tuple[SentenceEncoder, TextDecoder, np.ndarray, Tensor]:
    """Return the encoder, the decoder, some rows of the examples, and their standardised vectors."""
    texts, dtype = examples.texts, compute_dtype(run.device)
    rows = np.linspace(0, len(texts) - 1, min(len(texts), MOST_GAN_VECTORS)).round().astype(int)
    share = 0.7 if choices.preset else max(DECODER_SHARE, 1 - LONGEST_REST / max(run.seconds_left, 1))
    encoder: SentenceEncoder
    if given is not None or isinstance(source, Base | OutsideEncoder):
        base = source.base if isinstance(source, OutsideEncoder) else source if isinstance(source, Base) else None
        encoder, vectors = outside.fit_space(texts, base, given, rows, run)
    elif isinstance(source, TextEncoder) or choices.preset:
        words = choices.word_vectors and read_word_vectors(choices.word_vectors, limit=EXPANSION_WORDS)
        encoder = source or fit_skip_thoughts(examples.corpus, recipe, run, share=0.45)
        if words and isinstance(encoder.network, CombineSkip):
            encoder = TextEncoder(*expand(encoder.tokeniser, encoder.network, words, texts))
        vectors = encoder.encode(texts, dtype)
    else:
        encoder, decoder = fit_autoencoder(examples, recipe, run, share)
        return encoder, decoder, rows, encoder.encode([texts[row] for row in rows], dtype)
    if choices.decoder:
        decoder = fit_adapter(examples, vectors, Base.named(choices.decoder), recipe, run, share)
    else:
        known = encoder if isinstance(encoder, OutsideEncoder) and not choices.preset else None
        decoder = fit_decoder(examples, vectors, recipe, run, share, known)
    return (
        (encoder, decoder, np.arange(len(texts)), vectors)
        if choices.preset
        else (encoder, decoder, rows, vectors[rows])
    )
