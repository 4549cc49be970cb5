import io
import json
import shutil
import zipfile

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest
import safetensors.torch
import torch
import torch.nn.functional as F
from sentence_transformers import SentenceTransformer

from unembed import UnembedError
from unembed.encoders.bert import Bert
from unembed.encoders.given import read_vectors
from unembed.encoders.pretrained import MINILM, load_encoder
from unembed.runtime.hub import Base

CPU = torch.device("cpu")
TEXTS = ["Where is my card?", "", "Zoë's café, 東京 🙂", "word " * 400, "a", "The [SEP] stays as it does there."]


@pytest.mark.parametrize(("precision", "least"), [("", 0.999), ("float32", 0.999999)])
def test_the_fast_minilm_agrees_with_the_library(monkeypatch, precision, least):
    monkeypatch.setenv("UNEMBED_PRECISION", precision)
    ours = load_encoder.__wrapped__(Base(MINILM), CPU)
    assert isinstance(ours, Bert)
    theirs = torch.from_numpy(SentenceTransformer(MINILM, device="cpu").encode(TEXTS))
    assert (ours(TEXTS) * theirs).sum(1).min() > least


@pytest.fixture
def folder(tiny_encoder, tmp_path):
    return shutil.copytree(tiny_encoder, tmp_path / "encoder")


def test_another_pooling_goes_through_the_library(folder):
    pooling = {"word_embedding_dimension": 48, "pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}
    (folder / "1_Pooling/config.json").write_text(json.dumps(pooling))
    ours, theirs = load_encoder(Base.named(folder), CPU), SentenceTransformer(str(folder), device="cpu")
    assert not isinstance(ours, Bert)
    assert F.cosine_similarity(ours(TEXTS), torch.from_numpy(theirs.encode(TEXTS))).min() > 0.9999


def test_a_module_from_elsewhere_is_refused(folder):
    (folder / "modules.json").write_text(json.dumps([{"name": "0", "path": "", "type": "own_code.Module"}]))
    with pytest.raises(UnembedError, match=r"own_code\.Module"):
        load_encoder(Base.named(folder), CPU)


def test_an_archive_gives_up_only_data_and_only_inside():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in ("config.json", "code.py", "weights.bin", "../../above.json"):
            archive.writestr(name, "{}")
    with Base("x", content.getvalue()).opened() as opened:
        assert sorted(path.name for path in opened.iterdir()) == ["above.json", "config.json"]


@pytest.mark.parametrize("name", ["/etc", "../encoder", "a/b/c"])
def test_a_stored_name_is_never_a_path(name):
    with pytest.raises(UnembedError, match="owner/model"):
        Base(name)


MATRIX = np.arange(12, dtype=np.float32).reshape(3, 4)


def parquet(**columns):
    return lambda path: pyarrow.parquet.write_table(pyarrow.table(columns), path)


@pytest.mark.parametrize(
    "write",
    [
        lambda path: np.save(path, MATRIX.astype(">f8")),
        lambda path: safetensors.torch.save_file({"ids": torch.ones(3), "v": torch.tensor(MATRIX).bfloat16()}, path),
        parquet(text=["a", "b", "c"], score=[0.1] * 3, tokens=[[1], [2], [3]], Embedding=MATRIX.tolist()),
        parquet(v=pyarrow.FixedSizeListArray.from_arrays(MATRIX.ravel(), 4)),
        parquet(id=[1, 2, 3], **{f"d{column}": MATRIX[:, column] for column in range(4)}),
    ],
)
def test_each_kind_of_file_gives_its_matrix_whatever_its_name(tmp_path, write):
    write(tmp_path / "v.npy")
    assert (read_vectors(tmp_path / "v.npy") == MATRIX).all()


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (parquet(a=MATRIX.tolist(), b=MATRIX.tolist()), "2 columns of vectors"),
        (parquet(a=[[1.0, 2.0], None, [3.0, 4.0]]), "Row 2"),
        (lambda path: np.save(path, np.array([{}])), "not a whole"),
        (lambda path: path.write_bytes(b"PAR1 cut short"), "not a whole"),
        (lambda path: path.write_bytes(b""), "not a whole"),
        (lambda path: None, "Cannot read"),
    ],
)
def test_an_unclear_file_is_named(tmp_path, write, message):
    write(tmp_path / "v.npy")
    with pytest.raises(UnembedError, match=message):
        read_vectors(tmp_path / "v.npy")
