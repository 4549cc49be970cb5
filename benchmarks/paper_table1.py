"""Table 1 of the paper: BLEU of five GANs on 70,000 sentences of novels, beside real text and Gaussian vectors."""

import random

import torch
from paper_parts import arguments, books_model, split_books, variants
from tables import print_table

from unembed.metrics.bleu import bleu, self_bleu
from unembed.metrics.tokens import tokenize
from unembed.runtime.device import compute_dtype, gaussian, seeded
from unembed.text.copies import identity

SAMPLES = 2000
PUBLISHED = {
    "gan": (0.521, 0.709, 0.564, 0.525),
    "gan-minibatch": (0.526, 0.745, 0.607, 0.531),
    "gan-gp": (0.558, 0.791, 0.621, 0.547),
    "wgan": (0.582, 0.833, 0.669, 0.580),
    "wgan-gp": (0.617, 0.836, 0.682, 0.594),
}


def main():
    args = arguments(__doc__).parse_args()
    lines = split_books(args.data)
    train, test, validation = (list(filter(None, lines[side])) for side in ("train", "test", "validation"))
    random.Random(0).shuffle(validation)
    given, rest = validation[:SAMPLES], validation[SAMPLES:]  # The real-text row never meets itself.
    references, whole, seen = tokenize(test), tokenize(train + test + rest), set(map(identity, train))
    model, _ = books_model(args)
    decoder = model.parts.decoder

    def row(name, texts):
        tokens = tokenize(texts)
        against_whole = bleu(tokens, whole).corpus
        scores = bleu(tokens, references).corpus[3], against_whole[2], against_whole[3], against_whole[4]
        new = len(set(map(identity, texts)) - seen) / len(texts)
        length = sum(map(len, tokens)) / len(tokens)
        examples.extend(f"{name}: {text}" for text in texts[:3])
        published = " ".join(f"{score:.3f}" for score in PUBLISHED.get(name, ()))
        return name, *scores, new, self_bleu(tokens)[4], f"{length:.1f}", published

    def rows():
        conditions = model.parts.encoder.encode(given, compute_dtype(decoder.device))
        for name, variant, _ in variants(args, model, lines["train"], PUBLISHED, minutes=2):
            with torch.no_grad():
                vectors = variant.parts.generator(conditions, rng)
            yield row(name, model.decode(vectors, beam=1))
        yield row("Gaussian vectors", model.decode(gaussian(rng, SAMPLES, model.width), beam=1))
        yield row("Real vectors", model.decode(conditions, beam=1))
        yield row("Real text", given)

    examples, rng = [], seeded(0, decoder.device)
    header = "Test BLEU-3", "Whole BLEU-2", "3", "4", "New and distinct", "Self-BLEU-4", "Tokens", "The paper's four"
    print_table(["Source", *header], rows())
    print("", *examples, sep="\n")


if __name__ == "__main__":
    main()
