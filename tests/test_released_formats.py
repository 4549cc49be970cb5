"""Each folder in models/ was written by the first release with that format version. None is ever rewritten."""

from pathlib import Path

import pytest

import unembed
from unembed.runtime.folder import VERSION

FOLDERS = [Path(__file__).parent / "models" / str(version) for version in range(1, VERSION + 1)]
TEXTS = ["The cat runs here.", "The owl sits here."]


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_labelled_sentence_model_opens(folder):
    model = unembed.load(folder / "sentences")
    assert model.labels == ["pet", "wild"]
    assert model.decode(model.encode(TEXTS)) == TEXTS
    assert all(
        text[4:7] in ("owl", "fox") for text in model.sample(5, label="wild", temperature=0, allow_copies=True, seed=0)
    )
    with pytest.raises(unembed.UnembedError, match="Found only 0"):  # It remembers its training sentences.
        model.sample(1, prefix=TEXTS[0], temperature=0, max_length=4)


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_paper_model_opens(folder):
    model = unembed.load(folder / "paper")
    assert model.decode(model.encode(TEXTS)) == TEXTS
    assert model.sample(1, after=TEXTS[0], allow_copies=True, seed=0)[0].startswith("The ")


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_word_model_opens(folder):
    model = unembed.load(folder / "words")
    assert model.coin("bavigo", 1, beam=4, noise=0, allow_real=True)[0].text == "bavigo"


@pytest.mark.parametrize("folder", FOLDERS[1:])
@pytest.mark.parametrize("kind", ["outside", "adapted"])
def test_a_model_built_on_others_opens(folder, kind):
    model, text = unembed.load(folder / kind), "A dog sees the boat now."
    assert model.decode(model.encode(text), effort=3) == [text]
