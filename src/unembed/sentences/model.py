"""The sentence model that users hold."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, wraps
from pathlib import Path
from typing import ParamSpec

import numpy as np
import torch
from numpy.typing import ArrayLike

from unembed.api import EFFORT
from unembed.decoders.protocol import NO_LABEL
from unembed.encoders.given import as_vectors
from unembed.errors import UnembedError, check_range
from unembed.runtime.device import find_device, seeded
from unembed.runtime.folder import read_model, write_model
from unembed.runtime.hub import located
from unembed.sentences import requests
from unembed.sentences.attuning import attuned
from unembed.sentences.decoding import Cues, Search
from unembed.sentences.drawing import Sentence, draw
from unembed.sentences.encoding import OutsideEncoder
from unembed.sentences.herding import herded
from unembed.sentences.inversion import Inverter
from unembed.sentences.rewording import Reworder
from unembed.sentences.storage import Parts
from unembed.text.corpus import clean
from unembed.text.results import Results

LONGEST_TEXT = 10_000  # characters
BUNDLED = Path(__file__).with_name("minilm")

Arguments = ParamSpec("Arguments")


def _as_list(method: Callable[Arguments, Iterator[Sentence]]) -> Callable[Arguments, list[Sentence]]:
    return wraps(method)(lambda *args, **options: Results(method(*args, **options)))


def _cleaned(texts: str | Iterable[str]) -> list[str]:
    given = [texts] if isinstance(texts, str) else list(texts)
    for number, text in enumerate(given, 1):
        if not isinstance(text, str) or len(text) > LONGEST_TEXT:
            raise UnembedError(
                f"Text {number} is not a string, or is over {LONGEST_TEXT:,} characters. Give sentences."
            )
    return list(map(clean, given))


class SentenceModel:
    """An encoder, a decoder and a generator of vectors. Make one with `unembed.train` or `unembed.load`."""

    def __init__(self, parts: Parts) -> None:
        self.parts, self._inverter = parts, Inverter(parts.encoder, parts.decoder)

    @classmethod
    def load(cls, folder: str | Path, *, device: str | None = None) -> "SentenceModel":
        """Open a folder written by `train`, or fetch one from the Hugging Face Hub by name."""
        place = find_device(device)
        with located(folder) as found:
            return cls(read_model(found, Parts.KIND, lambda saved: Parts.restore(saved, place)))

    @classmethod
    @cache
    def bundled(cls, device: str | None = None) -> "SentenceModel":
        """Return the English decoder for all-MiniLM-L6-v2 that comes with the package."""
        return cls.load(BUNDLED, device=device)

    @property
    def width(self) -> int:
        """The number of entries in a sentence vector."""
        return self.parts.generator.width

    def save(self, folder: str | Path) -> None:
        """Write the model to a folder that is new, empty or an earlier model."""
        write_model(Path(folder).expanduser(), self.parts.store())

    @property
    def labels(self) -> list[str]:
        """The names of the corpus's labels, if it had any."""
        return self.parts.labels.names

    def encode(self, texts: str | Iterable[str]) -> np.ndarray:
        """Return the texts' vectors as a float32 array of shape (texts, width). One string gives one row."""
        return self.parts.encoder.encode(_cleaned(texts)).cpu().numpy()

    def decode(
        self,
        vectors: ArrayLike,
        *,
        effort: int = EFFORT,
        beam: int = 4,
        temperature: float = 0.0,
        seed: int | None = None,
    ) -> list[Sentence]:
        """Return the sentence that each vector says, with its `cosine` to that vector.

        :param vectors: one vector or a matrix of them, as `encode` gives. Their lengths do not matter.
        :param effort: the most rounds of correction. With 0, or without the encoder, the first guess stands.
        :param beam: the width of the search for the first guess; 1 is greedy decoding.
        :param temperature: above 0, sample a sentence instead, and leave it uncorrected.
        """
        check_range("--effort", effort, 0, 1000)
        encoder, decoder = self.parts.encoder, self.parts.decoder
        given = as_vectors(vectors, self.width).to(decoder.device)
        encoder.check(given)
        cues = Cues(encoder.standardise(given), 0.0, np.full(len(given), NO_LABEL))
        search = Search(temperature, beam=None if temperature else beam)
        texts = decoder.decode(cues, search, seeded(seed, decoder.device))
        if not encoder.at_hand:
            return Results(map(Sentence, texts))
        return Results(self._inverter.improve(given, texts, 0 if temperature else effort))

    def stream(
        self,
        n: int = 10,
        *,
        label: str | None = None,
        prefix: str = "",
        after: str | None = None,
        min_length: int = 1,
        max_length: int | None = None,
        temperature: float | None = None,
        top_p: float = 1.0,
        beam: int | None = None,
        allow_copies: bool = False,
        seed: int | None = None,
    ) -> Iterator[Sentence]:
        """Write exactly n sentences, distinct and absent from the training text, ignoring case and spacing.

        `sample` returns them as a list, and `stream` yields them as they are written or, with labels, chosen.

        :param label: the label of all of them. By default labels come in the corpus's proportions.
        :param prefix: the words that every sentence begins with.
        :param after: a sentence that these should follow. It needs a paper preset trained on running text.
        :param min_length: the fewest words, counted by spaces; so too `max_length`.
        :param temperature: 0 is greedy decoding, and higher is more varied. The default is the model's own.
        :param top_p: sample only among the likeliest tokens that together have this probability.
        :param beam: decode each vector by beam search instead of sampling.
        :param allow_copies: give the model's raw output, with repeats and training sentences.
        :raises UnembedError: when the model cannot find n such sentences.
        """
        check_range("-n", n, 1, 10**9)
        parts, rng = self.parts, seeded(seed, self.parts.decoder.device)
        temperature = parts.temperature if temperature is None else temperature
        search = Search(temperature, top_p, beam, _cleaned(prefix)[0], min_length, max_length)
        request = requests.generated(parts, n, label, after and _cleaned(after)[0], search, allow_copies, rng)
        return (sentence for _, sentence in herded(parts, request, rng))

    sample = _as_list(stream)

    def vary(
        self,
        text: str,
        n: int = 5,
        *,
        distance: float = 0.5,
        label: str | None = None,
        toward: str | None = None,
        seed: int | None = None,
    ) -> list[Sentence]:
        """Return n distinct variations of a text, none of them the text itself or a training sentence.

        :param distance: from 0, a word or so changed, to 1, little more than the topic kept.
        :param label: the text's label, which they keep. By default it is the one that the text reads as.
        :param toward: another label, whose style they take instead.
        """
        labels = None if label is None else [label]
        return self.vary_each([text], n, distance=distance, labels=labels, toward=toward, seed=seed)[0]

    def vary_each(
        self,
        texts: Iterable[str],
        n: int = 5,
        *,
        distance: float = 0.5,
        labels: Sequence[str] | None = None,
        toward: str | None = None,
        seed: int | None = None,
    ) -> list[list[Sentence]]:
        """Do `vary` for many texts at once. A model without labels passes the given ones through."""
        check_range("-n", n, 1, 1000)
        check_range("--distance", distance, 0, 1)
        parts, own = self.parts, _cleaned(texts)
        if not (own and all(own)) or (labels is not None and len(labels) != len(own)):
            raise UnembedError("There is an empty text, or one without its label. Give some words for each.")
        known = labels is not None and self.labels
        numbers = np.array([*map(parts.labels.number, labels or ())]) if known else requests.read_labels(parts, own)
        vectors, rng = parts.encoder.standardise(parts.encoder.encode(own)), seeded(seed, parts.decoder.device)
        if toward is None:
            parts = attuned(parts, own, numbers, rng)
        else:
            target = np.full(len(own), parts.labels.number(toward))
            vectors += (parts.labels.offsets[target] - parts.labels.offsets[numbers]).to(vectors)
            numbers = target
        groups = None if labels is None or toward else np.unique([*map(str, labels)], return_inverse=True)[1]
        results = _near(parts, requests.Wanted(own, vectors, numbers, n, distance, groups), rng)
        if labels is not None and not known:
            for label, sentences in zip(labels, results, strict=True):
                for sentence in sentences:
                    sentence.label = label
        return results

    def walk(self, start: str, end: str, steps: int = 5, *, seed: int | None = None) -> list[Sentence]:
        """Return, in order, a new sentence for each of `steps` points on the line between two texts' vectors."""
        check_range("--steps", steps, 1, 1000)
        parts, ends = self.parts, _cleaned([start, end])
        if not all(ends):
            raise UnembedError("One of the two texts is empty. Give some words for each.")
        points = requests.between(parts.encoder.standardise(parts.encoder.encode(ends)), steps)
        nearer = [ends[2 * step >= steps] for step in range(steps)]
        wanted = requests.Wanted(nearer, points, np.full(steps, NO_LABEL), 1, 0.4, others=tuple(ends))
        return Results(sentence for (sentence,) in _near(parts, wanted, seeded(seed, parts.decoder.device)))


def _near(parts: Parts, wanted: requests.Wanted, rng: torch.Generator) -> list[list[Sentence]]:
    if isinstance(parts.encoder, OutsideEncoder):
        found = Reworder(parts, parts.encoder).reword(wanted, rng)
    else:  # Our own encoder knows wording better than sense, so it is no judge of a rewording.
        found = draw(parts, requests.around(parts, wanted), rng)
    results: list[list[Sentence]] = [Results() for _ in wanted.texts]
    for row, sentence in found:
        results[row].append(sentence)
    return results
