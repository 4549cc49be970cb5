"""What a search needs from any decoder."""

from typing import Protocol

from torch import Tensor

NO_LABEL = -1  # in place of a label's number, where it is not known


class Decoding(Protocol):
    """The changing state of a batch of sequences that are being written. Each search has its own."""

    def feed(self, tokens: Tensor) -> Tensor:
        """Read one token a row (END to begin). Return the next token's logits, (rows, vocabulary)."""

    def select(self, rows: Tensor) -> None:
        """Go on with only these rows, in this order. A row may be named more than once."""
