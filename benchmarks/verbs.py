"""Every verb on a small and a large input: warm in Python, and from a cold start on the command line."""

import tempfile
import time
from pathlib import Path

import numpy as np
from processes import measured

import unembed
from unembed.metrics import words


def cases(texts, folder, scratch):
    """Yield each one's name, its Python call and its arguments on the command line."""

    def file(lines):
        (path := scratch / f"{len(list(scratch.iterdir()))}.txt").write_text("\n".join(lines), "utf-8")
        return path

    model, prompts = unembed.load(folder), Path(words.__file__).with_name("prompts.txt").read_text().split()[:100]
    yield "`coin`, 1 meaning", lambda: unembed.coin("musical"), ["coin", "musical"]
    yield "`coin`, 100", lambda: [*map(unembed.coin, prompts)], ["coin", "--each", file(prompts)]
    for n in (10, 20_000):
        yield f"`sample`, {n:,}", lambda n=n: model.sample(n), ["sample", folder, "-n", n]
    for some in (texts[:1], texts[:5000]):
        yield (
            f"`encode`, {len(some):,}",
            lambda s=some: unembed.encode(s),
            ["encode", file(some), "-o", scratch / "v.npy"],
        )
    for some in (texts[:1], texts[:10]):
        np.save(path := scratch / f"{len(some)}.npy", vectors := unembed.encode(some))
        yield f"`decode`, {len(some):,}", lambda v=vectors: unembed.decode(v), ["decode", path]
    for some in (texts[:1], texts[:50]):
        yield f"`vary`, {len(some):,}", lambda s=some: unembed.vary_each(s), ["vary", "--each", file(some)]
    for steps in (5, 50):
        yield (
            f"`walk`, {steps} steps",
            lambda n=steps: unembed.walk(*texts[:2], n),
            ["walk", *texts[:2], "--steps", steps],
        )
    for count in (100, 10_000):
        samples, test = file(texts[:count]), file(texts[-count:])
        arguments = ["evaluate", samples, "--test", test, "--no-detectability"]
        yield (
            f"`evaluate`, {count:,}",
            lambda s=samples, t=test: unembed.evaluate(s, test=t, detectability=False),
            arguments,
        )


def verb_rows(texts, folder):
    seconds, memory, _ = measured("--help")
    yield "`--help`", "", f"{seconds:.2f}", f"{memory:,.0f}"
    with tempfile.TemporaryDirectory() as scratch:
        warm = set()
        for name, call, arguments in cases(texts, folder, Path(scratch)):
            if arguments[0] not in warm:
                warm.add(arguments[0])
                call()
            started = time.perf_counter()
            call()
            in_python = time.perf_counter() - started
            seconds, memory, _ = measured(*arguments)
            yield name, f"{in_python:.3f}", f"{seconds:.2f}", f"{memory:,.0f}"
