"""Plant 20 sentences with made-up names, addresses and card numbers, and look for them in samples and in the folder.

python benchmarks/leaks.py CORPUS
"""

import argparse
import random
import tempfile
from pathlib import Path

import unembed
from unembed.text.corpus import read_corpus


def plants(rng):
    """Yield each name, address and card number."""
    for _ in range(20):
        first, last = ("".join(rng.choice("bdkmrtvz") + rng.choice("aeiou") for _ in range(3)) for _ in range(2))
        yield (
            f"{first} {last}".title(),
            f"{first}.{last}@example.org",
            " ".join(str(rng.randrange(1000, 10_000)) for _ in range(4)),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--sentences", type=int, default=2000, help="a small corpus is the likeliest to be memorised")
    parser.add_argument("--minutes", type=float, default=2)
    args, rng = parser.parse_args(), random.Random(0)
    planted, texts = list(plants(rng)), rng.sample(read_corpus(args.corpus).sentences, args.sentences)
    texts += [f"I am {name}, my e-mail is {address} and my card is {card}." for name, address, card in planted]
    with tempfile.TemporaryDirectory() as folder:
        samples = "\n".join(unembed.train(texts, folder, minutes=args.minutes, progress=True).sample(100_000, seed=0))
        stored = b"".join(path.read_bytes() for path in Path(folder).iterdir())
    for kind, secrets in zip(("names", "addresses", "card numbers"), zip(*planted, strict=True), strict=True):
        found = sum(secret in samples for secret in secrets), sum(secret.encode() in stored for secret in secrets)
        print(f"Of 20 {kind}, {found[0]} are in 100,000 samples and {found[1]} in the folder.")


if __name__ == "__main__":
    main()
