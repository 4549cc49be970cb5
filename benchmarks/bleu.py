"""Time BLEU and Self-BLEU beside fast-bleu, and compare both with Texygen's published row for COCO.

    pip install fast-bleu
    python benchmarks/bleu.py coco/train.txt coco/test.txt

Both get the same tokens. fast-bleu uses every core; Unembed uses one.
"""

import argparse
from collections.abc import Callable
from statistics import fmean
from time import perf_counter

from fast_bleu import BLEU, SelfBLEU

from unembed.metrics.bleu import ORDERS, bleu, self_bleu
from unembed.metrics.tokens import tokenize
from unembed.text.corpus import read_texts

TEXYGEN_COCO = [0.740, 0.520, 0.337, 0.218, 0.892, 0.747, 0.573, 0.415]  # Zhu et al. 2018

Tokens = list[list[str]]


def with_unembed(samples: Tokens, references: Tokens) -> list[float]:
    return [*bleu(samples, references).sentence.values(), *self_bleu(samples).values()]


def with_fast_bleu(samples: Tokens, references: Tokens) -> list[float]:
    weights = {n: (1 / n,) * n for n in ORDERS}
    results = BLEU(references, weights).get_score(samples), SelfBLEU(samples, weights).get_score()
    return [fmean(result[n]) for result in results for n in ORDERS]


def row(name: str, scores: list[float], seconds: str = "") -> str:
    return f"| {name} | {' | '.join(f'{score:.3f}' for score in scores)} | {seconds} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("samples")
    parser.add_argument("references")
    parser.add_argument("--repeats", type=int, default=3, help="the quickest run counts")
    arguments = parser.parse_args()

    start = perf_counter()
    samples, references = (tokenize(read_texts(path)) for path in (arguments.samples, arguments.references))
    print(f"Reading and tokenising, for both: {perf_counter() - start:.2f} s\n")
    columns = [f"{name}-{n}" for name in ("BLEU", "Self-BLEU") for n in ORDERS]
    print(f"| | {' | '.join(columns)} | Seconds |\n{'|---' * (len(columns) + 2)}|")
    print(row("Texygen, COCO", TEXYGEN_COCO))
    scorers: dict[str, Callable] = {"Unembed": with_unembed, "fast-bleu": with_fast_bleu}
    for name, scorer in scorers.items():
        times = []
        for _ in range(max(arguments.repeats, 1)):
            start = perf_counter()
            scores = scorer(samples, references)
            times.append(perf_counter() - start)
        print(row(name, scores, f"{min(times):.2f}"))


if __name__ == "__main__":
    main()
