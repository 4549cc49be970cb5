"""Time the loading of word2vec text and binary files beside gensim.

Usage: python benchmarks/vector_loading.py [--words 400000] [--dimensions 300]
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

from unembed.encoders.vector_files import read_word_vectors


def write(path: Path, words: int, dimensions: int, binary: bool) -> None:
    """Distinct words over 1,000 random rows, which are quicker to format and as slow to parse as any."""
    vectors = np.random.default_rng(0).normal(0, 0.4, (1000, dimensions)).astype(np.float32)
    rows = [row.tobytes() if binary else " ".join(f"{x:.5g}" for x in row).encode() for row in vectors]
    with path.open("wb") as file:
        file.write(b"%d %d\n" % (words, dimensions))
        file.writelines(b"word%d %s\n" % (n, rows[n % len(rows)]) for n in range(words))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=400_000)
    parser.add_argument("--dimensions", type=int, default=300)
    options = parser.parse_args()
    print("| Format | MB | Unembed, s | gensim, s | Speed-up |\n|---|---|---|---|---|")
    for kind in ("text", "binary"):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "vectors")
            write(path, options.words, options.dimensions, kind == "binary")
            megabytes = path.stat().st_size / 1e6
            start = time.perf_counter()
            table = read_word_vectors(path)
            middle = time.perf_counter()
            reference = KeyedVectors.load_word2vec_format(str(path), binary=kind == "binary")
            ours, theirs = middle - start, time.perf_counter() - middle
        if table.words != reference.index_to_key or not np.array_equal(table.vectors, reference.vectors):
            raise SystemExit(f"Unembed and gensim read the {kind} file differently.")
        print(f"| {kind} | {megabytes:.0f} | {ours:.2f} | {theirs:.2f} | {theirs / ours:.1f} |")


if __name__ == "__main__":
    main()
