"""Adversarial training of a generator of vectors."""

import copy
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from unembed.generators.diagnostics import COLLAPSED_BELOW, discrepancy, spread
from unembed.generators.losses import LOSSES, gradient_penalty
from unembed.generators.networks import ColouredResidual, Discriminator, GANShape, Generator
from unembed.generators.variants import Variant
from unembed.layers.basic import initialise
from unembed.runtime.device import integers, seeded, uniform
from unembed.runtime.optimiser import Learning, Optimiser
from unembed.runtime.tasks import Task

PENALTY_WEIGHT = 10.0
WEIGHT_LIMIT = 0.05
UNCONDITIONED_SHARE = 0.3  # of a conditional GAN's examples, so that it can also generate from nothing
AVERAGING = 0.02  # The generator that is kept moves this far toward the trained one at each step.


@dataclass(frozen=True)
class GANRecipe:
    shape: GANShape
    discriminator_steps: int
    generator_steps: int
    batch_size: int
    rate: float


class Adversarial(Task):
    """Train a generator of rows like those of `vectors`.

    :param before: for each row, the row to condition on, or -1.
    :param describe: turns vectors into lines to show while training.
    """

    steps_per_check = 100
    patience = 10
    slowdown = 0.9

    def __init__(
        self,
        recipe: GANRecipe,
        variant: Variant,
        vectors: Tensor,
        before: Tensor,
        examples: tuple[np.ndarray, np.ndarray],
        describe: Callable[[Tensor], list[str]],
        rng: torch.Generator,
    ) -> None:
        self.recipe, self.variant, self.describe = recipe, variant, describe
        self.vectors, self.before = vectors, before
        self.training, self.held_out = (torch.as_tensor(rows, device=vectors.device) for rows in examples)
        self.held_out = self.held_out[:1000]
        self.trained = Generator(recipe.shape, vectors.shape[1]).to(vectors.device)
        self.discriminator = Discriminator(recipe.shape, vectors.shape[1], variant).to(vectors.device)
        initialise(self.trained, rng)
        initialise(self.discriminator, rng)
        if isinstance(self.trained.body, ColouredResidual):
            self.trained.body.match(vectors[self.training].float())
        self.generator = copy.deepcopy(self.trained).requires_grad_(False)
        self.module = nn.ModuleList([self.generator, self.trained, self.discriminator])
        learning = Learning(recipe.rate, clip=10.0, betas=(0.5, 0.9))
        self.optimisers = [Optimiser(self.discriminator, learning), Optimiser(self.trained, learning)]
        self.last_spread = 1.0  # at the latest check, whose weights may not be the ones kept

    def conditions(self, rows: Tensor, rng: torch.Generator) -> Tensor:
        before = self.before[rows]
        given = (before >= 0) & (uniform(rng, len(rows)) >= UNCONDITIONED_SHARE)
        return self.vectors[before] * given[:, None]

    def batch(self, rng: torch.Generator) -> tuple[Tensor, Tensor]:
        rows = self.training[integers(rng, len(self.training), self.recipe.batch_size)]
        return self.vectors[rows], self.conditions(rows, rng)

    def discriminator_step(self, rng: torch.Generator) -> float:
        real, conditions = self.batch(rng)
        with torch.no_grad():
            fake = self.trained(conditions, rng)

        def score(vectors: Tensor) -> Tensor:
            return self.discriminator(vectors, conditions)

        loss = LOSSES[self.variant.loss].discriminator(score(real), score(fake))
        if self.variant.penalty:
            loss = loss + PENALTY_WEIGHT * gradient_penalty(score, real, fake, rng)
        self.optimisers[0].update(loss)
        if self.variant.clips_weights:
            for weight in self.discriminator.parameters():
                weight.data.clamp_(-WEIGHT_LIMIT, WEIGHT_LIMIT)
        return loss.item()

    def generator_step(self, rng: torch.Generator) -> None:
        _, conditions = self.batch(rng)
        scores = self.discriminator(self.trained(conditions, rng), conditions)
        self.optimisers[1].update(LOSSES[self.variant.loss].generator(scores))

    def step(self, rng: torch.Generator) -> float:
        losses = [self.discriminator_step(rng) for _ in range(self.recipe.discriminator_steps)]
        for _ in range(self.recipe.generator_steps):
            self.generator_step(rng)
        for kept, now in zip(self.generator.state_dict().values(), self.trained.state_dict().values(), strict=True):
            if kept.is_floating_point():
                kept.lerp_(now, AVERAGING)
        return losses[-1]

    @torch.no_grad()
    def compare(self) -> tuple[Tensor, Tensor]:
        """Return the held-out vectors and as many generated ones, from the same noise each time."""
        rng = seeded(0, self.vectors.device)
        fake = self.generator(self.conditions(self.held_out, rng), rng)
        return self.vectors[self.held_out].float(), fake.float()

    def validate(self) -> float:
        real, fake = self.compare()
        self.last_spread = spread(real, fake)
        return discrepancy(real, fake)

    def spread(self) -> float:
        return spread(*self.compare())

    def scores(self) -> dict[str, float]:
        return {"spread": self.last_spread}

    def remarks(self) -> list[str]:
        lines = self.describe(self.compare()[1][:2])
        if self.last_spread < COLLAPSED_BELOW:
            lines.append(f"Mode collapse: generated vectors have {self.last_spread:.0%} of the real ones' spread.")
        return lines
