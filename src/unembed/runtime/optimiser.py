"""One update of a network: gradient clipping, then Adam, or Muon for its hidden matrices."""

from collections.abc import Iterable
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from unembed.runtime import team
from unembed.runtime.device import compute_dtype


@dataclass(frozen=True)
class Learning:
    rate: float
    weight_decay: float = 0.0
    clip: float = 1.0  # the largest norm of the whole gradient
    betas: tuple[float, float] = (0.9, 0.98)
    muon: bool = False


class Muon(torch.optim.Optimizer):
    """Momentum whose singular values are all pushed to about 1 (Jordan et al. 2024), scaled to Adam's size.

    `torch.optim.Muon` always works in bfloat16, which is very slow on a CPU that has to emulate it.
    """

    def __init__(self, matrices: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in group["params"]:
            if not self.state[weight]:
                self.state[weight]["momentum"] = torch.zeros_like(weight)
            momentum = self.state[weight]["momentum"].lerp_(weight.grad, 0.1)
            x = weight.grad.lerp_(momentum, 0.9).to(compute_dtype(weight.device))
            tall = x.shape[0] > x.shape[1]
            x = (x.T if tall else x) / (weight.grad.norm() + 1e-12)
            for _ in range(4):  # Newton-Schulz steps
                gram = x @ x.T
                x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
            weight.mul_(1 - group["lr"] * group["weight_decay"])
            weight.sub_(x.T if tall else x, alpha=group["lr"] * 0.2 * max(weight.shape) ** 0.5)


class Optimiser:
    def __init__(self, module: nn.Module, learning: Learning, shared: bool = True) -> None:
        """`shared` gradients are averaged over the processes that train together."""
        self.learning, self.shared = learning, shared
        self.parameters = [p for p in module.parameters() if p.requires_grad]
        hidden: list[Tensor] = []
        others: list[Tensor] = []
        for name, p in module.named_parameters():
            if p.requires_grad:
                (hidden if learning.muon and p.ndim == 2 and not name.endswith(("table", "bias")) else others).append(p)
        rate, decay = learning.rate, learning.weight_decay
        adam = torch.optim.AdamW(others, rate, learning.betas, weight_decay=decay, fused=True)
        self.parts = [adam, Muon(hidden, rate, decay)] if hidden else [adam]

    def scale_rate(self, factor: float) -> None:
        for part in self.parts:
            part.param_groups[0]["lr"] = self.learning.rate * factor

    def update(self, loss: Tensor) -> None:
        """Take one step down the loss. A gradient that is not finite changes nothing."""
        loss.backward(inputs=self.parameters)
        if self.shared:
            team.average([parameter.grad for parameter in self.parameters if parameter.grad is not None])
        if nn.utils.clip_grad_norm_(self.parameters, self.learning.clip, foreach=True).isfinite():
            for part in self.parts:
                part.step()
        for parameter in self.parameters:
            parameter.grad = None

    def state_dict(self) -> dict[str, Tensor]:
        return {
            f"{number}.{index}.{name}": tensor
            for number, part in enumerate(self.parts)
            for index, state in part.state_dict()["state"].items()
            for name, tensor in state.items()
        }

    def load_state_dict(self, tensors: dict[str, Tensor]) -> None:
        states = [part.state_dict() for part in self.parts]
        for key, tensor in tensors.items():
            number, index, name = key.split(".")
            states[int(number)]["state"].setdefault(int(index), {})[name] = tensor
        for part, state in zip(self.parts, states, strict=True):
            part.load_state_dict(state)
