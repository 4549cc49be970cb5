"""The sizes and settings of sentence models. The paper's architecture is a preset of the shared parts."""

from dataclasses import dataclass

from unembed.decoders.gru import DecoderShape
from unembed.encoders.gru import EncoderShape
from unembed.generators.gan import GANRecipe
from unembed.generators.networks import GANShape
from unembed.runtime.optimiser import Learning


@dataclass(frozen=True)
class Recipe:
    encoder: EncoderShape
    decoder: DecoderShape
    gan: GANRecipe
    vocabulary: int
    batch_size: int
    learning: Learning
    dropout: float
    temperature: float  # the default for `sample`
    noise: float  # the share of noise at which `sample` decodes the generator's vectors


def default_recipe(sentences: int) -> Recipe:
    """An autoencoder over subwords with the noise dial, and a dense GAN. A small corpus gets smaller parts."""
    small = sentences < 4000
    return Recipe(
        encoder=EncoderShape("auto", embedding=128 if small else 192, hidden=128 if small else 256, width=256),
        decoder=DecoderShape(embedding=128 if small else 192, hidden=256 if small else 512),
        gan=GANRecipe(GANShape(False, 384), discriminator_steps=3, generator_steps=1, batch_size=128, rate=5e-4),
        vocabulary=4096,
        batch_size=min(max(sentences // 100, 16), 256),
        learning=Learning(4e-3, weight_decay=0.1, muon=True),
        dropout=0.2 if small else 0.0,
        temperature=0.65,
        noise=0.9,
    )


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
