"""Names for a GAN's loss and regularisers, such as `wgan-gp` or `lsgan-minibatch`."""

from dataclasses import dataclass

from unembed.errors import UnembedError

LOSS_NAMES = {"gan": "standard", "lsgan": "least-squares", "wgan": "wasserstein"}


@dataclass(frozen=True)
class Variant:
    loss: str  # a key of `losses.LOSSES`
    penalty: bool = False  # gradient penalty
    minibatch: bool = False  # minibatch discrimination

    @classmethod
    def named(cls, name: str) -> "Variant":
        loss, *extras = name.split("-")
        if loss not in LOSS_NAMES or not {"gp", "minibatch"}.issuperset(extras):
            raise UnembedError(
                f"There is no generator {name!r}. Use gan, lsgan or wgan, followed by -gp, -minibatch or both."
            )
        return cls(LOSS_NAMES[loss], "gp" in extras, "minibatch" in extras)

    @property
    def clips_weights(self) -> bool:
        """The Wasserstein loss needs a bounded slope, from the penalty or else from clipping."""
        return self.loss == "wasserstein" and not self.penalty
