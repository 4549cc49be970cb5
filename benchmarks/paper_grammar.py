"""Section 4.3 of the paper: train on sentences drawn from a grammar, and parse the generated ones."""

import random

from paper_parts import arguments, books_model, trained
from tables import print_table

import unembed
from unembed.text.grammar import Grammar


def main():
    args = arguments(__doc__, word_vectors=True).parse_args()
    rows, rng = [], random.Random(0)
    for name in ("holygrail", "wallstreet"):
        grammar = Grammar.read(args.data / f"grammar/{name}.gr")
        train, real = grammar.sample(30_000, seed=0, max_words=25), grammar.sample(10_000, seed=1, max_words=25)
        lines = [line for text in train for line in (text, "")]  # in no order
        model, _ = trained(args, name, lines, 4, encoder=books_model(args)[1], word_vectors=args.word_vectors)
        sources = {
            "wgan-gp, greedy": model.sample(10_000, allow_copies=True, seed=0),
            "wgan-gp, beam of 5": model.sample(10_000, beam=5, allow_copies=True, seed=0),
            "real": real,
            "real, words shuffled": [" ".join(rng.sample(text.split(), len(text.split()))) for text in real],
        }
        for source, texts in sources.items():
            report = unembed.evaluate(texts, train=train, grammar=grammar, tokenized=True, detectability=False)
            scores = report.grammar_accuracy, report.grammar_uniqueness or 0.0, report.share_new
            rows.append((f"{name}.gr, {source}", *scores))
    print_table(["Sentences", "Parse", "Unique among those", "New"], rows)


if __name__ == "__main__":
    main()
