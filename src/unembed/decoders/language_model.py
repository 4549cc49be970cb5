"""A pretrained causal language model that is told a vector through a few prefix positions, and adapted by LoRA.

The vector also adds a *hint* to the last hidden state, which favours its words from the first step of training.
"""

import copy
import inspect
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from unembed.decoders.dial import DIAL_FEATURES, with_dial
from unembed.decoders.protocol import NO_LABEL
from unembed.extras import require
from unembed.layers.basic import Dense, blank, initialise, product
from unembed.layers.ragged import Ragged, Sequences
from unembed.runtime.device import compute_dtype
from unembed.runtime.hub import Base
from unembed.text import END
from unembed.text.tokenisers import BorrowedTokeniser

FITTED_ROWS = 10_000
RIDGE = 0.1
HINT_TRUST = 0.3  # The full hint of the regression overshoots for rare tokens.
HINT_SCALE = 0.05  # Slows the learning of the hint, to which the logits are very sensitive.


@dataclass(frozen=True)
class AdapterShape:
    prefix: int = 3  # positions
    rank: int = 16
    labels: int = 0
    dial: bool = True


def load_language_model(base: Base, device: torch.device) -> tuple[Any, BorrowedTokeniser]:
    """Return the frozen model and its tokeniser, both renumbered so that the end of a text is END."""
    library = require("transformers", "pretrained")
    library.logging.disable_progress_bar()
    with base.opened() as folder:
        options = {"trust_remote_code": False}
        tokens = library.AutoTokenizer.from_pretrained(folder, **options)
        model = library.AutoModelForCausalLM.from_pretrained(
            folder, use_safetensors=True, dtype=compute_dtype(device), **options
        )
        end = int(tokens.eos_token_id)
    model.requires_grad_(False).eval()
    for table in {*model.get_input_embeddings().parameters(), *model.get_output_embeddings().parameters()}:
        table[[END, end]] = table[[end, END]]
    return model.to(device), BorrowedTokeniser(tokens.backend_tokenizer.to_str(), end)


def _over(x: Tensor, covariance: Tensor) -> Tensor:
    """Multiply by the inverse of a covariance, kept away from its flattest directions."""
    ridge = RIDGE * covariance.diagonal().mean() * torch.eye(len(covariance))
    return torch.linalg.solve(covariance + ridge, x, left=False)


