"""The examples of each page run, in order, on small stand-ins for the files that they name."""

import gzip
import io
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
import wordfreq

from unembed.cli import app
from unembed.encoders.pretrained import MINILM
from unembed.runtime.tasks import Fitting

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LANGUAGE_MODEL = "HuggingFaceTB/SmolLM2-135M"


def word_vectors(words):
    rows = zip(sorted(words), np.random.default_rng(0).normal(size=(len(words), 16)), strict=True)
    return "".join(word + "".join(f" {x:.2f}" for x in row) + "\n" for word, row in rows).encode()


@pytest.fixture
def workplace(tmp_path, monkeypatch, sentences):
    some = sentences[:60]
    table = "text,category\n" + "".join(f"{text},{('card_arrival', 'fee')[at % 2]}\n" for at, text in enumerate(some))
    lines, english = (
        "\n".join(some).encode(),
        word_vectors({*wordfreq.top_n_list("en", 600), *re.findall(r"\w+", " ".join(some).lower())}),
    )
    files = {
        **dict.fromkeys(["queries.csv", "banking77/train.csv"], table.encode()),
        **dict.fromkeys(["samples.txt", "test.txt", "train.txt", "phrases.txt", "books/a.txt"], lines),
        **dict.fromkeys(["prompts.txt", "meanings.txt"], b"sea\n"),
        "texts.txt": b"Where is the station?\n",
        "holygrail.gr": b"1\tROOT\tthe king sleeps .\n",
        "glove.txt": english,
        "cc.en.300.vec.gz": gzip.compress(english),
        "cc.de.300.vec.gz": gzip.compress(word_vectors(wordfreq.top_n_list("de", 1500))),
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    np.save(tmp_path / "queries.npy", np.random.default_rng(0).normal(size=(len(some), 8)))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("unembed.metrics.evaluate.JUDGE", MINILM)
    monkeypatch.setattr("unembed.sentences.calibration.STEPS", ())
    monkeypatch.setattr("unembed.sentences.herding.MOST_DRAWS", 500)
    monkeypatch.setattr("unembed.sentences.rewording.FEWEST_DRAWS", 64)
    monkeypatch.setattr("unembed.sentences.suggestions.MOST_WORDS", 500)
    monkeypatch.setattr("unembed.sentences.inversion.WORDS_A_ROUND", 100)
    monkeypatch.setattr("unembed.runtime.loop._Stage.train", few_steps)


def few_steps(stage, seconds):
    for _ in range(15 if isinstance(stage.task, Fitting) else 1):
        stage.step()
    stage.check("")


@pytest.mark.parametrize("tiny_language_model", ["llama"], indirect=True)
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, workplace, tiny_language_model, monkeypatch, capsys):
    names, text = {}, page.read_text("utf-8").replace(LANGUAGE_MODEL, str(tiny_language_model))
    for kind, block in re.findall(r"^```(sh|console|python)\n(.*?)^```", text, re.S | re.M):
        if kind == "python":
            exec(block, names)
            continue
        for line in re.findall(r"^(?:\$ )?(unembed (?!serve)(?!.*DATA).*)", block, re.M):
            for command in line.split(" | "):
                monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(capsys.readouterr().out.encode())))
                assert not app(shlex.split(command, comments=True)[1:], standalone_mode=False), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_command_has_an_example():
    assert all(
        f"Example: unembed {c.callback.__name__.replace('_', '-')}" in c.callback.__doc__
        for c in app.registered_commands
    )
