"""GAN objectives. Each is a function of the discriminator's raw scores for real and generated vectors."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from unembed.runtime.device import uniform


@dataclass(frozen=True)
class Loss:
    discriminator: Callable[[Tensor, Tensor], Tensor]  # of the real and the generated scores
    generator: Callable[[Tensor], Tensor]  # of the generated scores


LOSSES = {
    # -log D(x) - log(1 - D(G(z))), and the non-saturating -log D(G(z)), with D = sigmoid(score)
    "standard": Loss(
        lambda real, fake: F.softplus(-real).mean() + F.softplus(fake).mean(),
        lambda fake: F.softplus(-fake).mean(),
    ),
    "least-squares": Loss(
        lambda real, fake: ((real - 1).square().mean() + fake.square().mean()) / 2,
        lambda fake: (fake - 1).square().mean() / 2,
    ),
    "wasserstein": Loss(lambda real, fake: fake.mean() - real.mean(), lambda fake: -fake.mean()),
}


def gradient_penalty(score: Callable[[Tensor], Tensor], real: Tensor, fake: Tensor, rng: torch.Generator) -> Tensor:
    """Return the mean of (|grad score(x)| - 1)^2 at random points x between real and generated vectors."""
    between = torch.lerp(fake, real, uniform(rng, len(real), 1).to(real.dtype)).requires_grad_()
    (gradient,) = torch.autograd.grad(score(between).sum(), between, create_graph=True)
    return (gradient.float().norm(dim=1) - 1).square().mean()
