"""What the blog could not measure: how vectors, regularisation and noise change the words that a decoder writes.

    python benchmarks/words_originality.py GLOVE_FILE

Every model is the blog's architecture at 256 units, trained on the same words.
"""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
from tables import print_table
from words_good_rate import COLUMNS, blog_method, shares

import unembed
from unembed.encoders.vector_files import read_word_vectors
from unembed.metrics.pretrained import load_encoder
from unembed.metrics.words import PROMPTS
from unembed.runtime.folder import holds_model
from unembed.words.vocabulary import choose_vocabulary

WORDS = 30_000
SUBWORD_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
REGULARISERS = {
    "none": {},
    "dropout 0.3": {"dropout": 0.3},
    "weight decay 0.5": {"weight_decay": 0.5},
    "training noise 0.5": {"training_noise": 0.5},
}
NOISES = 0, 0.25, 0.5, 1, 2


def write_subword_vectors(glove, path):
    """Pass GloVe's words through an encoder that reads word pieces."""
    words = list(choose_vocabulary(read_word_vectors(glove), WORDS, "en").table.words)
    rows = zip(words, load_encoder(SUBWORD_ENCODER)(words), strict=True)
    path.write_text("".join(f"{word} {' '.join(f'{x:.4f}' for x in vector)}\n" for word, vector in rows), "utf-8")


def plot(curves, path):
    figure, axes = plt.subplots(1, 3, figsize=(9, 2.8), sharey=True, layout="constrained")
    for axis, column in zip(axes, ("New", "On meaning", "Good rate"), strict=True):
        for name, points in curves.items():
            axis.plot(NOISES, [point[COLUMNS.index(column)] for point in points], marker="o", label=name)
        axis.set(title=column, xlabel="--noise", ylim=(0, 1))
    axes[0].set_ylabel("Share of words")
    axes[-1].legend()
    figure.savefig(path, dpi=100)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("glove", type=Path)
    parser.add_argument("--runs", type=Path, default=Path("runs"))
    parser.add_argument("--minutes", type=float, default=1)
    parser.add_argument("--plot", default="docs/noise.png")
    args = parser.parse_args()
    args.runs.mkdir(exist_ok=True)
    if not (subword := args.runs / "subword-vectors.txt").exists():
        write_subword_vectors(args.glove, subword)
    rows, curves = [], {}
    for kind, vectors in {"GloVe": args.glove, "Subword": subword}.items():
        for name, options in REGULARISERS.items():
            if not holds_model(folder := args.runs / f"{kind} {name}"):
                sizes = {"preset": "blog", "hidden": 256, "language": "en", "max_words": WORDS // 2}
                unembed.train_words(vectors, folder, minutes=args.minutes, **sizes, **options)
            model = unembed.load(folder)
            prompts = [prompt for prompt in PROMPTS if prompt in model.vocabulary.table.rows]
            points = {noise: shares(blog_method(model, prompts, noise)) for noise in ((0.5,) if options else NOISES)}
            rows.append((f"{kind}, {name}", *points[0.5], str(len(prompts))))
            if not options:
                curves[kind] = list(points.values())
    print_table(["Vectors and regulariser", *COLUMNS, "Prompts"], rows)
    plot(curves, args.plot)


if __name__ == "__main__":
    main()
