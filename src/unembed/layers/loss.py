"""Cross-entropy over an output layer, without ever holding all of its logits."""

from typing import Any

import torch
from torch import Tensor

from unembed.layers.basic import product, round_rows, with_round_rows

LOGITS_AT_ONCE = 2**21  # 4 MB in bfloat16, which stays in a CPU's cache


class _TokenLoss(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor, targets: Tensor, learning: bool) -> Tensor:
        low = weight.to(x.dtype)
        logits_of = product(low, bias)
        loss, d_x = x.new_zeros((), dtype=weight.dtype), []
        d_weight, d_bias = torch.zeros_like(weight), torch.zeros_like(bias)
        rows = round_rows(max(512, LOGITS_AT_ONCE // len(weight))) if x.is_cpu else len(x)
        for inputs, wanted in zip(x.split(rows), targets[:, None].split(rows), strict=True):
            count, inputs = len(inputs), with_round_rows(inputs)
            log_p = logits_of(inputs).log_softmax(1)
            hit = log_p.gather(1, wanted)
            loss -= hit.sum(dtype=loss.dtype)
            if learning:  # The gradient of the logits is p, less 1 at the target.
                d_logits = log_p.exp_().scatter_(1, wanted, hit.expm1())
                d_logits[count:] = 0
                d_x.append((d_logits @ low)[:count])
                d_weight += d_logits.T @ inputs
                d_bias += (d_logits.new_ones(1, len(inputs)) @ d_logits)[0]
        ctx.gradients = (torch.cat(d_x), d_weight, d_bias) if learning else ()
        return loss

    @staticmethod
    def backward(ctx: Any, scale: Tensor) -> tuple[Tensor | None, ...]:
        return *(gradient * scale for gradient in ctx.gradients), None, None


def token_loss(x: Tensor, weight: Tensor, bias: Tensor, targets: Tensor) -> Tensor:
    """Return the mean of -log softmax(x @ weight.T + bias)[target], in nats."""
    return _TokenLoss.apply(x, weight, bias, targets, torch.is_grad_enabled()) / len(targets)
