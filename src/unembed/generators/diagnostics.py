"""How like real vectors a generator's are. A GAN's own losses say little about that."""

import torch
from torch import Tensor

COLLAPSED_BELOW = 0.5


def discrepancy(real: Tensor, fake: Tensor) -> float:
    """Return the maximum mean discrepancy under Gaussian kernels of three widths; 0 for equal sets."""
    within = torch.cdist(real, real).square()
    scale = within.mean().clamp_min(1e-12)

    def kernel(squares: Tensor) -> Tensor:
        return torch.stack([(-squares / (scale * width)).exp().mean() for width in (1 / 8, 1 / 3, 1)]).mean()

    squared = kernel(within) + kernel(torch.cdist(fake, fake).square()) - 2 * kernel(torch.cdist(real, fake).square())
    return squared.clamp_min(0).sqrt().item()


def spread(real: Tensor, fake: Tensor) -> float:
    """Return the mean distance to the nearest neighbour among generated vectors, over that among real ones.

    It is near 1 for a good generator, and near 0 for one that has collapsed onto one point or a few.
    """
    among_real, among_fake = (torch.cdist(x, x).fill_diagonal_(torch.inf).amin(1).mean() for x in (real, fake))
    return (among_fake / among_real.clamp_min(1e-12)).item()
