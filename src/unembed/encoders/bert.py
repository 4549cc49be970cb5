"""The forward pass of a BERT sentence encoder such as MiniLM, with no padding and with weights laid out once.

Reading a vector back means encoding thousands of guesses, so this is where `decode` spends its time.
"""

import itertools
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
import torch.nn.functional as F
from tokenizers import Tokenizer
from torch import Tensor

from unembed.layers.basic import Product, product
from unembed.runtime.device import compute_dtype

TOKENS_AT_ONCE = 1024  # The widest activations of so many stay in a CPU's cache.
TEXTS_AT_ONCE = 8192  # tokenised and sorted by length together


def _settings(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.is_file() else {}


def is_plain_bert(folder: Path) -> bool:
    """Whether a sentence-transformers folder is BERT, then the mean over tokens, then at most a normalisation."""
    config, pooling = _settings(folder / "config.json"), _settings(folder / "1_Pooling/config.json")
    reading = _settings(folder / "sentence_bert_config.json")
    return (
        _modules(folder) in (["Transformer", "Pooling"], ["Transformer", "Pooling", "Normalize"])
        and (config.get("model_type"), config.get("hidden_act")) == ("bert", "gelu")
        and config.get("position_embedding_type", "absolute") == "absolute"
        and [key for key, on in pooling.items() if key.startswith("pooling_mode") and on]
        == ["pooling_mode_mean_tokens"]
        and "max_seq_length" in reading
        and not reading.get("do_lower_case")
        and not _settings(folder / "config_sentence_transformers.json").get("default_prompt_name")
        and all((folder / name).is_file() for name in ("tokenizer.json", "model.safetensors"))
    )


def _modules(folder: Path) -> list[str]:
    return [module["type"].rpartition(".")[2] for module in _settings(folder / "modules.json")]


class Bert:
    def __init__(self, folder: Path, device: torch.device) -> None:
        config = _settings(folder / "config.json")
        self.tokeniser = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokeniser.no_padding()
        self.tokeniser.enable_truncation(_settings(folder / "sentence_bert_config.json")["max_seq_length"])
        self.normalised, self.device = "Normalize" in _modules(folder), device
        stored = safetensors.torch.load_file(folder / "model.safetensors")
        weights = {name.removeprefix("bert."): tensor.to(device, torch.float32) for name, tensor in stored.items()}
        self.words = weights["embeddings.word_embeddings.weight"]
        self.places = weights["embeddings.position_embeddings.weight"]
        self.places = self.places + weights["embeddings.token_type_embeddings.weight"][0]
        self.norm = _norm(weights, "embeddings", config)
        self.layers = [_Layer(weights, f"encoder.layer.{n}", config) for n in range(config["num_hidden_layers"])]

    @torch.no_grad()
    def __call__(self, texts: Sequence[str]) -> Tensor:
        vectors = torch.empty(len(texts), self.words.shape[1], device=self.device)
        for first in range(0, len(texts), TEXTS_AT_ONCE):
            rows = [row.ids for row in self.tokeniser.encode_batch_fast(texts[first : first + TEXTS_AT_ONCE])]
            lengths = np.array([*map(len, rows)])
            order = np.argsort(lengths, kind="stable")
            batch_numbers = (lengths[order].cumsum() - 1) // (TOKENS_AT_ONCE if vectors.is_cpu else 32 * TOKENS_AT_ONCE)
            for batch in np.split(order, np.flatnonzero(np.diff(batch_numbers)) + 1):
                vectors[first + batch] = self._pooled([rows[row] for row in batch])
        return F.normalize(vectors) if self.normalised else vectors

    def _pooled(self, rows: list[list[int]]) -> Tensor:
        """`rows` are in order of length. Their tokens lie end to end, and each run of one length attends together."""
        runs = [(len(list(run)), length) for length, run in itertools.groupby(map(len, rows))]
        tokens = torch.from_numpy(np.fromiter(itertools.chain.from_iterable(rows), np.int64)).to(self.device)
        x = self.words.index_select(0, tokens)
        for run in _by_run(x, runs):
            run += self.places[: run.shape[1]]
        x = self.norm(x.to(compute_dtype(self.device)))
        for layer in self.layers:
            x = layer(x, runs)
        return torch.cat([run.mean(1) for run in _by_run(x.float(), runs)])


def _by_run(x: Tensor, runs: list[tuple[int, int]]) -> list[Tensor]:
    """View (tokens, width) as one (texts, length, width) for each run."""
    parts = x.split([count * length for count, length in runs])
    return [part.unflatten(0, run) for part, run in zip(parts, runs, strict=True)]


def _norm(weights: Mapping[str, Tensor], name: str, config: Mapping[str, Any]) -> Product:
    scale, shift = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
    scale, shift = (tensor.to(compute_dtype(tensor.device)) for tensor in (scale, shift))
    return lambda x: F.layer_norm(x, scale.shape, scale, shift, config["layer_norm_eps"])


class _Layer:
    def __init__(self, weights: Mapping[str, Tensor], name: str, config: Mapping[str, Any]) -> None:
        def dense(*parts: str, gelu: bool = False) -> Product:
            weight, bias = (torch.cat([weights[f"{name}.{p}.{kind}"] for p in parts]) for kind in ("weight", "bias"))
            return product(weight.to(compute_dtype(weight.device)), bias, gelu)

        self.heads = config["num_attention_heads"]
        self.queries_keys_values = dense(*(f"attention.self.{part}" for part in ("query", "key", "value")))
        self.mix, self.mix_norm = dense("attention.output.dense"), _norm(weights, f"{name}.attention.output", config)
        self.up, self.down = dense("intermediate.dense", gelu=True), dense("output.dense")
        self.norm = _norm(weights, f"{name}.output", config)

    def __call__(self, x: Tensor, runs: list[tuple[int, int]]) -> Tensor:
        attended = []
        for run in _by_run(self.queries_keys_values(x), runs):
            # Each is (texts, heads, length, size). On short texts this takes half the time of PyTorch's fused kernel.
            q, k, v = run.unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4).contiguous()
            weights = (k @ q.mT).mul_(q.shape[3] ** -0.5).softmax(2).mT
            attended.append((weights @ v).transpose(1, 2).reshape(-1, x.shape[1]))
        x = self.mix_norm(self.mix(torch.cat(attended)).add_(x))
        return self.norm(self.down(self.up(x)).add_(x))
