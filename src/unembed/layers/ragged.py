"""Token sequences of different lengths, stored and batched with no padding."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from unembed.text import END


@dataclass(frozen=True)
class Ragged:
    """A batch laid out step by step, longest sequence first, so that each step is one shrinking slice.

    The sequences "x" and "abc" become the tokens `a x | b END | c | END`, with sizes 2, 2, 1, 1,
    order 1, 0 and rows `1 0 | 1 0 | 1 | 1`.
    """

    sizes: list[int]  # how many sequences are still going at each step
    tokens: Tensor  # (positions,)
    previous: Tensor  # (positions,) the token before each; END stands before the first
    backward: Tensor  # (positions,) each sequence reversed, with END still last
    rows: Tensor  # (positions,) the sequence that each position belongs to
    order: Tensor  # (batch,) the sequences, longest first
    last: Tensor  # (batch,) the position of each sequence's END


class Sequences:
    """Many token sequences in one flat array, each closed by END."""

    def __init__(self, sequences: Iterable[Sequence[int]]) -> None:
        self.flat = np.fromiter((token for tokens in sequences for token in (*tokens, END)), np.int32)
        ends = np.flatnonzero(self.flat == END) + 1
        self.lengths = np.diff(ends, prepend=0)
        self.starts = ends - self.lengths

    def __len__(self) -> int:
        return len(self.lengths)

    def batch(self, indices: np.ndarray, device: torch.device) -> Ragged:
        """Gather the chosen sequences. Rows are numbered as in `indices`."""
        lengths, starts = self.lengths[indices], self.starts[indices]
        order = np.argsort(-lengths, kind="stable")
        steps, ranks = np.nonzero(np.arange(lengths.max())[:, None] < lengths[order])
        rows = order[ranks]
        sizes = np.bincount(steps)
        last = (np.cumsum(sizes) - sizes)[lengths - 1] + np.argsort(order)
        start = starts[rows]
        # Reading one place before a sequence finds the END of the one before it, or of the very last.
        places = (start + steps, start + steps - 1, start + lengths[rows] - 2 - steps)
        arrays = (*(self.flat[place] for place in places), rows, order, last)
        return Ragged(sizes.tolist(), *(torch.as_tensor(array, dtype=torch.long, device=device) for array in arrays))
