"""The quality of the default sentence model beside its peers: one part for each corpus.

python benchmarks/synthetic.py DATA [cmu-se] [banking77] [coco] [books]
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from peers import language_model, markov
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from tables import print_table
from torch.nn.functional import normalize

import unembed
from unembed.decoders.dial import blur
from unembed.metrics.bleu import bleu, self_bleu
from unembed.metrics.detectability import cross_validated_auc, features
from unembed.metrics.tokens import tokenize
from unembed.runtime.device import seeded
from unembed.runtime.folder import holds_model
from unembed.sentences.decoding import Search
from unembed.sentences.requests import generated
from unembed.text.copies import identity
from unembed.text.corpus import read_corpus, read_texts

TEMPERATURES = 0.5, 0.6, 0.7, 0.75, 0.8, 0.83, 0.85, 0.9, 0.95, 1.0


def trained(args, name, texts, minutes=5, labels=None):
    if not holds_model(folder := args.runs / name):
        unembed.train(texts, folder, labels=labels, minutes=minutes, progress=True)
    return unembed.load(folder)


def hold_out(rows, count):
    """Split rows, whose first field is the text, into the rest and `count` of them, with no text repeated."""
    rows = list({identity(row[0]): row for row in rows}.values())
    random.Random(0).shuffle(rows)
    return zip(*rows[count:], strict=True), zip(*rows[:count], strict=True)


def classifier(texts, labels):
    return make_pipeline(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LinearSVC()).fit(texts, labels)


def shares_nearest_own_vector(model, count=1000):
    """The share of raw samples whose re-encoding is nearest to their own vector: as decoded, and before its noise."""
    parts, rng, search = model.parts, seeded(0, model.parts.decoder.device), Search(model.parts.temperature)
    groups = np.zeros(count, int)
    cues = generated(parts, count, None, None, search, True, rng).cues(groups, groups)
    decoded = blur(cues.vectors, cues.noise, rng)
    again = parts.encoder.encode(parts.decoder.decode(cues._replace(vectors=decoded), search, rng))
    nearest = ((again @ normalize(vectors.float()).T).argmax(1).cpu().numpy() for vectors in (decoded, cues.vectors))
    return [float(np.mean(found == np.arange(count))) for found in nearest]


def cmu_se(args):
    (train,), (test,) = hold_out([(text,) for text in read_texts(args.data / "cmu-se/train.txt")], 5000)
    model, peer = trained(args, "cmu-se", train), language_model(train, minutes=5)
    sources = {"Unembed": model.sample(2000, seed=0), "markovify": markov(train, 2000), "Real text": test[2000:4000]}
    sources |= {f"GRU language model, temperature {t}": peer(2000, t) for t in (0.8, 0.9)}
    real = features(test[:2000])
    print_table(["CMU-SE", "Detectability"], ((k, cross_validated_auc(features(v), real)) for k, v in sources.items()))
    print("\nNearest to their own vector among 1,000, as decoded and before noise:", *shares_nearest_own_vector(model))


def banking77(args):
    train, test = (read_corpus(args.data / f"banking77/{s}.csv", label_column="category") for s in ("train", "test"))
    rows = trained(args, "banking77", train.sentences, labels=train.labels).sample(len(train.sentences), seed=0)
    by_label = defaultdict(list)
    for text, label in zip(train.sentences, train.labels, strict=True):
        by_label[label].append(text)
    chained = [(text, label) for label, texts in by_label.items() for text in markov(texts, len(texts))]
    sources = {
        "Unembed": (rows, [row.label for row in rows]),
        "markovify, a chain for each label": tuple(zip(*chained, strict=True)),
        "Real rows": (train.sentences, train.labels),
    }
    scores = ((k, classifier(*v).score(test.sentences, test.labels), f"{len(v[0]):,}") for k, v in sources.items())
    print_table(["banking77", "Utility", "Rows"], scores)


def coco(args):
    train, test = (read_texts(args.data / f"coco/{side}.txt") for side in ("train", "test"))
    model, peer, references = trained(args, "coco", train), language_model(train, minutes=5), tokenize(test)
    curves = {
        "Unembed": {t: model.sample(10_000, temperature=t, seed=0) for t in TEMPERATURES},
        "GRU language model": {t: peer(10_000, t) for t in TEMPERATURES},
        "markovify": {f"state {size}": markov(train, 10_000, size) for size in (1, 2, 3)},
        "Real text": {"-": train},
    }
    figure, axis = plt.subplots(figsize=(6, 4), layout="constrained")
    rows = []
    for name, settings in curves.items():
        points = [(self_bleu(t)[4], bleu(t, references).sentence[4]) for t in map(tokenize, settings.values())]
        axis.plot(*zip(*points, strict=True), marker="o", label=name)
        rows += [(f"{name}, {setting}", *point[::-1]) for setting, point in zip(settings, points, strict=True)]
    axis.set(xlabel="Self-BLEU-4 (lower is more diverse)", ylabel="Test BLEU-4", title="COCO captions")
    axis.legend()
    figure.savefig(args.plot, dpi=100)
    print_table(["COCO", "Test BLEU-4", "Self-BLEU-4"], rows)


def books(args):
    corpus = read_corpus(args.data / "books")
    (train, authors), test = hold_out(zip(corpus.sentences, corpus.labels, strict=True), 5000)
    rows, judge = trained(args, "books", train, 15, authors).sample(5000, seed=0), classifier(train, authors)
    scores = [("Unembed", judge.score(rows, [row.label for row in rows])), ("Real, held out", judge.score(*test))]
    print_table(["Books", "Author named rightly"], scores)


def main():
    parts = {"cmu-se": cmu_se, "banking77": banking77, "coco": coco, "books": books}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="where models are kept and found again")
    parser.add_argument("--plot", default="docs/quality-diversity.png")
    args = parser.parse_args()
    for name in args.parts:
        parts[name](args)
        print()


if __name__ == "__main__":
    main()
