"""How well a simple classifier tells generated sentences from real ones."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from unembed.errors import UnembedError
from unembed.extras import require
from unembed.metrics.pretrained import EXTRA, load_language_model
from unembed.metrics.tokens import detokenize

MODEL = "distilbert/distilgpt2"
SENTENCES = 2000
FEWEST_SENTENCES = 100
FOLDS = 4
INVERSE_PENALTY = 0.003
MAX_TOKENS = 256
BATCH_TOKENS = 768


@dataclass(frozen=True)
class Detectability:
    """The AUC of samples against real text and, where there is enough, of one half against the other."""

    auc: float
    real_auc: float | None
    settings: dict[str, Any]


def detectability(
    samples: Sequence[str], real: Sequence[str], *, model: str = MODEL, seed: int = 0, baseline: bool = True
) -> Detectability:
    """Cross-validated AUC on up to 2,000 sentences a side. 0.5 means indistinguishable.

    `real` must be held out from training. Without `baseline`, `real_auc` is skipped.
    """
    size = min(len(samples), len(real), SENTENCES)
    if size < FEWEST_SENTENCES:
        raise UnembedError(
            f"Detectability got {len(samples)} samples and {len(real)} real sentences; "
            f"give at least {FEWEST_SENTENCES} of each."
        )
    require("sklearn", EXTRA)
    half = min(len(real) // 2, size)
    if half < FEWEST_SENTENCES or not baseline:
        half = 0
    rng = random.Random(seed)
    generated = features(rng.sample(samples, size), model)
    genuine = features(rng.sample(real, len(real))[: max(size, 2 * half)], model)
    return Detectability(
        auc=cross_validated_auc(generated, genuine[:size], seed),
        real_auc=cross_validated_auc(genuine[half : 2 * half], genuine[:half], seed) if half else None,
        settings={"model": model, "a_side": size, "real_a_side": half, "folds": FOLDS, "C": INVERSE_PENALTY},
    )


def features(texts: Sequence[str], model: str = MODEL) -> np.ndarray:
    """A row for each lower-cased, detokenised text: mean last hidden layer but one, mean and worst loss."""
    import torch

    network, tokenizer = load_language_model(model)
    edge = tokenizer.eos_token_id
    plain = [detokenize(text.lower()) for text in texts]
    encoded = [ids or [edge] for ids in tokenizer(plain, truncation=True, max_length=MAX_TOKENS)["input_ids"]]
    result = np.empty((len(texts), network.config.hidden_size + 2), np.float32)
    with torch.inference_mode():
        for rows in _batches([len(ids) for ids in encoded]):
            ids = torch.tensor([[edge, *encoded[row]] for row in rows])  # (batch, 1 + time)
            layers = network.base_model(ids, output_hidden_states=True, use_cache=False).hidden_states
            logits = network.get_output_embeddings()(layers[-1][:, :-1].flatten(0, 1))
            losses = torch.nn.functional.cross_entropy(logits, ids[:, 1:].flatten(), reduction="none")
            losses = losses.view(len(rows), -1)
            columns = layers[-2][:, 1:].mean(dim=1), losses.mean(dim=1), losses.amax(dim=1)
            result[rows] = torch.column_stack(columns).float().numpy()
    return result


def cross_validated_auc(first: np.ndarray, second: np.ndarray, seed: int = 0) -> float:
    """The mean AUC over four folds of a logistic regression that tells two sets of feature rows apart."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold, cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    classifier = make_pipeline(StandardScaler(), LogisticRegression(C=INVERSE_PENALTY, max_iter=1000))
    rows, labels = np.concatenate([first, second]), np.repeat([1, 0], [len(first), len(second)])
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=seed)
    return float(cross_val_score(classifier, rows, labels, cv=folds, scoring="roc_auc").mean())


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """Row numbers in batches of one length, which need no padding."""
    groups: dict[int, list[int]] = {}
    for row, length in enumerate(lengths):
        groups.setdefault(length, []).append(row)
    for length, rows in groups.items():
        size = BATCH_TOKENS // length
        yield from (rows[start : start + size] for start in range(0, len(rows), size))
