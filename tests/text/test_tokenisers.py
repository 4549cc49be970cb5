import random
import string

from hypothesis import given, settings
from hypothesis import strategies as st

from unembed.text.corpus import clean
from unembed.text.tokenisers import UNKNOWN, learn_subwords, learn_words

TEXTS = ["“Don't go,” she said--twice.", "What <unk> is it?"] * 3 + ["Write to zqxjkv@example.org."]
SUBWORDS = learn_subwords(TEXTS, 400)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text().map(clean) | st.sampled_from([*TEXTS, "你好 (world) 😀", "a<unk>b <unk>", "<end of text>"]))
def test_subwords_give_back_any_text(text):
    (tokens,) = SUBWORDS.encode([text])
    assert 0 not in tokens
    assert SUBWORDS.decode([tokens]) == [text]


def test_a_string_seen_once_is_not_stored():
    assert "zqx" not in SUBWORDS.definition
    assert "zqx" not in learn_words(TEXTS, 400, exact=True).definition


def test_exact_words_keep_case_and_spacing():
    words = learn_words(TEXTS, 400, exact=True)
    assert words.decode(list(words.encode(TEXTS[:1]))) == TEXTS[:1]
    assert next(words.encode(["she sang"]))[1] == UNKNOWN


def test_words_for_reading_ignore_case():
    words = learn_words(TEXTS, 400, exact=False)
    upper, lower = words.encode(["SHE Said", "she said"])
    assert upper == lower
    assert UNKNOWN not in lower


def test_a_full_vocabulary_spends_its_places_on_whole_words():
    rng = random.Random(0)
    words = ["".join(rng.choices(string.ascii_lowercase, k=9)) for _ in range(250)]
    texts = [" ".join(rng.sample(words, 8)) for _ in range(600)] + ["Write to Zqxjkv."]
    tokeniser = learn_subwords(texts, 600)
    assert len(tokeniser) <= 600
    assert {len(tokens) for tokens in tokeniser.encode(words)} == {1}
    assert "Zqx" not in tokeniser.definition
    others = [*texts, "你好 <unk> é", words[0] + words[1]]
    assert tokeniser.decode([*tokeniser.encode(others)]) == others


def test_whole_words_leave_out_the_pieces_of_others():
    assert SUBWORDS.decode([*SUBWORDS.whole_words(["What zebra is it?"])]) == ["What is it?"]
