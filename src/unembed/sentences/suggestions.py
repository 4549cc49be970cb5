"""Which word a guess lacks, and where: from what is left of the target, and from what the decoder expects."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np
import torch
import torch.nn.functional as F
import wordfreq
from torch import Tensor

from unembed.layers.ragged import Sequences
from unembed.search.scoring import next_token_scores
from unembed.sentences.decoding import TextDecoder
from unembed.sentences.edits import pieces
from unembed.sentences.encoding import OutsideEncoder
from unembed.text.language import is_english

MOST_WORDS = 20_000
MOST_SUGGESTIONS = 600
GUESSES_AT_ONCE = 64
PIECE_COST = 2.0  # nats, for each token of a word after its first
EVIDENCE = 0.5  # the weight of the encoder's evidence beside the decoder's
SHRINKAGE = 0.1
_WHOLE = re.compile(r" [\w']+| ?[,.?!-]")


def _word_list(decoder: TextDecoder) -> list[str]:
    """The decoder's whole words and, if they are English, the commonest others. Each has its space before it."""
    own = [token for token in decoder.tokeniser.spellings if _WHOLE.fullmatch(token)]
    known = set(own)
    words = [word for word in own if word == word.lower() or word.lower() not in known][: MOST_WORDS // 2]
    if is_english(words[:200]):
        folded = {word.lower() for word in words}
        words += [f" {word}" for word in wordfreq.top_n_list("en", MOST_WORDS) if f" {word}" not in folded]
    return words[:MOST_WORDS]


class Suggester:
    """A sentence's vector is roughly a sum over its words, so a missing word's own vector points along the residual."""

    def __init__(self, encoder: OutsideEncoder, decoder: TextDecoder) -> None:
        self.decoder, self.words = decoder, _word_list(decoder)
        self.numbers = {word.strip().lower(): number for number, word in enumerate(self.words)}
        vectors = F.normalize(encoder.encode([word.strip() for word in self.words]))
        vectors -= vectors.mean(0)
        # Whitening tells a word from its synonyms, which differ along the directions of least variance.
        variances, axes = torch.linalg.eigh(vectors.cpu().T.cov())
        self.whitening = (axes * (variances / variances.mean() + SHRINKAGE).rsqrt()).to(vectors)
        self.vectors = F.normalize(vectors @ self.whitening)
        spellings = self._tokens([word if word[0] == " " else f"a{word}" for word in self.words])
        spellings = [
            tokens if word[0] == " " else tokens[-1:] for word, tokens in zip(self.words, spellings, strict=True)
        ]
        self.firsts = torch.tensor([tokens[0] for tokens in spellings], device=vectors.device)
        self.costs = PIECE_COST * torch.tensor([len(tokens) - 1 for tokens in spellings], device=vectors.device)

    def _tokens(self, texts: Sequence[str]) -> list[list[int]]:
        """Our own tokenisers put a space before a text themselves."""
        return list(self.decoder.tokeniser.encode(texts if self.decoder.base else [text.lstrip() for text in texts]))

    def suggest(self, guesses: list[str], told: Tensor, residuals: Tensor) -> Iterator[Iterator[list[str]]]:
        """For each guess, yield its pieces with one word put in, or in another's place, the most promising first."""
        tokeniser = self.decoder.tokeniser
        for first in range(0, len(guesses), GUESSES_AT_ONCE):
            some = slice(first, first + GUESSES_AT_ONCE)
            batch = Sequences(tokeniser.encode(guesses[some])).batch(np.arange(len(told[some])), told.device)
            scores = next_token_scores(self.decoder.writer.start(told[some]), batch)
            for row, (guess, residual) in enumerate(zip(guesses[some], residuals[some], strict=True)):
                words, positions = pieces(guess), (batch.rows == row).nonzero()[:, 0]
                heads = tokeniser.encode(guess[: end - 1] for end in accumulate(map(len, words)))
                before_each = [0, *(min(len(head), len(positions) - 1) for head in heads)]
                yield self._ranked(words, scores[positions[before_each]], residual)

    def _ranked(self, words: list[str], expected: Tensor, residual: Tensor) -> Iterator[list[str]]:
        """`expected` is the decoder's log-probability of every token before each piece, and after the last."""
        residual = F.normalize(residual @ self.whitening, dim=0) * len(residual) ** 0.5
        pull = self.vectors @ residual  # in standard deviations, were the word unrelated
        known = torch.tensor([self.numbers.get(word.strip().lower(), -1) for word in words], dtype=torch.long)
        old = self.vectors[known] * (known >= 0)[:, None].to(residual)
        distances = (1 + old.square().sum(1, keepdim=True) - 2 * old @ self.vectors.T).clamp_min(0.05).sqrt()
        pulls = torch.cat([pull.expand(len(words) + 1, -1), (pull - (old @ residual)[:, None]) / distances])
        priors = expected.float()[:, self.firsts] - self.costs
        scores = torch.cat([priors, priors[:-1]]) + EVIDENCE * pulls * pulls.abs() / 2
        for choice in scores.flatten().topk(min(MOST_SUGGESTIONS, scores.numel())).indices.tolist():
            row, number = divmod(choice, len(self.words))
            replaces, at = divmod(row, len(words) + 1)
            yield [*words[:at], self.words[number], *words[at + replaces :]]
