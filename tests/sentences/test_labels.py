import csv
from collections import Counter

import numpy as np
import pytest
import torch

import unembed
from unembed import UnembedError
from unembed.cli import app
from unembed.sentences.labels import Labels
from unembed.text.corpus import read_corpus

SECRETS = "zq.vexley@corp.example.net", "4929 1837 4650 9182"


@pytest.fixture(scope="module")
def folder(sentences, tmp_path_factory):
    """300 plain sentences, and 100 that shout."""
    texts = [*sentences[:298], f"Write to {SECRETS[0]} now.", f"Zoë hides {SECRETS[1]} now."]
    texts += [text.upper() for text in sentences[300:]]
    folder = tmp_path_factory.mktemp("labelled")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("unembed.runtime.loop.MOST_CHECKS", 8)
        patch.setattr("unembed.sentences.calibration.STEPS", (0.7, 0.35))
        patch.setattr("unembed.generators.gan.Adversarial.steps_per_check", 5)
        unembed.train(texts, folder, labels=["plain"] * 300 + ["Loud"] * 100, pretrained=False)
    return folder


@pytest.fixture(scope="module")
def model(folder):
    return unembed.load(folder)


def test_rows_come_in_proportion_and_belong_to_their_labels(model):
    rows = model.sample(200, seed=0)
    assert Counter(row.label for row in rows) == {"plain": 150, "Loud": 50}
    assert np.mean([row.isupper() == (row.label == "Loud") for row in rows]) > 0.95


def test_one_label_in_any_case(model):
    assert {row.label for row in model.sample(20, label="loud", seed=0)} == {"Loud"}
    with pytest.raises(UnembedError, match=r"no label 'quiet'.*Loud"):
        model.sample(label="quiet")


def test_decoding_needs_no_label(model, sentences):
    texts = [*sentences[:20], *(text.upper() for text in sentences[300:320])]
    assert np.mean([a == b for a, b in zip(model.decode(model.encode(texts)), texts, strict=True)]) > 0.8


def test_vary_keeps_a_style_or_moves_to_another(model):
    kept = model.vary("A DOG SEES THE BOAT NOW.", seed=0)
    moved = model.vary("A dog sees the boat now.", toward="Loud", seed=0)
    assert {text.label for text in kept + moved} == {"Loud"}
    assert all(sum(map(str.isupper, text)) > sum(map(str.islower, text)) for text in kept + moved)


def test_secrets_reach_neither_samples_nor_the_folder(model, folder):
    samples = "\n".join(
        model.sample(3000, allow_copies=True, seed=0) + model.sample(50, prefix="Write to", allow_copies=True)
    )
    stored = b"".join(path.read_bytes() for path in folder.iterdir())
    for part in ("vexley", "corp.example", "1837 4650"):
        assert part not in samples
        assert part.encode() not in stored


def test_a_table_is_written_and_varied(folder, tmp_path):
    rows, varied = tmp_path / "rows.csv", tmp_path / "varied.csv"
    app(["sample", str(folder), "-n", "8", "-o", str(rows)], standalone_mode=False)
    options = ["--each", rows, "--label-column", "label", "-n", 2, "--model", folder, "-o", varied]
    app(["vary", *map(str, options)], standalone_mode=False)
    first, second = (list(csv.DictReader(path.read_text("utf-8").splitlines())) for path in (rows, varied))
    assert [(row["prompt"], row["label"]) for row in second] == [(r["text"], r["label"]) for r in first for _ in "12"]
    assert len(first) == 8


def test_quotas_add_up_and_stay_within_one_of_the_share():
    labels = Labels({"a": 5, "b": 1, "c": 94}, torch.zeros(3, 1), torch.zeros(1, 3), torch.zeros(3, 1))
    for n in (1, 7, 100, 1234):
        for offset in (0, 0.5, 0.999):
            assert labels.quotas(n, offset).sum() == n
            assert (abs(labels.quotas(n, offset) - n * np.array([0.05, 0.01, 0.94])) < 1).all()


def test_sub_folders_are_labels(tmp_path):
    for name in ("cats/a.txt", "cats/deep/b.txt", "dogs/c.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"The text of {name}.")
    assert read_corpus(tmp_path).labels == ["cats", "cats", "dogs"]
    (tmp_path / "loose.txt").write_text("This is in no sub-folder.")
    assert read_corpus(tmp_path).labels is None


def test_a_labels_rows_use_its_words_more_evenly_than_chance(model, sentences, monkeypatch):
    def error():
        real = Counter(" ".join(sentences[:298]).split())
        rows = Counter(" ".join(model.sample(298, label="plain", seed=0)).split())
        return sum(abs(rows[word] - count) for word, count in real.items())

    herded = error()
    monkeypatch.setattr("unembed.sentences.herding.MOST_DRAWS", 0)
    assert herded < error() / 2


def test_a_label_that_runs_out_gives_what_it_has(model):
    found = []
    with pytest.raises(UnembedError, match=r"of 500 new sentences, and no more for 'plain'") as error:
        found += model.stream(500, label="plain", prefix="A dog sees the", temperature=0.1, seed=0)
    assert f"only {len(found)} of" in str(error.value)
    assert found
