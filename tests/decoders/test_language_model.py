import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

import unembed
from unembed.decoders.language_model import AdaptedDecoder, AdaptedWriter, AdapterShape, load_language_model
from unembed.layers.basic import initialise
from unembed.layers.ragged import Sequences
from unembed.runtime.device import gaussian, seeded
from unembed.runtime.hub import Base
from unembed.search.scoring import token_scores

CPU = torch.device("cpu")
TEXTS = ["A dog sees the boat.", "Zoë", "It spells <end> out, twice: <end>"]


@pytest.fixture
def parts(tiny_language_model, monkeypatch):
    monkeypatch.setenv("UNEMBED_PRECISION", "float32")
    model, tokeniser = load_language_model(Base.named(tiny_language_model), CPU)
    decoder = AdaptedDecoder(AdapterShape(rank=2), model, len(tokeniser), 8)
    return decoder, tokeniser, Sequences(tokeniser.encode(TEXTS)).batch(np.arange(3), CPU), gaussian(seeded(1), 3, 8)


def test_texts_come_back(parts):
    assert parts[1].decode(list(parts[1].encode(TEXTS))) == TEXTS


def test_the_packed_loss_is_the_pretrained_models_on_each_text_alone(parts, tiny_language_model):
    decoder, _, batch, vectors = parts
    decoder.initialise(Sequences(parts[1].encode(TEXTS)), vectors, seeded(0))
    decoder.to_hint.weight.data.zero_()
    plain, tokens = (kind.from_pretrained(tiny_language_model) for kind in (AutoModelForCausalLM, AutoTokenizer))
    losses = []
    for text, prefix in zip(TEXTS, decoder.prefix(vectors, 0.0, None), strict=True):
        ids = torch.tensor([*tokens.encode(text, split_special_tokens=True), tokens.eos_token_id])
        logits = plain(inputs_embeds=torch.cat([prefix, plain.get_input_embeddings()(ids[:-1])])[None]).logits[0]
        losses.append(torch.nn.functional.cross_entropy(logits[-len(ids) :], ids, reduction="none"))
    assert decoder.loss(batch, vectors).item() == pytest.approx(torch.cat(losses).mean().item(), rel=1e-4)


def test_writing_step_by_step_gives_the_scores_of_training(parts):
    decoder, _, batch, vectors = parts
    initialise(decoder, seeded(0))  # so that the adapter is not zero
    total = token_scores(AdaptedWriter(decoder, torch.float32).start(vectors), batch).sum()
    assert -total.item() / len(batch.tokens) == pytest.approx(decoder.loss(batch, vectors).item(), rel=1e-3)


def test_training_saving_and_every_verb(
    sentences, tiny_encoder, tiny_language_model, short_training, monkeypatch, tmp_path
):
    monkeypatch.setattr("unembed.runtime.loop.MOST_CHECKS", 2)
    before, labels = torch.get_rng_state(), [text.split()[0] for text in sentences]
    trained = unembed.train(sentences, tmp_path, labels=labels, encoder=tiny_encoder, decoder=tiny_language_model)
    assert torch.equal(before, torch.get_rng_state())
    first, last = (check["validation"] for check in trained.parts.record["curves"]["decoder"])
    assert last < first
    loaded = unembed.load(tmp_path)
    assert loaded.sample(3, prefix="A dog", label="A", seed=0) == trained.sample(3, prefix="A dog", label="A", seed=0)
    rough, better = (loaded.decode(loaded.encode(sentences[0]), effort=effort)[0] for effort in (0, 3))
    assert better.cosine >= rough.cosine
