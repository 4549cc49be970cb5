"""Where another encoder's vectors lie: how to standardise them for a decoder, and how to know a stranger."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from unembed.errors import UnembedError

FLAT = 1e-3  # Along a flat direction the variance is less than this share of the average direction's.
STRANGE = 0.1  # Another encoder's vectors have about the average variance there. Over this share of it is evidence.
ROWS_A_DIMENSION = 3  # With fewer, a direction can be flat by chance.


@dataclass(frozen=True)
class Space:
    """Only a vector's direction counts, so it does not matter whether it was scaled to length 1.

    An encoder's last normalisation leaves a few directions along which none of its vectors varies, whatever the
    text. Those of MiniLM are three. Means and rounded copies of its vectors keep them, and other encoders do not.
    """

    centre: Tensor  # (width,) the mean direction
    deviation: Tensor  # () of an entry about the centre
    flat: Tensor  # (directions, width)

    @classmethod
    def fit(cls, vectors: Tensor) -> "Space":
        units = F.normalize(vectors.cpu().float())
        variances, axes = torch.linalg.eigh(units.T.cov().double().view(units.shape[1], -1))
        if not variances.mean() > 1e-10:
            raise UnembedError("The vectors all point the same way. Give each text's own vector.")
        flat = (variances < FLAT * variances.mean()) & (len(units) >= ROWS_A_DIMENSION * units.shape[1])
        return cls(units.mean(0), variances.mean().sqrt().float(), axes.T[flat].float())

    def standardise(self, vectors: Tensor) -> Tensor:
        """Return vectors whose entries have about mean 0 and variance 1."""
        return (F.normalize(vectors.float()) - self.centre.to(vectors.device)) / self.deviation.item()

    def directions(self, standardised: Tensor) -> Tensor:
        """Undo `standardise`."""
        return F.normalize(standardised * self.deviation.item() + self.centre.to(standardised.device))

    def is_strange(self, vectors: Tensor) -> bool:
        """Whether these vectors, taken together, evidently come from another encoder."""
        if not (len(self.flat) and len(vectors)):
            return False
        return bool((self.standardise(vectors.cpu()) @ self.flat.T).square().mean() > STRANGE)
