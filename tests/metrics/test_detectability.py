import random

import numpy as np
import pytest
import torch

from unembed.errors import UnembedError
from unembed.metrics.detectability import detectability, features

transformers = pytest.importorskip("transformers")
pytest.importorskip("sklearn")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """An untrained GPT-2 that reads single letters."""
    folder = tmp_path_factory.mktemp("gpt2")
    vocabulary = {symbol: i for i, symbol in enumerate(["<|endoftext|>", *"abcd.Ġ"])}
    transformers.GPT2Tokenizer(vocab=vocabulary, merges=[]).save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.GPT2Config(vocab_size=7, n_embd=8, n_layer=2, n_head=1, bos_token_id=0, eos_token_id=0)
    transformers.GPT2LMHeadModel(config).save_pretrained(folder)
    return str(folder)


def strings(letters, n, seed):
    rng = random.Random(seed)
    return ["".join(rng.choices(letters, k=6)) for _ in range(n)]


def test_features_equal_the_models_own_outputs(model):
    ids = torch.tensor([[0, 1, 2, 6, 3, 5]])
    with torch.no_grad():
        output = transformers.GPT2LMHeadModel.from_pretrained(model)(ids, labels=ids, output_hidden_states=True)
    worst = -output.logits[0].log_softmax(-1)[range(5), ids[0, 1:]].min()
    expected = [*output.hidden_states[-2][0, 1:].mean(0), output.loss, worst]
    rows = features(["dd", "AB c .", "ddddd", "", "a" * 2000], model)
    assert rows[1] == pytest.approx(np.array(expected), abs=1e-5)
    assert np.isfinite(rows).all()


def test_tells_different_text_apart_but_not_like_text(model):
    result = detectability(strings("ab", 200, 0), strings("cd", 400, 1), model=model)
    assert result.auc > 0.95
    assert result.real_auc == pytest.approx(0.5, abs=0.1)
    assert result.settings["a_side"] == result.settings["real_a_side"] == 200


def test_real_text_needs_twice_the_sentences(model):
    assert detectability(strings("ab", 100, 0), strings("ab", 199, 1), model=model).real_auc is None


def test_a_model_that_will_not_load(tmp_path):
    with pytest.raises(UnembedError, match="Cannot load"):
        features(["a"], str(tmp_path))
