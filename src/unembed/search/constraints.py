"""What a search may write, as one template a row.

A template says of each position that it holds a given token, any token but END, or any token at all. That
covers prefixes, length bounds and, at a fixed length, suffixes. With prefix "ab" and 3 to 5 tokens it is
`a b MORE ANY ANY END`; with suffix "z" and exactly 4 it is `MORE MORE MORE z END`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from unembed.text import END

ANY = -1
MORE = -2


def template(max_length: int, prefix: Sequence[int] = (), min_length: int = 0) -> list[int]:
    """Begin with `prefix` and stop after `min_length` to `max_length` tokens, the prefix included."""
    slots = [*prefix, *[MORE] * (min_length - len(prefix))]
    return slots + [ANY] * (max_length - len(slots))


@dataclass(frozen=True)
class Constraints:
    slots: Tensor  # (rows, steps); each template ends in END
    banned: Tensor  # tokens that are written only where a template names them

    @classmethod
    def of(cls, templates: Sequence[Sequence[int]], device: torch.device, banned: Sequence[int] = ()) -> "Constraints":
        steps = max(map(len, templates)) + 1
        slots = [[*row, *[END] * (steps - len(row))] for row in templates]
        return cls(torch.tensor(slots, device=device), torch.tensor(banned, dtype=torch.long, device=device))

    def repeat(self, rows: int) -> "Constraints":
        """Use a single template for this many rows."""
        return Constraints(self.slots.expand(rows, -1), self.banned)

    def apply(self, scores: Tensor, rows: Tensor, step: int) -> Tensor:
        """Set to minus infinity, in place, the scores of what these rows may not write at this step."""
        slots = self.slots[rows, step]
        forced = (slots >= 0).nonzero()[:, 0]
        kept = scores[forced, slots[forced]]
        scores.index_fill_(1, self.banned, -torch.inf)
        scores[:, END].masked_fill_(slots == MORE, -torch.inf)
        scores.index_fill_(0, forced, -torch.inf)
        scores[forced, slots[forced]] = kept
        return scores


def until_end(rows: list[list[int]]) -> list[list[int]]:
    return [row[: row.index(END)] for row in rows]
