"""What the training loop trains, and the usual case: a loss over a set of examples."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor, nn

from unembed.runtime import team
from unembed.runtime.device import seeded
from unembed.runtime.optimiser import Learning, Optimiser

MOST_HELD_OUT = 2000


class Task(ABC):
    module: nn.Module  # everything that is saved in a checkpoint, and kept when validation is best
    optimisers: list[Optimiser]
    steps_per_check: int
    check_cost = 1.0  # roughly how many steps a check takes as long as
    patience = 3  # checks in a row without improvement that end training
    slowdown = 0.5  # the factor that each such check puts on the learning rate

    @abstractmethod
    def step(self, rng: torch.Generator) -> float:
        """Learn from one batch and return its loss."""

    @abstractmethod
    def validate(self) -> float:
        """Return a loss on held-out examples. The same weights give the same number."""

    def scores(self) -> dict[str, float]:
        """Return what else to plot of the check just made."""
        return {}

    def remarks(self) -> list[str]:
        """Return lines to show the user after a check."""
        return []


def split(count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the indices to train on, and those held out for validation: a twentieth, up to a limit."""
    order = np.random.default_rng(seed).permutation(count)
    held_out = min(max(count // 20, 2), MOST_HELD_OUT)
    return order[held_out:], order[:held_out]


class Fitting(Task):
    """Minimise `loss(indices, rng)` over shuffled batches. The module is in eval mode for validation."""

    def __init__(
        self,
        module: nn.Module,
        loss: Callable[[np.ndarray, torch.Generator], Tensor],
        examples: tuple[np.ndarray, np.ndarray],
        batch_size: int,
        learning: Learning,
    ) -> None:
        self.module, self.loss = module, loss
        self.training, self.held_out = examples
        self.batch_size = min(batch_size, len(self.training))
        self.optimisers = [Optimiser(module, learning)]
        self.steps_per_check = min(max(len(self.training) // self.batch_size, 40), 1000)
        self.check_cost = len(self.held_out) / self.batch_size / 3
        self.losses: list[float] = []  # since the last check
        self.batches: Iterator[np.ndarray] = iter(())

    def step(self, rng: torch.Generator) -> float:
        if (indices := next(self.batches, None)) is None:
            own = self.training[team.rank() :: team.size()]
            order = torch.randperm(len(own), generator=rng, device=rng.device).cpu().numpy()
            self.batches = iter(np.array_split(own[order], min(len(self.training) // self.batch_size, len(own))))
            indices = next(self.batches)
        loss = self.loss(indices, rng)
        self.optimisers[0].update(loss)
        self.losses.append(loss.item())
        return self.losses[-1]

    def scores(self) -> dict[str, float]:
        losses, self.losses = self.losses, []
        return {"training": float(np.mean(losses))}

    @torch.no_grad()
    def validate(self) -> float:
        rng = seeded(0, next(self.module.parameters()).device)
        batches = np.array_split(self.held_out, -(-len(self.held_out) // (2 * self.batch_size)))
        return float(np.mean([self.loss(indices, rng).item() for indices in batches]))
