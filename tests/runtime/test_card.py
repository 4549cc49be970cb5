from xml.etree import ElementTree

import pytest

import unembed
from unembed import UnembedError
from unembed.runtime.folder import Saved, write_model


def test_a_trained_folder_has_its_settings_scores_and_curves(sentence_folder, tmp_path):
    card = (sentence_folder / "README.md").read_text()
    assert all(part in card for part in ("decoder: hidden", "Raw samples that are new", "Validation loss, autoencoder"))
    titles = "".join(ElementTree.parse(sentence_folder / "curves.svg").getroot().itertext())
    assert all(part in titles for part in ("autoencoder: loss", "generator: diversity"))
    unembed.load(sentence_folder).save(tmp_path)
    assert (tmp_path / "README.md").read_text() == card


def test_a_card_is_replaced_unless_the_user_changed_it(tmp_path):
    card = tmp_path / "README.md"
    for size in ("<first>", "<second>"):
        write_model(tmp_path, Saved("words", {"size": size}, {}))
    assert "&lt;second&gt;" in card.read_text()
    card.write_text(edited := "My notes.\n" + card.read_text())
    write_model(tmp_path, Saved("words", {"size": "third"}, {}))
    assert card.read_text() == edited


@pytest.fixture
def hub(monkeypatch, tmp_path, sentence_folder, tiny_encoder):
    """A stand-in for the Hub's client, whose cache is also made of links."""
    asked = []

    def snapshot_download(name, **options):
        asked.append(name)
        snapshot = tmp_path / f"snapshot{len(asked)}"
        snapshot.mkdir()
        for path in {"someone/ours": sentence_folder, "someone/encoder": tiny_encoder}[name].iterdir():
            (snapshot / path.name).symlink_to(path)
        return snapshot

    monkeypatch.setattr("huggingface_hub.snapshot_download", snapshot_download)
    monkeypatch.chdir(tmp_path)
    return asked


def test_load_takes_a_hub_name(hub, sentence_folder):
    assert unembed.load("someone/ours").sample(3, seed=0) == unembed.load(sentence_folder).sample(3, seed=0)
    with pytest.raises(UnembedError, match="not an Unembed model"):
        unembed.load("someone/encoder")
    with pytest.raises(UnembedError, match="cannot be fetched"):
        unembed.load("someone/missing")


def test_a_mistyped_path_is_not_sent_to_the_hub(hub, tmp_path):
    (tmp_path / "runs").mkdir()
    with pytest.raises(UnembedError, match="is not a folder"):
        unembed.load("runs/modle")
    assert hub == []
