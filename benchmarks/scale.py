"""Time and peak memory as the corpus and the output grow tenfold.

    python benchmarks/scale.py GENERAL MODEL [--sentences 1000000] [--samples 10000000]

The corpora are the halves of GENERAL's sentences, joined at random. Training gets the least budget, so that it does
all the work that grows with the corpus, and one step of each stage. A step's cost does not depend on the corpus's size.
"""

import argparse
import random
import tempfile
from pathlib import Path

from processes import measured
from tables import print_table

from unembed.text.corpus import read_corpus


def rows(args, scratch):
    words, rng = [text.split() for text in read_corpus(args.general).sentences], random.Random(0)
    for count in filter(None, (args.sentences // 10, args.sentences)):
        pairs = (rng.sample(words, 2) for _ in range(count))
        (corpus := scratch / "corpus.txt").write_text(
            "".join(" ".join(a[: len(a) // 2] + b[len(b) // 2 :]) + "\n" for a, b in pairs), "utf-8"
        )
        seconds, memory, _ = measured("train", corpus, "-o", scratch / "model", "--minutes", 0.01)
        yield f"`train`, {count:,} sentences", f"{seconds:.0f}", f"{memory:,.0f}"
    for count in filter(None, (args.samples // 10, args.samples)):
        seconds, memory, _ = measured("sample", args.model, "-n", count, "--temperature", 1)
        yield f"`sample`, {count:,} new sentences", f"{seconds:.0f}", f"{memory:,.0f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("general")
    parser.add_argument("model")
    parser.add_argument("--sentences", type=int, default=10**6)
    parser.add_argument("--samples", type=int, default=10**7)
    with tempfile.TemporaryDirectory() as scratch:
        print_table(["Work", "Seconds", "Peak MB"], rows(parser.parse_args(), Path(scratch)))


if __name__ == "__main__":
    main()
