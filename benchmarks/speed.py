"""Time every verb, and Unembed beside each peer, in one run.

    python benchmarks/speed.py CORPUS MODEL [--blog DIR] [--adapted DIR]

MODEL is the folder that `unembed train CORPUS` wrote. --blog is a word model of the blog preset, and --adapted a
sentence model trained with --decoder.
"""

import argparse
import os
import subprocess
import sys

import races
import torch
from tables import print_table
from verbs import verb_rows

import unembed
from unembed.layers.basic import product
from unembed.runtime.device import compute_dtype
from unembed.text.corpus import read_corpus

AVX2 = {"ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2", "ATEN_CPU_CAPABILITY": "avx2"}


def product_rate():
    """Floating-point operations a second in a large product, at the best of a few tries."""
    x = torch.randn(1024, 1024).to(compute_dtype(races.CPU))
    multiply = product(x)
    return max(races.rate(lambda: 2 * 1024 * multiply(x).numel(), 0.2) for _ in range(5))


def all_races(args, texts):
    model = unembed.load(args.model, device="cpu")
    yield from races.gru_races(texts, model, args.seconds)
    yield from races.encoding_race(texts, args.seconds)
    if args.blog:
        yield from races.beam_races(args.blog, args.seconds)
    if not args.short:
        yield from races.markov_race(texts, model, args.seconds)
    if args.adapted and not args.short:
        yield from races.language_model_race(texts, args.adapted, args.seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("corpus", "model", "--blog", "--adapted"):
        parser.add_argument(name)
    parser.add_argument("--seconds", type=float, default=4, help="for each side of a race")
    parser.add_argument("--short", action="store_true", help="only the races against plain PyTorch")
    args = parser.parse_args()
    texts, peak = read_corpus(args.corpus).sentences, product_rate()
    print(f"{torch.get_num_threads()} threads, {compute_dtype(races.CPU)}: products reach {peak / 1e9:,.0f} GFLOP/s\n")
    rows = (
        (
            name,
            f"{ours:,.0f}",
            f"{peer:,.{0 if peer > 100 else 1}f}",
            f"{ours / peer:.1f}x",
            f"{ours * work / peak:.0%}" if work else "",
        )
        for name, ours, peer, work in all_races(args, texts)
    )
    print_table(["Work", "Unembed", "Peer", "Ratio", "Share of that rate"], rows)
    if not args.short:
        print()
        print_table(["Verb", "Python, s", "Command line, s", "Peak MB"], verb_rows(texts, args.model))
        print("\nLimited to AVX2:", flush=True)
        subprocess.run([sys.executable, *sys.argv, "--short", "--seconds=2"], env=os.environ | AVX2, check=True)


if __name__ == "__main__":
    main()
