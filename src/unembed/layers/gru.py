"""The GRU of the Skip-Thought GAN paper, which serves every encoder and decoder.

    r  = sigmoid(W_r x + U_r h + C_r v)
    z  = sigmoid(W_z x + U_z h + C_z v)
    c  = tanh(W x + U (r * h) + C v)
    h' = (1 - z) * h + z * c

The reset gate acts before the product with U; in `torch.nn.GRU` it acts after. The terms in x and v do not
depend on h, so they are computed for all steps at once. Their sum, in the order r, z, c, is the *drive*.
"""

from typing import Any

import torch
from torch import Tensor, nn

from unembed.layers.basic import Dense, Product, blank, product, round_rows
from unembed.layers.ragged import Ragged


def advance(drive: Tensor, h: Tensor, u_gates: Product, u: Product) -> tuple[Tensor, Tensor, Tensor]:
    """Take one step. Return the new state, the gates r and z side by side, and the candidate c."""
    width = h.shape[1]
    gates = u_gates(h).add_(drive[:, : 2 * width]).sigmoid_()
    c = u(gates[:, :width] * h).add_(drive[:, 2 * width :]).tanh_()
    return torch.lerp(h, c, gates[:, width:]), gates, c


class _Scan(torch.autograd.Function):
    """All steps of a ragged batch. The backward pass finds each weight's gradient in a single product."""

    @staticmethod
    def forward(
        ctx: Any,
        drive: Tensor,
        context: Tensor | None,
        h: Tensor,
        u_gates: Tensor,
        u: Tensor,
        sizes: list[int],
    ) -> Tensor:
        products = product(u_gates), product(u)
        trace = []
        for step in drive.split(sizes):
            before = h[: len(step)]
            h, gates, c = advance(step if context is None else step + context[: len(step)], before, *products)
            trace.append((before, gates, c, h))
        ctx.trace, ctx.sizes, ctx.has_context = trace, sizes, context is not None
        ctx.save_for_backward(u_gates, u)
        return torch.cat([step[-1] for step in trace])

    @staticmethod
    def backward(ctx: Any, d_states: Tensor) -> tuple[Tensor | None, ...]:
        aten = torch.ops.aten
        through_gates, through_u = (product(weight.T) for weight in ctx.saved_tensors)
        batch, width = ctx.sizes[0], d_states.shape[1]
        positions, rows = len(d_states), round_rows(len(d_states))
        # The drive's gradient in its two parts, and what U_r and U_z, and U, were applied to.
        stacks = [d_states.new_empty(rows, times * width) for times in (2, 1, 1, 1)]
        for stack in stacks:
            stack[positions:] = 0
        d_context = d_states.new_zeros(batch, 3 * width) if ctx.has_context else None
        carry = d_states.new_zeros(batch, width)
        steps = zip(ctx.trace, *(tensor[:positions].split(ctx.sizes) for tensor in (d_states, *stacks)), strict=True)
        for (h, gates, c, _), d_state, d_gates, d_inner, before, reset in reversed(list(steps)):
            r, z = gates[:, :width], gates[:, width:]
            d_h = carry[: len(h)].add_(d_state)
            d_c = d_h * z
            d_reset = through_u(aten.tanh_backward.grad_input(d_c, c, grad_input=d_inner))
            torch.mul(d_reset, h, out=d_gates[:, :width])
            torch.mul(c - h, d_h, out=d_gates[:, width:])
            aten.sigmoid_backward.grad_input(d_gates, gates, grad_input=d_gates)
            d_h.sub_(d_c).addcmul_(d_reset, r).add_(through_gates(d_gates))
            torch.mul(r, before.copy_(h), out=reset)
            if d_context is not None:
                d_context[: len(h), : 2 * width] += d_gates
                d_context[: len(h), 2 * width :] += d_inner
        d_gates, d_inner, befores, resets = stacks
        d_drive = torch.cat([d_gates, d_inner], 1)[:positions]
        return d_drive, d_context, carry, d_gates.T @ befores, d_inner.T @ resets, None


class GRU(nn.Module):
    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.input = Dense(inputs, 3 * hidden)
        self.u_gates = blank(2 * hidden, hidden)
        self.u = blank(hidden, hidden)

    def forward(self, x: Tensor, batch: Ragged, initial: Tensor | None = None, context: Tensor | None = None) -> Tensor:
        """Return the state after each position of the batch.

        :param x: (positions, inputs)
        :param initial: (batch, hidden), the state before the first step; zero by default.
        :param context: (batch, 3 * hidden), the terms C v.
        """
        h = x.new_zeros(len(batch.order), len(self.u)) if initial is None else initial[batch.order]
        context = None if context is None else context[batch.order]
        weights = self.u_gates.to(x.dtype), self.u.to(x.dtype)
        return _Scan.apply(self.input(x), context, h, *weights, batch.sizes)
