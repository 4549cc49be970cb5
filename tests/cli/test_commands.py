import json
import subprocess
import sys

import numpy as np
import pytest

from unembed.cli import main


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["unembed", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        return stop.value.code, out.splitlines(), err

    return run


def test_coin_prints_plain_lines_in_a_pipe(run):
    code, lines, _ = run("coin", "musical", "--seed", 0)
    assert (code, len(set(lines))) == (0, 10)
    assert all(line.isalpha() for line in lines)


def test_coin_prints_a_table_on_a_terminal(run, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert "Echoes" in run("coin", "[bold]", "sea")[1][0]
    assert "Nearest word" in run("coin", "sea", "--beam", 20)[1][0]


def test_coin_for_each_line_goes_past_a_bad_one(run, tmp_path):
    (tmp_path / "prompts.txt").write_text("sea\nqqqqzz\nfast car\n")
    code, lines, err = run("coin", "--each", "prompts.txt", "-n", 2, "--json")
    assert [json.loads(line)["prompt"] for line in lines] == ["sea", "sea", "fast car", "fast car"]
    assert code == 1
    assert "qqqqzz" in err


def test_train_and_sample(run, tmp_path, sentences, short_training, monkeypatch):
    monkeypatch.setattr("unembed.runtime.loop.MOST_CHECKS", 2)
    (tmp_path / "corpus.txt").write_text("".join(f"<s> {text} </s>\n" for text in sentences), "utf-8")
    code, out, err = run("train", "corpus.txt", "-o", "model", "--no-pretrained")
    assert (code, out) == (0, [])
    assert "Read 400 sentences" in err
    assert not list((tmp_path / "model").glob("checkpoint*"))
    code, lines, _ = run("sample", "model", "-n", 25, "--json")
    texts = {json.loads(line)["text"] for line in lines}
    assert len(texts - set(sentences)) == 25
    assert not any("<s>" in text for text in texts)
    assert "has finished" in run("train", "corpus.txt", "-o", "model", "--resume")[2]


def test_encode_then_decode(run, tmp_path, sentences, sentence_folder):
    (tmp_path / "texts.txt").write_text("\n".join(sentences[:5]), "utf-8")
    assert run("encode", "texts.txt", "-o", "v.npy", "--model", sentence_folder)[0] == 0
    assert run("decode", "v.npy", "--model", sentence_folder)[1] == sentences[:5]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train empty.txt -o m", "empty.txt"),
        ("train absent.txt -o m", "absent.txt"),
        ("train one.txt -o .", "not an Unembed model"),
        ("train one.txt -o m --minutes 0", "--minutes is 0"),
        ("train-words absent.txt -o m", "absent.txt"),
        ("coin musicl", "Did you mean"),
        ("coin", "Give either"),
        ("coin sea --model MODEL", "not a model of words"),
        ("sample absent", "absent is not a folder"),
        ("encode one.txt -o one.txt --model MODEL", "does not end in .npy"),
        ("decode narrow.npy --model MODEL", "width 3"),
        ("decode one.txt --model MODEL", "not a whole .npy"),
        ("decode absent.npy --model MODEL", "absent.npy"),
    ],
)
def test_errors_are_one_line(run, tmp_path, sentence_folder, command, cause):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "one.txt").write_text("One line.")
    np.save(tmp_path / "narrow.npy", np.zeros((2, 3)))
    code, out, err = run(*(sentence_folder if word == "MODEL" else word for word in command.split()))
    assert (code, out, err.count("\n")) == (1, [], 1)
    assert cause in err
    assert not (tmp_path / "m").exists()


def test_the_command_line_loads_without_torch():
    check = "import sys, unembed.cli; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_a_closed_pipe_ends_quietly(sentence_folder):
    command = [sys.executable, "-c", "from unembed.cli import main; main()", "sample", sentence_folder]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "-n", "100000", "--allow-copies"], **pipes) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
