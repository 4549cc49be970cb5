"""The noise dial, which lets one decoder span exact decoding and a plain language model.

In training a random share s of each vector's variance is replaced by Gaussian noise, and the decoder is told
s. At 0 it learns to follow the vector exactly, and at 1 to ignore it. In between it follows the gist, which
forgives a vector that no real text has, such as a GAN's. Vectors have entries of about unit variance.
"""

import torch
from torch import Tensor

from unembed.runtime.device import gaussian, uniform

DIAL_FEATURES = 4


def blur(vectors: Tensor, noise: Tensor | float, rng: torch.Generator) -> Tensor:
    """Return sqrt(1 - s) v + sqrt(s) e, where s is `noise`: one share, or a column of them."""
    return ((1 - noise) ** 0.5 * vectors + noise**0.5 * gaussian(rng, *vectors.shape)).to(vectors.dtype)


def training_noise(count: int, exact: float, blind: float, rng: torch.Generator, skew: float = 2) -> Tensor:
    """Draw a column of shares: `exact` of them 0, `blind` of them 1, and the rest nearer to 1 the more the `skew`.

    A wide vector still identifies its text when most of it is noise, so that is where there is most to learn.
    """
    place = (uniform(rng, count, 1) - exact) / (1 - exact - blind)
    return 1 - (1 - place.clamp(0, 1)) ** skew


def with_dial(vectors: Tensor, noise: Tensor | float) -> Tensor:
    """Return the decoder's input: the vector, faded out as it nears pure noise, and features of the share."""
    signal = (1 - torch.as_tensor(noise, device=vectors.device)).expand(len(vectors), 1)
    features = 4 * torch.cat([signal, signal**0.5, signal**0.25, 1 - signal], 1)
    return torch.cat([vectors * signal**0.25, features], 1).to(vectors.dtype)