class AdaptedDecoder(nn.Module):
    """Its parameters are only those that are trained. The pretrained model is held beside them."""

    adapted: Any

    def __init__(self, shape: AdapterShape, model: Any, vocabulary: int, width: int) -> None:
        super().__init__()
        peft, table = require("peft", "pretrained"), model.get_input_embeddings().weight
        self.shape, self.vocabulary, self.scale = shape, vocabulary, table.float().std().item()
        self.to_prefix = Dense(width + DIAL_FEATURES, shape.prefix * table.shape[1])
        self.to_hint = Dense(width + DIAL_FEATURES, table.shape[1])
        self.label_bias = blank(shape.labels, shape.prefix * table.shape[1]) if shape.labels else None
        transposed = not any(isinstance(layer, nn.Linear) for layer in model.base_model.modules())  # as in GPT-2
        config = peft.LoraConfig(r=shape.rank, lora_alpha=shape.rank, target_modules="all-linear")
        config.fan_in_fan_out = transposed
        with torch.random.fork_rng([]):  # PEFT draws first weights from the global source.
            vars(self)["adapted"] = peft.get_peft_model(model, config).eval()
        self.down, self.up = (
            nn.ParameterList(p for name, p in model.named_parameters() if f"lora_{side}" in name) for side in "AB"
        )
        self.to(table.device)

    @torch.no_grad()
    def initialise(self, texts: Sequences, vectors: Tensor, rng: torch.Generator) -> None:
        """Begin as the pretrained model, told the mean embedding that a regression expects of a vector's tokens.

        Were the embeddings Gaussian, the hint that moves their mean by m would be m over their covariance.
        """
        initialise(self, rng)
        for matrix in self.up:
            matrix.zero_()
        model, rows = self.adapted.get_base_model(), np.arange(0, len(texts), len(texts) // FITTED_ROWS + 1)
        batch, x = texts.batch(rows, torch.device("cpu")), vectors[rows].float().cpu()
        tokens, places, counts = batch.tokens.unique(return_inverse=True, return_counts=True)
        bags = torch.zeros(len(tokens), x.shape[1]).index_add_(0, places, x[batch.rows]) / len(places)
        bags = _over(bags, x.T.cov())  # how each token's share of a text moves with the vector
        reads, writes = (
            layer.weight[tokens].float().cpu()
            for layer in (model.get_input_embeddings(), model.get_output_embeddings())
        )
        reads, writes = (table - counts.float() @ table / len(places) for table in (reads, writes))
        told = reads.T @ bags
        self.to_prefix.weight.mul_(0.3)[:, : x.shape[1]] += (
            (told / (x @ told.T).std()).repeat(self.shape.prefix, 1).to(vectors.device)
        )
        hints = _over(bags.T @ writes, writes.T.cov(fweights=counts)).T
        self.to_hint.weight.zero_()[:, : x.shape[1]] = HINT_TRUST * hints / HINT_SCALE

    def hint(self, vectors: Tensor, noise: Tensor | float) -> Tensor:
        return HINT_SCALE * self.to_hint(with_dial(vectors, noise))

    def prefix(self, vectors: Tensor, noise: Tensor | float, labels: Tensor | None) -> Tensor:
        """Return (rows, prefix, width of the model), on the scale of its token embeddings."""
        prefix = self.to_prefix(with_dial(vectors, noise))
        if self.label_bias is not None and labels is not None:
            prefix = prefix + (10 * self.label_bias[labels] * (labels != NO_LABEL)[:, None]).to(prefix)
        return self.scale * prefix.unflatten(1, (self.shape.prefix, -1))

    def loss(
        self,
        batch: Ragged,
        vectors: Tensor,
        noise: Tensor | float = 0.0,
        labels: Tensor | None = None,
        dropout_rate: float = 0.0,
        rng: torch.Generator | None = None,
    ) -> Tensor:
        """Return the mean loss a token. The batch is packed into one row, in which each text sees only itself."""
        model, arange = self.adapted.get_base_model(), partial(torch.arange, device=vectors.device)
        prefix, size = self.prefix(vectors, noise, labels), self.shape.prefix
        steps = arange(len(batch.sizes)).repeat_interleave(torch.tensor(batch.sizes, device=vectors.device))
        # Every prefix position but the last, and then the tokens, with that last position in place of the first END.
        tokens = model.get_input_embeddings()(batch.previous[len(prefix) :]).to(prefix)
        inputs = torch.cat([prefix[:, :-1].flatten(0, 1), prefix[batch.order, -1], tokens])
        rows = torch.cat([arange(len(prefix)).repeat_interleave(size - 1), batch.rows])
        places = torch.cat([arange(size - 1).repeat(len(prefix)), steps + size - 1])
        hidden = (rows[:, None] != rows) | (places[:, None] < places)
        mask = inputs.new_zeros(hidden.shape).masked_fill_(hidden, torch.finfo(inputs.dtype).min)
        with torch.autocast(inputs.device.type, inputs.dtype, enabled=inputs.dtype == torch.bfloat16):
            states = model.base_model(
                inputs_embeds=inputs[None], attention_mask=mask[None, None], position_ids=places[None], use_cache=False
            ).last_hidden_state[0, -len(steps) :]
            logits = model.get_output_embeddings()(states + self.hint(vectors, noise)[batch.rows])
        return F.cross_entropy(logits[:, : self.vocabulary].float(), batch.tokens)


class AdaptedWriter:
    """The model with its adapter merged in and its weights laid out for searching. Threads may share it."""

    rows_at_once = 256

    @torch.no_grad()
    def __init__(self, decoder: AdaptedDecoder, dtype: torch.dtype) -> None:
        self.decoder, self.dtype = decoder, dtype
        self.model = copy.deepcopy(decoder.adapted).merge_and_unload()
        renamed = "cache" in inspect.signature(self.model.base_model.forward).parameters  # within transformers 5
        self.cache_name = "cache" if renamed else "past_key_values"
        for layer in self.model.modules():
            if isinstance(layer, nn.Linear):
                layer.forward = partial(_over_rows, product(layer.weight, layer.bias))  # type: ignore[method-assign]

    @torch.no_grad()
    def start(self, vectors: Tensor, noise: Tensor | float = 0.0, labels: Tensor | None = None) -> "AdaptedDecoding":
        vectors = vectors.to(self.model.device, self.dtype)
        return AdaptedDecoding(self, self.decoder.prefix(vectors, noise, labels), self.decoder.hint(vectors, noise))


def _over_rows(multiply: Any, x: Tensor) -> Tensor:
    return multiply(x.flatten(0, -2)).unflatten(0, x.shape[:-1])


@dataclass
class AdaptedDecoding:
    writer: AdaptedWriter
    prefix: Tensor  # read in place of the first token
    hint: Tensor
    cache: Any = None

    def feed(self, tokens: Tensor) -> Tensor:
        model = self.writer.model
        inputs = self.prefix if self.cache is None else model.get_input_embeddings()(tokens[:, None])
        output = model.base_model(inputs_embeds=inputs, use_cache=True, **{self.writer.cache_name: self.cache})
        self.cache = output[self.writer.cache_name]
        logits = model.get_output_embeddings()(output.last_hidden_state[:, -1] + self.hint)
        return logits[:, : self.writer.decoder.vocabulary]

    def select(self, rows: Tensor) -> None:
        self.hint = self.hint[rows]
        if self.cache is None:
            self.prefix = self.prefix[rows]
        else:
            self.cache.reorder_cache(rows)
