"""Generators and discriminators of vectors: dense, or convolutional in the manner of DCGAN."""

import math
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from unembed.generators.variants import Variant
from unembed.layers.basic import Dense, blank
from unembed.runtime.device import gaussian

SLOPE = 0.2  # of the discriminators' leaky ReLU
NOISE = 100  # entries of a convolutional generator's input
CONDITION = 64  # entries that a conditioning vector is projected to
CHANNELS = 16  # A vector is read as a signal of this many channels, whose length the convolutions halve twice.


@dataclass(frozen=True)
class GANShape:
    convolutional: bool
    hidden: int  # units of a dense layer, or channels of the narrowest convolution
    conditional: bool = False


class Convolution(nn.Module):
    """Kernel 4 and stride 2: it halves the length or, transposed, doubles it."""

    def __init__(self, inputs: int, outputs: int, transposed: bool = False) -> None:
        super().__init__()
        self.weight, self.bias, self.transposed = blank(outputs, inputs, 4), blank(outputs), transposed

    def forward(self, x: Tensor) -> Tensor:
        weight, bias = self.weight.to(x.dtype), self.bias.to(x.dtype)
        if self.transposed:
            return F.conv_transpose1d(x, weight.transpose(0, 1), bias, stride=2, padding=1)
        return F.conv1d(x, weight, bias, stride=2, padding=1)


class MinibatchFeatures(nn.Module):
    """Append how close each row is to the others of its batch (Salimans et al. 2016).

    With M = x T, feature b of row i is the mean over other rows j of exp(-|M[i, b] - M[j, b]|_1).
    """

    KERNELS, SIZE = 32, 4

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.project = Dense(inputs, self.KERNELS * self.SIZE)

    def forward(self, x: Tensor) -> Tensor:
        m = self.project(x).float().view(len(x), self.KERNELS, self.SIZE).permute(2, 0, 1).contiguous()
        closeness = (m[:, :, None] - m[:, None]).abs().sum(0).neg().exp()  # (rows, rows, kernels)
        return torch.cat([x, ((closeness.sum(1) - 1) / (len(x) - 1)).to(x.dtype)], 1)


class ColouredResidual(nn.Module):
    """mean + (z + f(z)) A. It starts as the Gaussian nearest to the data, which leaves f the finer shape."""

    mean: Tensor
    colour: Tensor

    def __init__(self, inputs: int, hidden: int, width: int) -> None:
        super().__init__()
        self.f = nn.Sequential(Dense(inputs, hidden), nn.ReLU(), Dense(hidden, hidden), nn.ReLU(), Dense(hidden, width))
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("colour", torch.zeros(width, width))

    def match(self, vectors: Tensor) -> None:
        variances, axes = torch.linalg.eigh(vectors.cpu().T.cov())
        self.mean.copy_(vectors.mean(0))
        self.colour.copy_(axes * variances.clamp_min(0).sqrt() @ axes.T)

    def forward(self, z: Tensor) -> Tensor:
        return (z[:, : len(self.mean)] + 0.3 * self.f(z)) @ self.colour.to(z.dtype) + self.mean.to(z.dtype)


def _length(width: int) -> int:
    """The signal's length at the narrow end of the convolutions."""
    return math.ceil(width / (4 * CHANNELS))


class Generator(nn.Module):
    def __init__(self, shape: GANShape, width: int) -> None:
        super().__init__()
        self.shape, self.width = shape, width
        self.noise = NOISE if shape.convolutional else width
        self.condition = Dense(width, CONDITION) if shape.conditional else None
        inputs, hidden = self.noise + CONDITION * shape.conditional, shape.hidden
        self.body: nn.Module
        if shape.convolutional:
            self.body = nn.Sequential(
                *(Dense(inputs, hidden * _length(width)), nn.Unflatten(1, (hidden, -1))),
                *(nn.BatchNorm1d(hidden), nn.ReLU(), Convolution(hidden, hidden // 2, transposed=True)),
                *(
                    nn.BatchNorm1d(hidden // 2),
                    nn.ReLU(),
                    Convolution(hidden // 2, CHANNELS, transposed=True),
                ),
                nn.Flatten(),
            )
        else:
            self.body = ColouredResidual(inputs, hidden, width)

    def forward(self, conditions: Tensor, rng: torch.Generator) -> Tensor:
        """Draw a vector for each row of `conditions`, in its precision. A row of zeros is no condition."""
        z = gaussian(rng, len(conditions), self.noise).to(conditions.dtype)
        if self.condition:
            z = torch.cat([z, self.condition(conditions)], 1)
        return self.body(z)[:, : self.width]


class Discriminator(nn.Module):
    """It has no batch normalisation, which would hide a batch's mean and spoil the gradient penalty."""

    def __init__(self, shape: GANShape, width: int, variant: Variant) -> None:
        super().__init__()
        hidden, act = shape.hidden, nn.LeakyReLU(SLOPE)
        if shape.convolutional:
            features = hidden * _length(width)
            self.body = nn.Sequential(
                *(nn.ZeroPad1d((0, -width % (4 * CHANNELS))), nn.Unflatten(1, (CHANNELS, -1))),
                *(Convolution(CHANNELS, hidden // 2), act, Convolution(hidden // 2, hidden), act),
                *(nn.Flatten(), Dense(features, 2 * hidden), act),
            )
            hidden *= 2
        else:
            self.body = nn.Sequential(Dense(width, hidden), act, Dense(hidden, hidden), act)
        self.condition = Dense(width, hidden) if shape.conditional else None
        self.minibatch = MinibatchFeatures(hidden) if variant.minibatch else nn.Identity()
        self.score = Dense(hidden + MinibatchFeatures.KERNELS * variant.minibatch, 1)

    def forward(self, vectors: Tensor, conditions: Tensor) -> Tensor:
        features = self.body(vectors)
        scores = self.score(self.minibatch(features).float())[:, 0]
        if self.condition:  # how well the vector suits its condition, as an inner product
            scores = scores + (features * self.condition(conditions)).float().mean(1)
        return scores
