import json
import sys

import numpy as np
import pytest
import typer
from typer.testing import CliRunner

from unembed.cli.evaluate import evaluate as command
from unembed.errors import UnembedError
from unembed.metrics.evaluate import evaluate, parse_coined

REAL = [" ".join(f"w{i}{letter}" for letter in "abcde") for i in range(8)]  # No two share a word.


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Write files by keyword, run the command among them and return its output."""
    monkeypatch.chdir(tmp_path)
    app = typer.Typer()
    app.command()(command)

    def invoke(arguments, **files):
        for name, lines in files.items():
            (tmp_path / name).write_text("\n".join(lines), "utf-8")
        result = CliRunner().invoke(app, arguments.split(), catch_exceptions=False)
        assert result.exit_code == 0
        return result.stdout

    return invoke


@pytest.mark.parametrize(
    "sources",
    [
        {"test": REAL[:4], "train": REAL[4:]},
        {"test": REAL, "train": REAL},
        {"test": REAL, "train": REAL[:6]},
        {"test": REAL[:4], "train": REAL},
        {"train": REAL},
    ],
)
def test_real_text_never_meets_itself(sources):
    real = evaluate(REAL[:3], **sources).real
    assert (real.sentences, real.share_new, real.longest_overlap["max"]) == (3, 1, 0)
    assert real.self_bleu[2] == 0
    assert real.sentence_bleu == real.corpus_bleu == ({2: 0, 3: 0, 4: 0, 5: 0} if "test" in sources else None)


def test_what_is_left_out_has_a_reason():
    report = evaluate(["One sample."])
    missing = {name for name, value in vars(report).items() if value is None}
    assert missing == set(report.omitted)
    assert set(report.settings) == {"share_distinct", "distinct_ngrams"}
    assert "at least 100" in evaluate(REAL, test=REAL).omitted["detectability"]
    assert "off" in evaluate(REAL, test=REAL, detectability=False).omitted["detectability"]


def test_detectability_is_left_out_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    report = evaluate(REAL * 20, test=REAL * 20)
    assert "pretrained" in report.omitted["detectability"]
    assert report.sentence_bleu[5] == 1


def test_json_of_sentences(run):
    samples = [REAL[0], REAL[0], "w1a w1b other words here", "nothing in common at all"]
    result = json.loads(run("s --test t --train t --json", s=samples, t=REAL))
    assert all(list(result[name]) == list("2345") for name in ("sentence_bleu", "corpus_bleu", "self_bleu"))
    assert result["corpus_bleu"]["2"] == pytest.approx((12 / 20 * 9 / 16) ** 0.5)
    assert (result["share_new"], result["share_distinct"]) == (0.5, 0.75)
    assert result["longest_overlap"] == {"mean": 3, "max": 5}


@pytest.mark.parametrize(("option", "accuracy", "uniqueness"), [("", 0.75, 2 / 3), ("--tokenized", 0.5, 1)])
def test_grammar_scores(run, option, accuracy, uniqueness):
    rules = ["1 ROOT N sleep .", "1 N cats", "1 N $5"]
    samples = ["cats sleep .", "cats sleep.", "$5 sleep .", "sleep cats ."]
    result = json.loads(run(f"s --grammar g --json {option}", s=samples, g=rules))
    assert (result["grammar_accuracy"], result["grammar_uniqueness"]) == (accuracy, uniqueness)


def test_table_of_sentences(run):
    output = run("s --test s", s=REAL)
    assert ["Sentence", "BLEU", "2", "1.000", "0.000"] in [line.split()[:5] for line in output.splitlines()]
    assert "Share new left out. Needs the training text (--train)." in output


def test_words_and_markup_in_a_name(run, monkeypatch):
    monkeypatch.setattr("unembed.metrics.words.load_encoder", lambda name: lambda x: np.ones((len(x), 2)))
    lines = ["musical\tmelody", '{"prompt": "musical", "text": "songrishment", "score": 1}']
    assert "judge: [/red]" in run("w --words --judge [/red]", w=lines)
    result = json.loads(run("w --words --json"))
    assert (result["novelty"], result["good_rate"]) == (0.5, 0)
    assert [verdict["word"] for verdict in result["verdicts"]] == ["melody", "songrishment"]


@pytest.mark.parametrize("line", ["word", "a\tb\tc", "\tword", '{"text": "a"}', '{"prompt": 1, "text": "a"}', "[1]"])
def test_a_line_that_is_no_prompt_and_word(line):
    with pytest.raises(UnembedError, match="Line 3 of"):
        parse_coined(["big dog\twoofle", "", line])


@pytest.mark.parametrize(
    ("samples", "options"),
    [
        ([], {}),
        ([["a", "b"]], {}),
        (["a"], {"test": []}),
        (["a"], {"judge": "name"}),
        ({"dog": ["woofle"]}, {}),
        (["a\tb"], {"words": True, "test": ["a"]}),
        ("no-such-file.txt", {}),
    ],
)
def test_bad_arguments(samples, options):
    with pytest.raises(UnembedError):
        evaluate(samples, **options)
