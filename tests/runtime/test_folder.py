import itertools
import json
import os

import pytest

from unembed import UnembedError
from unembed.runtime.folder import Saved, read_model, write_model

OLD = Saved("words", {"size": 1}, {"a.safetensors": b"old a", "b.txt": b"same"})
NEW = Saved("words", {"size": 2}, {"a.safetensors": b"new a", "b.txt": b"same"})


def read(folder):
    return read_model(folder, "words", lambda saved: saved)


def test_a_model_replaces_a_model_and_spares_other_files(tmp_path):
    write_model(tmp_path, OLD)
    (tmp_path / "notes.txt").write_text("mine")
    write_model(tmp_path, NEW)
    assert read(tmp_path) == NEW
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert len(list(tmp_path.iterdir())) == 6  # with the record and the card


@pytest.mark.parametrize("name", ["thesis.txt", "config.json"])
def test_what_is_not_a_model_is_never_overwritten(tmp_path, name):
    (tmp_path / name).write_text("{}")
    for target in (tmp_path, tmp_path / name, tmp_path / name / "inside"):
        with pytest.raises(UnembedError, match="Choose a"):
            write_model(target, NEW)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["{}"]


@pytest.mark.parametrize("failing", range(3))
def test_a_full_disk_at_any_write_leaves_the_old_model(tmp_path, monkeypatch, failing):
    write_model(tmp_path, OLD)
    calls = itertools.count()

    def fsync(_):
        if next(calls) == failing:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(UnembedError, match="No space left"):
        write_model(tmp_path, NEW)
    assert read(tmp_path) == OLD
    write_model(tmp_path, NEW)
    assert read(tmp_path) == NEW


def test_a_truncated_file_is_named(tmp_path):
    write_model(tmp_path, OLD)
    path = next(tmp_path.glob("a-*"))
    path.write_bytes(b"old")
    with pytest.raises(UnembedError, match=path.name):
        read(tmp_path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 99}, "version 99.*Upgrade"),
        ({"kind": "sentences"}, "not a model of words"),
        ({"files": {"a.txt": "../secret.txt"}}, "is not in it"),
        ({"files": None}, "damaged"),
        ({"format": "other"}, "no valid config.json"),
    ],
)
def test_an_edited_config_is_refused(tmp_path, change, message):
    write_model(tmp_path, OLD)
    config = tmp_path / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    with pytest.raises(UnembedError, match=message):
        read(tmp_path)


def test_a_link_out_of_the_folder_is_not_followed(tmp_path):
    write_model(tmp_path / "model", OLD)
    inside = next(tmp_path.glob("model/a-*"))
    inside.symlink_to(inside.rename(tmp_path / "outside"))
    with pytest.raises(UnembedError, match="is not in it"):
        read(tmp_path / "model")
