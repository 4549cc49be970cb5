"""Where the vectors of each kind of request come from."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from unembed.decoders.protocol import Decoding
from unembed.encoders.table import unit_variance
from unembed.errors import UnembedError
from unembed.runtime.device import compute_dtype, uniform
from unembed.search.leaning import Leaning
from unembed.sentences.decoding import Cues, Search
from unembed.sentences.drawing import Request
from unembed.sentences.labels import first_leanings
from unembed.sentences.storage import Parts

NEAREST_NOISE, FARTHEST_NOISE = 0.3, 0.95  # the shares at distances 0 and 1
TEMPERATURE = 0.7
PATIENCE = 60  # After this many refusals a text's noise has gone half the rest of the way to the farthest.


def generated(
    parts: Parts, n: int, label: str | None, after: str | None, search: Search, raw: bool, rng: torch.Generator
) -> Request:
    """Vectors from the GAN, each moved to its label's place."""
    if after is not None and not parts.generator.shape.conditional:
        raise UnembedError("This model has not learned what follows what. Train a paper preset on running text.")
    device, labels = parts.decoder.device, parts.labels
    condition = (
        torch.zeros(1, parts.generator.width)
        if after is None
        else parts.encoder.standardise(parts.encoder.encode([after]))
    )
    condition = condition.to(device, compute_dtype(device))
    counts = labels.quotas(n, uniform(rng, 1).item())
    if label is not None:
        counts = n * (np.arange(len(counts)) == labels.number(label))
    # The leanings make up for the model's own temperature, so they fade as the one asked for rises from it to 1.
    needed = min(max((1 - search.temperature) / max(1 - parts.temperature, 1e-3), 0), 1)
    leanings = torch.lerp(first_leanings(labels.token_scores), labels.leanings, needed).to(condition)

    @torch.no_grad()
    def cues(groups: np.ndarray, _: np.ndarray) -> Cues:
        vectors = parts.generator(condition.expand(len(groups), -1), rng)

        def steer(decoding: Decoding, some: slice) -> Decoding:
            return Leaning(decoding, leanings, torch.as_tensor(groups[some], device=device))

        return Cues(vectors + labels.offsets[groups].to(vectors), parts.noise, groups, steer)

    return Request(counts, cues, search, raw=raw)


@dataclass(frozen=True)
class Wanted:
    """n sentences near each of some vectors."""

    texts: list[str]  # the user's text for each
    vectors: Tensor  # standardised
    labels: np.ndarray  # the model's own, by number
    n: int
    distance: float
    groups: np.ndarray | None = None  # the user's labels by number, which the sentences should keep
    others: tuple[str, ...] = ()  # more of the user's texts

    def at(self, ends: tuple[float, float]) -> float:
        """Return the value for this distance, from those for 0 and 1."""
        return ends[0] + self.distance * (ends[1] - ends[0])


def around(parts: Parts, wanted: Wanted, shares: tuple[float, float] = (NEAREST_NOISE, FARTHEST_NOISE)) -> Request:
    """Given vectors, with a share of noise that grows for any whose sentences keep being refused."""
    if not parts.decoder.network.shape.dial:
        raise UnembedError("A paper preset can only decode a vector exactly. Train without --preset for this.")

    def cues(groups: np.ndarray, refusals: np.ndarray) -> Cues:
        patience = 0.5 ** (refusals / (PATIENCE + 4 * wanted.n))
        noise = torch.from_numpy(FARTHEST_NOISE - (FARTHEST_NOISE - wanted.at(shares)) * patience)[:, None]
        return Cues(wanted.vectors[groups], noise.float().to(wanted.vectors.device), wanted.labels[groups])

    return Request(np.full(len(wanted.texts), wanted.n), cues, Search(TEMPERATURE), (*wanted.texts, *wanted.others))


def read_labels(parts: Parts, texts: list[str]) -> np.ndarray:
    """Return the label that each text reads as."""
    return parts.labels.scores(list(parts.decoder.tokeniser.encode(texts))).argmax(1).numpy()


def between(ends: Tensor, steps: int) -> Tensor:
    """Return evenly spaced points strictly between two vectors, at the length of a sentence's vector."""
    shares = torch.arange(1, steps + 1, device=ends.device)[:, None] / (steps + 1)
    return unit_variance(torch.lerp(ends[0], ends[1], shares))
