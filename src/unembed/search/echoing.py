"""Steer any decoder toward the wording of a text, as a copy mechanism would."""

from dataclasses import dataclass

import torch
from torch import Tensor

from unembed.decoders.protocol import Decoding


@dataclass
class Echoing:
    """A decoding that favours each token of its row's text once, and more so right after the token before it there."""

    decoding: Decoding
    tokens: Tensor  # (rows, places): END, the text, and END to fill up
    anywhere: Tensor  # (rows, places): the bonus that each place has left to give, in nats
    following: Tensor  # and what it adds after the token of the place before
    repeating: Tensor  # (vocabulary,): the cost of writing a token again, unless the text has it again too
    written: Tensor | None = None  # (rows, steps)

    def __post_init__(self) -> None:
        # The first place of each place's token. One that stands in several gets the best of their bonuses.
        self.firsts = (self.tokens[:, :, None] == self.tokens[:, None]).byte().argmax(2)

    def feed(self, tokens: Tensor) -> Tensor:
        here = self.tokens == tokens[:, None]
        unused = here & (self.anywhere + self.following > 0)
        used = unused & (unused.cumsum(1) == 1)
        self.anywhere, self.following = self.anywhere * ~used, self.following * ~used
        logits, bonuses = self.decoding.feed(tokens), self.anywhere + self.following * here.roll(1, 1)
        bonuses = torch.zeros_like(bonuses).scatter_reduce_(1, self.firsts, bonuses, "amax").gather(1, self.firsts)
        # Scattering into bfloat16 copies every logit to float32 and back, so the few that change are indexed.
        rows = torch.arange(len(tokens), device=tokens.device)[:, None]
        favoured = logits[rows, self.tokens] + bonuses.to(logits)
        self.written = tokens[:, None] if self.written is None else torch.cat([self.written, tokens[:, None]], 1)
        logits[rows, self.written] -= self.repeating[self.written].to(logits)
        logits[rows, self.tokens] = torch.where(bonuses > 0, favoured, logits[rows, self.tokens])
        return logits

    def select(self, rows: Tensor) -> None:
        self.decoding.select(rows)
        self.written = None if self.written is None else self.written[rows]
        self.tokens, self.anywhere, self.following = self.tokens[rows], self.anywhere[rows], self.following[rows]
        self.firsts = self.firsts[rows]
