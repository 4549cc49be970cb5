"""How well vectors are read back, and what rewordings add to a few labelled rows.

python benchmarks/decoding.py DATA [cmu-se] [bundled] [few-shot]
"""

import argparse
import random
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from synthetic import classifier, hold_out
from tables import print_table
from torch.nn.functional import cosine_similarity

import unembed
from unembed.encoders.pretrained import MINILM, load_encoder
from unembed.runtime.folder import holds_model
from unembed.runtime.hub import Base
from unembed.text.copies import identity
from unembed.text.corpus import read_corpus, read_texts

JUDGE = "sentence-transformers/all-mpnet-base-v2"
HEADER = ["Exact", "With case and spacing", "Judge's cosine", "Mean seconds", "Slowest"]


def scored(model, train, test, known):
    """Yield the rows of one table. Each vector is decoded alone. `known` are the vectors of `train`."""
    judge, vectors = load_encoder(Base(JUDGE), torch.device("cpu")), model.encode(test)
    truth = judge(test)
    model.decode(vectors.mean(0), effort=2)  # The first repair encodes a word list.
    readers = {
        "Nearest training sentence": lambda vector: train[(known @ vector).argmax()],
        "`--effort 0`": lambda vector: model.decode(vector, effort=0)[0],
        "Default effort": lambda vector: model.decode(vector)[0],
    }
    for name, read in readers.items():
        found, seconds = [], []
        for vector in vectors:
            started = time.perf_counter()
            found.append(read(vector))
            seconds.append(time.perf_counter() - started)
        shares = (np.mean([same(a) == same(b) for a, b in zip(found, test, strict=True)]) for same in (identity, str))
        cosine = cosine_similarity(judge(found), truth).mean().item()
        yield name, *(f"{share:.1%}" for share in shares), cosine, f"{np.mean(seconds):.2f}", f"{max(seconds):.2f}"


def cmu_se(args):
    (train,), (test,) = hold_out([(text,) for text in read_texts(args.data / "cmu-se/train.txt")], 5000)
    if not holds_model(folder := args.runs / "cmu-se-minilm"):
        unembed.train(train, folder, encoder=MINILM, minutes=10, progress=True)
    model = unembed.load(folder)
    print_table(["CMU-SE", *HEADER], scored(model, train, list(test[: 3 * args.count]), model.encode(train)))


def bundled(args):
    train = read_corpus(args.data / "general").sentences
    if not (known := args.runs / "general.npy").exists():
        np.save(known, unembed.encode(train))
    files = {"banking77": ("banking77/test.csv", "text"), "SICK": ("sick/SICK_test_annotated.txt", "sentence_A")}
    for name, (file, column) in files.items():
        short = sorted({text for text in read_texts(args.data / file, text_column=column) if len(text.split()) <= 12})
        test = random.Random(0).sample(short, args.count)
        print_table([name, *HEADER], scored(unembed.SentenceModel.bundled(), train, test, np.load(known)))


def few_shot(args):
    train, test = (read_corpus(args.data / f"banking77/{s}.csv", label_column="category") for s in ("train", "test"))
    by_label, rng = defaultdict(list), random.Random(0)
    for text, label in zip(train.sentences, train.labels, strict=True):
        by_label[label].append(text)
    texts, labels = zip(*((t, label) for label, own in by_label.items() for t in rng.sample(own, 10)), strict=True)
    more = [new for group in unembed.vary_each(texts, 8, labels=labels, seed=0) for new in group]
    sources = {
        "10 rows a label": (texts, labels),
        "and 8 rewordings of each": ([*texts, *more], [*labels, *(new.label for new in more)]),
    }
    print_table(
        ["banking77", "Utility"], ((k, classifier(*v).score(test.sentences, test.labels)) for k, v in sources.items())
    )


def main():
    parts = {"cmu-se": cmu_se, "bundled": bundled, "few-shot": few_shot}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="where models are kept and found again")
    parser.add_argument("--count", type=int, default=100, help="sentences of each corpus; thrice this of CMU-SE")
    args = parser.parse_args()
    args.runs.mkdir(exist_ok=True)
    for name in args.parts:
        parts[name](args)
        print()


if __name__ == "__main__":
    main()
