"""The good rate and speed of the bundled coiner, beside the blog's method and splicing with no decoder.

    python benchmarks/words_good_rate.py [--blog-model DIR]

DIR comes from `train-words --preset blog`. While changing the coiner use --tuning, which has other prompts and
another judge.
"""

import argparse
import statistics
import subprocess
import sys
import time
from pathlib import Path

from tables import print_table

import unembed
from unembed.metrics.words import JUDGE, PROMPTS, evaluate_words
from unembed.words.candidates import blends
from unembed.words.coining import HEADS, SHORTLIST, TAILS
from unembed.words.form import Form
from unembed.words.meaning import understand
from unembed.words.ranking import pick
from unembed.words.sources import Neighbourhood

TUNING_JUDGE = "sentence-transformers/all-MiniLM-L12-v2"
COLUMNS = ["New", "Wordlike", "On meaning", "Varied", "Good rate"]


def shares(coined, judge=JUDGE):
    report = evaluate_words({prompt: list(map(str, words)) for prompt, words in coined.items()}, judge=judge)
    return report.novelty, report.wordlikeness, report.meaning, report.variety, report.good_rate


def blog_method(model, prompts, noise):
    """The first ten of a beam of 20 for the prompt's vector plus noise, unfiltered.

    Words have at least 7 letters, as the blog's picks do. Otherwise the beam fills with short real words.
    """
    return {
        p: model.coin(p, beam=20, min_length=7, noise=noise, allow_real=True, seed=seed)
        for seed, p in enumerate(prompts)
    }


def splice(model, prompt):
    """The default's sources, blends, screen, spelling score and picking, with the decoder taken out."""
    coiner, form = model.coiner, Form.of("", "", None, None, model.vocabulary.alphabet)
    neighbourhood = Neighbourhood(coiner.dictionary, understand(prompt, (), model.vocabulary.table))
    for effort in (1, 3):
        sources = neighbourhood.sources(TAILS * effort)
        made = blends(sources[: HEADS * effort], sources, form)
        shortlist, scores = coiner.shortlist(made, neighbourhood, form, SHORTLIST * effort**2)
        if len(places := pick(shortlist, scores, 10, prompt, form, coiner.screen.lexicon, strict=True)) == 10:
            break
    return [shortlist[place].word for place in places]


def seconds(work, *args, **options):
    started = time.perf_counter()
    work(*args, **options)
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--blog-model")
    parser.add_argument("--tuning", action="store_true")
    args = parser.parse_args()
    tuning_prompts = (Path(__file__).parent / "prompts/tuning.txt").read_text().split()
    prompts, judge = (tuning_prompts, TUNING_JUDGE) if args.tuning else (PROMPTS, JUDGE)
    model = unembed.WordModel.bundled()
    methods = {
        "Default": {prompt: model.coin(prompt, seed=0) for prompt in prompts},
        "Splicing with no decoder": {prompt: splice(model, prompt) for prompt in prompts},
    }
    warm = sorted(1000 * seconds(model.coin, prompt) for prompt in prompts)
    command = [Path(sys.executable).with_name("unembed"), "coin", "musical"]
    cold = statistics.median(seconds(subprocess.run, command, check=True, capture_output=True) for _ in range(5))
    print(f"Warm: median {statistics.median(warm):.0f} ms, slowest {warm[-1]:.0f} ms. Cold: median {cold:.2f} s.\n")
    if args.blog_model:
        blog = unembed.load(args.blog_model)
        methods |= {f"The blog's method, noise {noise}": blog_method(blog, prompts, noise) for noise in (0, 0.5, 1)}
    print_table(["Method", *COLUMNS], ((name, *shares(coined, judge)) for name, coined in methods.items()))


if __name__ == "__main__":
    main()
