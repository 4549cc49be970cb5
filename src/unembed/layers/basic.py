"""Dense layers, dropout and initialisation that draw only on the random source that they are given.

Weights are kept in float32 and cast to the type of the input, so the caller sets the precision.
"""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from unembed.runtime.device import gaussian, uniform

Product = Callable[[Tensor], Tensor]

FEWEST_COARSE_ROWS = 64


def blank(*shape: int) -> nn.Parameter:
    """A parameter that `initialise` or a saved model will fill."""
    return nn.Parameter(torch.empty(shape))


def initialise(module: nn.Module, rng: torch.Generator) -> None:
    """Draw each matrix with variance 1 / fan-in and zero each bias."""
    for name, parameter in module.named_parameters():
        if name.endswith("bias"):
            parameter.data.zero_()
        elif parameter.ndim > 1:
            parameter.data.copy_(gaussian(rng, *parameter.shape) * parameter[0].numel() ** -0.5)


def round_rows(rows: int) -> int:
    """Round up to one of eight sizes between powers of two, and to a multiple of 8.

    oneDNN compiles and keeps a kernel for every shape of product that it meets. Ragged batches have so many
    shapes that this would take a fifth of the time and over a gigabyte.
    """
    return rows + -rows % max(8, 2 ** (rows.bit_length() - 4))


def with_round_rows(x: Tensor) -> Tensor:
    """Append rows of zeros up to `round_rows`."""
    spare = round_rows(len(x)) - len(x)
    return torch.cat([x, x.new_zeros(spare, x.shape[1])]) if spare and x.is_cpu else x


def product(weight: Tensor, bias: Tensor | None = None, gelu: bool = False) -> Product:
    """Return x -> x @ weight.T + bias, or its GELU, without gradients, for a weight that is used many times.

    On x86 the weight is laid out once in oneDNN's blocked form, which a plain product redoes on each call.
    """
    weight = weight.detach()
    bias = None if bias is None else bias.detach().to(weight.dtype)
    on_x86 = weight.is_cpu and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    if not (on_x86 and torch.backends.mkldnn.is_available() and weight.dtype != torch.float64):
        return lambda x: F.gelu(F.linear(x, weight, bias)) if gelu else F.linear(x, weight, bias)
    packed = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), 128)
    linear = torch.ops.mkldnn._linear_pointwise.default
    then, variant = ("gelu", "none") if gelu else ("none", "")
    return lambda x: linear(with_round_rows(x), packed, bias, then, [], variant)[: len(x)]


def coarse_product(weight: Tensor, bias: Tensor | None = None) -> Product:
    """Like `product`, but with both sides rounded to a byte where that is faster: twice, for an error of about 1%."""
    fine = product(weight, bias)
    if not (weight.is_cpu and weight.dtype == torch.bfloat16):  # A CPU with bfloat16 also has 8-bit dot products.
        return fine
    steps = weight.detach().float().abs().amax(1).clamp_min(1e-12) / 127
    packed = torch.ops.onednn.qlinear_prepack((weight.detach() / steps[:, None]).round().to(torch.int8), None)
    zeros, bias = torch.zeros_like(steps, dtype=torch.long), None if bias is None else bias.detach().float()
    linear, middle = torch.ops.onednn.qlinear_pointwise.default, weight.new_full((), 128)

    def multiply(x: Tensor) -> Tensor:
        if len(x) < FEWEST_COARSE_ROWS:
            return fine(x)
        step = max(-x.amin().item(), x.amax().item(), 1e-12) / 126
        # Near 128, bfloat16 has no finer steps than halves, so the sum also does the rounding.
        codes = with_round_rows(torch.add(middle, x, alpha=1 / step).to(torch.uint8))
        return linear(codes, step, 128, packed, steps, zeros, bias, 1.0, 0, x.dtype, "none", [], "")[: len(x)]

    return multiply


def dropout(x: Tensor, rate: float, rng: torch.Generator | None) -> Tensor:
    """Zero a share of the entries. Without a random source change nothing."""
    if rng is None or not rate:
        return x
    return x * (uniform(rng, *x.shape) >= rate).to(x.dtype).div_(1 - rate)


class Dense(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = blank(outputs, inputs)
        self.bias = blank(outputs)

    def forward(self, x: Tensor) -> Tensor:
        y = F.linear(with_round_rows(x), self.weight.to(x.dtype), self.bias.to(x.dtype))
        return y if len(y) == len(x) else y[: len(x)]

    def frozen(self, dtype: torch.dtype) -> Product:
        return product(self.weight.to(dtype), self.bias)


class Embedding(nn.Module):
    """A table of token vectors whose entries start with variance 1."""

    def __init__(self, vocabulary: int, width: int) -> None:
        super().__init__()
        self.table = blank(vocabulary, width)

    def forward(self, tokens: Tensor, dtype: torch.dtype) -> Tensor:
        return F.embedding(tokens, self.table).to(dtype) * self.table.shape[1] ** 0.5
