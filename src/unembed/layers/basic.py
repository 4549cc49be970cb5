"""Dense layers, dropout and initialisation that draw only on the random source that they are given.

Weights are kept in float32 and cast to the type of the input, so the caller sets the precision.
"""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from unembed.runtime.device import gaussian, uniform

Product = Callable[[Tensor], Tensor]


def blank(*shape: int) -> nn.Parameter:
    """A parameter that `initialise` or a saved model will fill."""
    return nn.Parameter(torch.empty(shape))


def initialise(module: nn.Module, rng: torch.Generator) -> None:
    """Draw each matrix with variance 1 / fan-in and zero each bias."""
    for name, parameter in module.named_parameters():
        if parameter.ndim > 1:
            parameter.data.copy_(gaussian(rng, *parameter.shape) * parameter[0].numel() ** -0.5)
        elif name.endswith("bias"):
            parameter.data.zero_()


def product(weight: Tensor, bias: Tensor | None = None) -> Product:
    """Return x -> x @ weight.T + bias, without gradients, for a weight that is used many times.

    On x86 the weight is laid out once in oneDNN's blocked form, which a plain product redoes on each call.
    """
    weight = weight.detach()
    bias = None if bias is None else bias.detach().to(weight.dtype)
    on_x86 = weight.is_cpu and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    if not (on_x86 and torch.backends.mkldnn.is_available() and weight.dtype != torch.float64):
        return lambda x: F.linear(x, weight, bias)
    packed = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), 128)
    linear = torch.ops.mkldnn._linear_pointwise.default
    return lambda x: linear(x, packed, bias, "none", [], "")


def dropout(x: Tensor, rate: float, rng: torch.Generator | None) -> Tensor:
    """Zero a share of the entries. Without a random source, as in validation, change nothing."""
    if rng is None or not rate:
        return x
    return x * (uniform(rng, *x.shape) >= rate).to(x.dtype).div_(1 - rate)


class Dense(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = blank(outputs, inputs)
        self.bias = blank(outputs)

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x, self.weight.to(x.dtype), self.bias.to(x.dtype))

    def frozen(self, dtype: torch.dtype) -> Product:
        return product(self.weight.to(dtype), self.bias)


class Embedding(nn.Module):
    """A table of token vectors whose entries start with variance 1."""

    def __init__(self, vocabulary: int, width: int) -> None:
        super().__init__()
        self.table = blank(vocabulary, width)

    def forward(self, tokens: Tensor, dtype: torch.dtype) -> Tensor:
        return F.embedding(tokens, self.table).to(dtype) * self.table.shape[1] ** 0.5
