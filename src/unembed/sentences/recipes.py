"""The sizes and settings of sentence models. The paper's architecture is a preset of the shared parts."""

from dataclasses import dataclass, replace

from unembed.decoders.gru import DecoderShape
from unembed.decoders.language_model import AdapterShape
from unembed.encoders.gru import EncoderShape
from unembed.generators.gan import GANRecipe
from unembed.generators.networks import GANShape
from unembed.runtime.optimiser import Learning


@dataclass(frozen=True)
class Recipe:
    encoder: EncoderShape
    decoder: DecoderShape | AdapterShape
    gan: GANRecipe
    vocabulary: int
    batch_size: int
    learning: Learning
    dropout: float
    temperature: float  # the default for `sample`
    noise: float  # the share of noise at which `sample` decodes the generator's vectors
    warm: bool = False  # start from the bundled English weights
    exact: float = 0.2  # the share of training examples whose vector has no noise
    blind: float = 0.1  # and of those whose vector is all noise
    skew: float = 2.0  # how much the others lean toward noise


def default_recipe(sentences: int, warm: bool = False) -> Recipe:
    """An autoencoder over subwords with the noise dial, and a dense GAN. Less text gets more regularisation."""
    embedding, reader, writer = (128, 128, 256) if sentences < 4000 and not warm else (192, 256, 512)
    # With text enough, exact decoding comes easily, and most of the work can go to what `sample` needs.
    exact, blind, skew = (0.2, 0.1, 2.0) if sentences < 4000 else (0.1, 0.2, 4.0)
    return Recipe(
        encoder=EncoderShape("auto", embedding, reader, width=256),
        decoder=DecoderShape(embedding, writer),
        gan=GANRecipe(GANShape(False, 384), discriminator_steps=3, generator_steps=1, batch_size=128, rate=5e-4),
        vocabulary=4096 if sentences < 100_000 else 8192,
        batch_size=min(max(sentences // 100, 16), 256),
        learning=Learning(2e-3 if warm and sentences < 4000 else 4e-3, weight_decay=0.1, muon=True),
        dropout=0.3 if sentences < 4000 else 0.1 if sentences < 20_000 else 0.05 if sentences < 100_000 else 0.0,
        temperature=0.7 if sentences < 4000 else 0.6,
        noise=0.94,
        warm=warm,
        exact=exact,
        blind=blind,
        skew=skew,
    )


def reading_recipe(sentences: int) -> Recipe:
    """A decoder for another encoder's vectors. They are harder to read than our own, so more of its work is exact."""
    recipe, large = default_recipe(sentences), sentences >= 100_000
    decoder = DecoderShape(384, 768, digest=1536) if large else DecoderShape(384, 512, digest=1024)
    return replace(
        recipe,
        decoder=decoder if sentences >= 4000 else recipe.decoder,
        batch_size=512 if large else recipe.batch_size,
        learning=Learning(3e-3 if large else 4e-3, weight_decay=0.1, muon=True),
        dropout=0.05 if large else 0.2 if sentences >= 20_000 else 0.3,
        exact=0.5,
        blind=0.03,
        skew=2.0,
        temperature=0.7,
    )


def adapter_recipe(sentences: int) -> Recipe:
    """A pretrained language model as the decoder."""
    return replace(reading_recipe(sentences), decoder=AdapterShape(), batch_size=16, learning=Learning(1e-3), noise=0.8)


def _paper(embedding: int, half: int, decoder: int, vocabulary: int, batch_size: int, rate: float) -> Recipe:
    return Recipe(
        encoder=EncoderShape("combine-skip", embedding, hidden=half, width=2 * half),
        decoder=DecoderShape(embedding, decoder, through_state=False, tied=False, dial=False),
        gan=GANRecipe(GANShape(True, 128), discriminator_steps=1, generator_steps=2, batch_size=64, rate=5e-4),
        vocabulary=vocabulary,
        batch_size=batch_size,
        learning=Learning(rate, clip=5.0),
        dropout=0.0,
        temperature=0.0,
        noise=0.0,
    )


PRESETS = {
    "paper": _paper(embedding=620, half=2400, decoder=1600, vocabulary=20_000, batch_size=16, rate=3e-4),
    "paper-small": _paper(embedding=128, half=192, decoder=384, vocabulary=8000, batch_size=128, rate=3e-3),
}
