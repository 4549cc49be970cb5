"""The word model that users hold."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from unembed.decoders.gru import GRUDecoder
from unembed.errors import UnembedError, check_range
from unembed.runtime.device import seeded
from unembed.runtime.folder import read_model, write_model
from unembed.runtime.hub import located
from unembed.text.characters import fold
from unembed.text.results import Results
from unembed.words import storage
from unembed.words.coining import Coiner, Found
from unembed.words.form import Form
from unembed.words.likeness import drawn_toward
from unembed.words.meaning import Meaning, Prompt, understand
from unembed.words.screen import Screen
from unembed.words.sources import Dictionary
from unembed.words.speller import Speller
from unembed.words.vocabulary import Vocabulary

BUNDLED = Path(__file__).with_name("english")
MOST_WORDS = 1000
WIDEST_BEAM = 20_000
BEAM_NOISE = 0.5
BEAM_LENGTH = 7


@dataclass(frozen=True)
class Coinage:
    """A coined word. `str()` gives its text."""

    text: str
    meaning: float  # the cosine between the meaning and the words that it echoes
    fluency: float  # the decoder's mean probability a letter with no vector; 0.2 is a typical real word
    probability: float  # of the whole word, given the vector that was decoded
    echoes: tuple[str, ...]  # the real words that it is built on, or else its nearest
    nearest: str  # the real word fewest edits away

    def __str__(self) -> str:
        return self.text


class WordModel:
    """Word vectors and a character decoder. Make one with `unembed.train_words` or `unembed.load`."""

    def __init__(self, vocabulary: Vocabulary, decoder: GRUDecoder, record: dict[str, Any]) -> None:
        self.vocabulary, self.decoder, self.record = vocabulary, decoder, record
        self.coiner = Coiner(Dictionary(vocabulary), Speller(decoder, vocabulary.alphabet), Screen(vocabulary))

    @classmethod
    def load(cls, folder: str | Path) -> "WordModel":
        """Open a folder written by `train_words`, or fetch one from the Hugging Face Hub by name."""
        with located(folder) as found:
            return read_model(found, storage.KIND, lambda saved: cls(*storage.restore(saved)))

    @classmethod
    @cache
    def bundled(cls) -> "WordModel":
        """Return the English model that comes with the package."""
        return cls.load(BUNDLED)

    def save(self, folder: str | Path) -> None:
        """Write the model to a folder that is new, empty or an earlier model."""
        write_model(Path(folder).expanduser(), storage.store(self.vocabulary, self.decoder, self.record))

    def coin(
        self,
        meaning: Prompt,
        n: int = 10,
        *,
        prefix: str = "",
        suffix: str = "",
        avoid: str | Sequence[str] = (),
        like: str | Sequence[str] = (),
        min_length: int | None = None,
        max_length: int | None = None,
        noise: float | None = None,
        beam: int | None = None,
        allow_real: bool = False,
        seed: int | None = None,
    ) -> list[Coinage]:
        """Return exactly n new words for a meaning, best first.

        :param meaning: a word or phrase, with optional weights ("fast database:2"), a mapping from words to
            weights, or a vector from the file that the model was trained on.
        :param avoid: words whose sense and letters the results keep away from.
        :param like: coined words to find more like. They do not come back themselves.
        :param noise: the standard deviation of noise added to each entry of the vector, whose own is 1.
            The default is 0, or 0.5 with `beam`.
        :param beam: use the decoder alone, with a beam search of this width, and order by probability.
        :param allow_real: with `beam`, keep real words, misspellings and inflections.
        :raises UnembedError: for an unknown word, or when there are not n words that meet the request.
        """
        check_range("-n", n, 1, MOST_WORDS)
        check_range("--noise", noise, 0, 100)
        check_range("--beam", beam, 1, WIDEST_BEAM)
        if allow_real and not beam:
            raise UnembedError("--allow-real shows the decoder's own beam. Add --beam 20, or leave it out.")
        form = Form.of(prefix, suffix, min_length, max_length, self.vocabulary.alphabet)
        understood, rng = understand(meaning, avoid, self.vocabulary.table), seeded(seed)
        if liked := [fold(str(word)) for word in (like.split() if isinstance(like, str) else like)]:
            understood = drawn_toward(understood, liked, self.coiner.dictionary)
            understood = replace(understood, avoided=[*understood.avoided, *filter(None, liked)])
        if beam and not allow_real and min_length is None:  # Otherwise the beam fills with short real words.
            form = replace(form, shortest=min(BEAM_LENGTH, form.longest))
        if beam:
            found = self.coiner.decode(
                understood, form, n, BEAM_NOISE if noise is None else noise, beam, allow_real, rng
            )
        else:
            found = self.coiner.build(understood, form, n, noise or 0, rng)
        if len(found) < n:
            remedy = "Widen --beam, raise --noise" if beam else "Loosen the prefix, suffix, lengths or --avoid"
            raise UnembedError(
                f"Found only {len(found)} of {n} new, inoffensive words of that form. {remedy}, or lower -n."
            )
        return self._describe(found, understood)

    def _describe(self, found: list[Found], meaning: Meaning) -> list[Coinage]:
        real, table = self.coiner.dictionary.ordinary_words, self.vocabulary.table
        distances = cdist([one.candidate.word for one in found], real, scorer=Levenshtein.distance, dtype=np.uint8)
        coinages = Results[Coinage]()
        for one, place in zip(found, distances.argmin(1), strict=True):
            word, head, _, tail, _ = one.candidate
            echoes = tuple(source.word for source in (head, tail) if source) or (real[place],)
            echoed = table.vectors([table.rows[echo] for echo in echoes]).sum(0)
            cosine = torch.cosine_similarity(echoed, meaning.vector, 0)
            fluency = math.exp(one.blind / (len(word) + 1))
            coinages.append(Coinage(word, cosine.item(), fluency, math.exp(one.given), echoes, real[place]))
        return coinages
