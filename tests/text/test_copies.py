import random
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unembed.text.copies import Memory, Seen, fingerprints
from unembed.text.secrets import disguise

LONG = [f"w{number}" for number in range(30)]
STOCK = "i would like to book a table for"


def copied(memory, *texts):
    return memory.copied(texts, fingerprints(texts)).tolist()


def test_copies_ignore_case_and_spacing():
    assert copied(Memory.of(["Hello, world."]), "hello , WORLD .", "Hello, world!") == [True, False]


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 19), st.integers(0, 5))
def test_any_eleven_words_in_a_row_are_caught_and_no_seven(start, padding):
    memory = Memory.of(["short one", " ".join(LONG)])
    eleven, seven = (" ".join(["x"] * padding + LONG[start : start + size] + ["y"]).upper() for size in (11, 7))
    assert copied(memory, "x", eleven, seven) == [False, True, False]
    assert copied(memory.allowing([eleven]), eleven) == [False]


def test_a_stock_phrase_is_free():
    assert copied(Memory.of([f"{STOCK} {n}" for n in ("two", "three", "four")]), f"{STOCK} nine") == [False]
    assert copied(Memory.of([f"{STOCK} two"]), f"{STOCK} nine") == [True]


@pytest.mark.parametrize(
    "secret",
    [
        "jo.bloggs+x@mail.example.org",
        "4111 1111 1111 1111",
        "4111-1111-1111-1111",
        "4111111111111111",
        "(020) 7946 0958",
        "555-0134",
        "GB29NWBK60161331926819",
    ],
)
def test_secrets_are_swapped(secret):
    result = disguise(f"Use {secret}, please.", random.Random(0))
    assert re.fullmatch(r"Use .+, please\.", result)
    assert not any(part in result for part in re.findall(r"\w{4,}", secret) if part != "example")


@pytest.mark.parametrize(
    "text", ["It cost $1,250.50 on 2020-01-15 at 10:30.", "Call 911 @ 5.", "From 1914-1918, COVID19."]
)
def test_ordinary_numbers_stay(text):
    assert disguise(text, random.Random(0)) == text


def test_nothing_given_out_is_forgotten_and_little_else_is_refused():
    old, new = np.random.default_rng(0).integers(-(2**63), 2**63, (2, 100_000))
    seen = Seen(len(old))
    seen.add(old)
    assert seen.repeated(old).all()
    assert seen.repeated(new).mean() < 0.004
    assert Seen(0).repeated(new[[0, 1, 0]]).tolist() == [False, False, True]
