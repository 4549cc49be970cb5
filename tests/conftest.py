import itertools
import json
import random
import re

import numpy as np
import pytest

import unembed


@pytest.fixture(scope="session")
def sentences():
    """400 of the 1,728 sentences of a small language, with case, accents and punctuation."""
    slots = (
        ["The cat", "A dog", "My aunt", "Zoë", "The café owner", "Our neighbour"],
        ["sees", "likes", "paints", "follows", "hides", "draws"],
        ["the boat", "a tree", "some bread", "his hat", "the moon", "two birds"],
        ["today.", "again!", "at night.", "slowly.", "(twice).", "in Paris?", "for fun.", "now."],
    )
    return random.Random(0).sample([" ".join(words) for words in itertools.product(*slots)], 400)


def shorten(patch):
    """End training after a fixed number of steps, so that results do not depend on the machine's speed."""
    patch.setattr("unembed.runtime.loop.MOST_CHECKS", 6)
    patch.setattr("unembed.sentences.calibration.STEPS", (0.7, 0.35))
    patch.setattr("unembed.generators.gan.Adversarial.steps_per_check", 10)


@pytest.fixture
def short_training(monkeypatch):
    shorten(monkeypatch)


@pytest.fixture(scope="session")
def sentence_folder(sentences, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "sentences"
    with pytest.MonkeyPatch.context() as patch:
        shorten(patch)
        unembed.train(sentences, folder, pretrained=False)
    return folder


@pytest.fixture(scope="session")
def tiny_encoder(sentences, tmp_path_factory):
    """A sentence-transformers folder: an untrained BERT over the small language's words."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("tiny-encoder")
    words = sorted({*re.findall(r"\w+|\S", " ".join(sentences).lower().replace("é", "e").replace("ë", "e"))})
    vocabulary = {word: number for number, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])}
    BertTokenizer(vocabulary).save_pretrained(folder)
    sizes = {"hidden_size": 48, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    with torch.random.fork_rng():
        torch.manual_seed(0)
        model = BertModel(
            BertConfig(vocab_size=len(vocabulary), max_position_embeddings=64, initializer_range=0.2, **sizes)
        )
    model.save_pretrained(folder)
    modules = [("", "Transformer"), ("1_Pooling", "Pooling")]
    (folder / "1_Pooling").mkdir()
    for name, content in {
        "modules.json": [
            {"idx": at, "name": str(at), "path": path, "type": f"sentence_transformers.models.{kind}"}
            for at, (path, kind) in enumerate(modules)
        ],
        "1_Pooling/config.json": {"word_embedding_dimension": 48, "pooling_mode_mean_tokens": True},
        "sentence_bert_config.json": {"max_seq_length": 64},
    }.items():
        (folder / name).write_text(json.dumps(content))
    return folder


@pytest.fixture(scope="session", params=["llama", "gpt2"])
def tiny_language_model(request, sentences, tmp_path_factory):
    """An untrained causal model whose end token, as in GPT-2, is not number 0."""
    import torch
    import transformers
    from tokenizers import ByteLevelBPETokenizer

    folder, learner = tmp_path_factory.mktemp("tiny-language-model"), ByteLevelBPETokenizer()
    learner.train_from_iterator(sentences, 420, show_progress=False, special_tokens=["<pad>", "<x>", "<end>"])
    tokens = transformers.PreTrainedTokenizerFast(tokenizer_object=learner._tokenizer, eos_token="<end>")
    tokens.save_pretrained(folder)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    config = transformers.AutoConfig.for_model(
        request.param,
        vocab_size=len(tokens),
        max_position_embeddings=64,
        initializer_range=0.3,
        bos_token_id=2,
        eos_token_id=2,
        **sizes,
    )
    with torch.random.fork_rng():
        torch.manual_seed(0)
        transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def vector_file(tmp_path_factory):
    """512 Cyrillic words of three syllables, each with the sum of its syllables' vectors."""
    syllables = ["ба", "ви", "го", "ду", "же", "зо", "ки", "лу"]
    parts = np.random.default_rng(0).normal(size=(3, 8, 24))
    lines = [
        "".join(syllables[pick] for pick in picks) + " " + " ".join(f"{x:.3f}" for x in parts[[0, 1, 2], picks].sum(0))
        for picks in itertools.product(range(8), repeat=3)
    ]
    path = tmp_path_factory.mktemp("vectors") / "vectors.txt"
    path.write_text("\n".join(lines), "utf-8")
    return path
