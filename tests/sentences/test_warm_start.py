import numpy as np

import unembed
from unembed.sentences.warm_start import BUNDLED, counterparts
from unembed.text.language import is_english
from unembed.text.tokenisers import learn_subwords

ENGLISH = [
    f"{who} {does} the {what} ."
    for who in ("i", "we", "you", "they")
    for does in ("like", "want", "need", "have")
    for what in ("book", "water", "house", "money", "car")
]


def test_english_is_told_from_other_languages():
    assert is_english(ENGLISH)
    assert not is_english(["Das ist in der Tat ein sehr schönes Haus, was wir da haben.", "Я люблю читать книги."])


def test_tokens_find_their_bundled_counterparts():
    own, bundled = learn_subwords([*ENGLISH, *["qzxvy"] * 3], 400), unembed.load(BUNDLED).parts.decoder.tokeniser
    matches = counterparts(own, bundled)
    (tokens,) = own.encode(["water . qzxvy"])
    assert bundled.decode([matches[token] for token in tokens]) == ["water", ".", "qzxvy"]


def test_a_warm_start_learns_from_less(monkeypatch):
    monkeypatch.setattr("unembed.runtime.loop.MOST_CHECKS", 1)
    monkeypatch.setattr("unembed.sentences.calibration.STEPS", ())
    monkeypatch.setattr("unembed.generators.gan.Adversarial.steps_per_check", 1)
    unseen = ["the house have the money .", "i like the car you want .", "we need water ."]
    kept = []
    for pretrained in (True, False):
        model = unembed.train(ENGLISH, pretrained=pretrained)
        pairs = zip(unseen, model.decode(model.encode(unseen), effort=0), strict=True)
        kept.append(np.mean([len(set(a.split()) & set(b.split())) for a, b in pairs]))
    assert kept[0] > kept[1]
