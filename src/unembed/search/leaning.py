"""Steer any decoder toward some tokens and away from others."""

from dataclasses import dataclass

from torch import Tensor

from unembed.decoders.protocol import Decoding


@dataclass
class Leaning:
    """A decoding whose logits get, at every step, a row of `table` added to them."""

    decoding: Decoding
    table: Tensor  # (choices, vocabulary)
    choices: Tensor  # (rows,)

    def feed(self, tokens: Tensor) -> Tensor:
        added = self.table if len(self.table) == 1 else self.table.index_select(0, self.choices)
        return self.decoding.feed(tokens).add_(added)

    def select(self, rows: Tensor) -> None:
        self.decoding.select(rows)
        self.choices = self.choices[rows]
