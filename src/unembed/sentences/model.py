"""The sentence model that users hold."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch
from numpy.typing import ArrayLike

from unembed.decoders.dial import blur
from unembed.encoders.given import as_vectors
from unembed.errors import UnembedError, check_range
from unembed.runtime.device import compute_dtype, find_device, seeded
from unembed.runtime.folder import read_model, write_model
from unembed.sentences.coders import ROWS_AT_ONCE, Search
from unembed.sentences.storage import Parts
from unembed.text.copies import among, fingerprints
from unembed.text.corpus import clean

LONGEST_TEXT = 10_000  # characters
MOST_MISSES = 2000  # This many draws in a row with nothing new end a request.


class SentenceModel:
    """An encoder, a decoder and a generator of vectors. Make one with `unembed.train` or `unembed.load`."""

    def __init__(self, parts: Parts) -> None:
        self.parts = parts

    @classmethod
    def load(cls, folder: str | Path, *, device: str | None = None) -> "SentenceModel":
        """Open a folder written by `train`."""
        place = find_device(device)
        return cls(read_model(Path(folder).expanduser(), Parts.KIND, lambda saved: Parts.restore(saved, place)))

    @property
    def width(self) -> int:
        """The number of entries in a sentence vector."""
        return self.parts.generator.width

    def save(self, folder: str | Path) -> None:
        """Write the model to a folder that is new, empty or an earlier model."""
        write_model(Path(folder).expanduser(), self.parts.store())

    def encode(self, texts: str | Iterable[str]) -> np.ndarray:
        """Return the texts' vectors as a float32 array of shape (texts, width). One string gives one row."""
        cleaned = [clean(text) for text in ([texts] if isinstance(texts, str) else texts)]
        for number, text in enumerate(cleaned, 1):
            if len(text) > LONGEST_TEXT:
                raise UnembedError(f"Text {number} is over {LONGEST_TEXT:,} characters long. Split it into sentences.")
        return self.parts.encoder.encode(cleaned).cpu().numpy()

    def decode(
        self, vectors: ArrayLike, *, beam: int = 4, temperature: float = 0.0, seed: int | None = None
    ) -> list[str]:
        """Return the sentence that each vector says.

        :param vectors: one vector or a matrix of them, as `encode` gives.
        :param beam: the width of the search; 1 is greedy decoding.
        :param temperature: above 0, sample a sentence instead of searching for the likeliest.
        """
        decoder = self.parts.decoder
        # A subword model writes <unk> only where its corpus did. For a word vocabulary it is a gap.
        search = Search(temperature, beam=None if temperature else beam, allow_unknown=decoder.network.shape.dial)
        return decoder.decode(as_vectors(vectors, self.width), search, seeded(seed, decoder.device))

    def sample(
        self,
        n: int = 10,
        *,
        prefix: str = "",
        after: str | None = None,
        temperature: float | None = None,
        top_p: float = 1.0,
        beam: int | None = None,
        allow_copies: bool = False,
        seed: int | None = None,
    ) -> list[str]:
        """Return exactly n sentences, distinct and absent from the training text, ignoring case and spacing.

        :param prefix: the words that every sentence begins with.
        :param after: a sentence that these should follow. It needs a paper preset trained on running text.
        :param temperature: 0 is greedy decoding, and higher is more varied. The default is the model's own.
        :param top_p: sample only among the likeliest tokens that together have this probability.
        :param beam: decode each vector by beam search instead of sampling.
        :param allow_copies: give the model's raw output, with repeats and training sentences.
        :raises UnembedError: when the model cannot find n such sentences.
        """
        return list(
            self.stream(
                n,
                prefix=prefix,
                after=after,
                temperature=temperature,
                top_p=top_p,
                beam=beam,
                allow_copies=allow_copies,
                seed=seed,
            )
        )

    def stream(
        self,
        n: int = 10,
        *,
        prefix: str = "",
        after: str | None = None,
        temperature: float | None = None,
        top_p: float = 1.0,
        beam: int | None = None,
        allow_copies: bool = False,
        seed: int | None = None,
    ) -> Iterator[str]:
        """Yield the sentences of `sample` as they are written."""
        check_range("-n", n, 1, 10**9)
        parts, decoder = self.parts, self.parts.decoder
        temperature = parts.temperature if temperature is None else temperature
        search = Search(temperature, top_p, beam, clean(prefix), parts.noise)
        condition, rng = self._condition(after), seeded(seed, decoder.device)
        given: set[int] = set()
        found = drawn = misses = 0
        while found < n:
            # Draw what the yield so far says is needed, and a little more.
            count = min(int(1.2 * (n - found) * (drawn + 1) / (found + 1)) + 8, ROWS_AT_ONCE)
            drawn += count
            vectors = blur(parts.generator(condition.expand(count, -1), rng).detach(), parts.noise, rng)
            written = decoder.write(vectors, search, rng)
            if allow_copies:
                texts = decoder.tokeniser.decode(written)
            else:
                whole = decoder.tokeniser.decode([tokens for tokens in written if len(tokens) < decoder.max_tokens])
                texts = self._new(whole, given)
            yield from texts[: n - found]
            found += len(texts)
            misses = 0 if texts else misses + count
            if misses >= MOST_MISSES:
                raise UnembedError(
                    f"Found only {found:,} of {n:,} new sentences. Raise --temperature, ask for fewer, "
                    "or train on more text."
                )

    def _condition(self, after: str | None) -> torch.Tensor:
        if after is not None and not self.parts.generator.shape.conditional:
            raise UnembedError("This model has not learned what follows what. Train a paper preset on running text.")
        vector = torch.zeros(1, self.width) if after is None else torch.from_numpy(self.encode(after))
        return vector.to(self.parts.decoder.device, compute_dtype(self.parts.decoder.device))

    def _new(self, texts: list[str], given: set[int]) -> list[str]:
        """Keep the texts that are printable, and in neither the corpus nor `given`, which they then join."""
        prints = fingerprints(texts)
        new = []
        for text, fingerprint, copied in zip(texts, prints.tolist(), among(prints, self.parts.seen), strict=True):
            broken = not text or "\ufffd" in text or clean(text) != text
            if not (copied or broken or fingerprint in given):
                given.add(fingerprint)
                new.append(text)
        return new
