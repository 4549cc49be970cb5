from itertools import product

import nltk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unembed.errors import UnembedError
from unembed.text.grammar import Grammar, Rule

LEFTS = ["ROOT", "A", "B"]
rights = st.lists(st.sampled_from([*LEFTS, "x", "y"]), min_size=1, max_size=3).map(tuple)


@pytest.fixture
def read(tmp_path):
    def from_text(text):
        (tmp_path / "test.gr").write_text(text)
        return Grammar.read(tmp_path / "test.gr")

    return from_text


@settings(derandomize=True, max_examples=40, deadline=None)
@given(rights, st.lists(st.tuples(st.sampled_from(LEFTS), rights), max_size=7))
def test_parses_what_nltk_parses(first, others):
    rules = [("ROOT", first), ("A", ("x",)), ("B", ("y",)), *others]
    grammar = Grammar(Rule(1, *rule) for rule in rules)
    symbols = {left: nltk.Nonterminal(left) for left in LEFTS}
    productions = [nltk.Production(symbols[left], [symbols.get(s, s) for s in right]) for left, right in rules]
    parser = nltk.ChartParser(nltk.CFG(symbols["ROOT"], productions))
    for length in range(1, 5):
        for words in product("xy", repeat=length):
            edges = parser.chart_parse(words).select(start=0, end=length, is_complete=True, lhs=symbols["ROOT"])
            assert grammar.parses(words) == any(True for _ in edges)


def test_samples_follow_the_weights_and_the_seed(read):
    grammar = read("# Comment\n\n1\tROOT\tN sleeps .\n3 N Sir Robin # brave\n1 N Patsy\n0 N nobody\n")
    sentences = grammar.sample(2000, seed=1)
    assert set(sentences) == {"Sir Robin sleeps .", "Patsy sleeps ."}
    assert sentences.count("Patsy sleeps .") == pytest.approx(500, abs=60)
    assert sentences == grammar.sample(2000, seed=1) != grammar.sample(2000, seed=2)


def test_recursive_samples_are_short_and_parse(read):
    grammar = read("2 ROOT ROOT ROOT\n1 ROOT ( ROOT )\n2 ROOT x")
    sentences = [sentence.split() for sentence in grammar.sample(200, seed=0, max_words=7)]
    assert max(map(len, sentences)) == 7
    assert all(map(grammar.parses, sentences))
    assert not any(map(grammar.parses, [[], ["ROOT"], ["X"], ["(", "x"], ["x", "unknown"]]))


@pytest.mark.parametrize("text", ["1 ROOT a b", "1 ROOT ROOT"])
def test_no_sentence_is_short_enough(read, text):
    with pytest.raises(UnembedError, match="at most 1 words"):
        read(text).sample(1, max_words=1)


@pytest.mark.parametrize("line", ["ROOT a b", "1 ROOT", "-1 ROOT a", "nan ROOT a", "inf ROOT a"])
def test_a_line_that_is_no_rule(read, line):
    with pytest.raises(UnembedError, match="Line 2 of"):
        read(f"1 ROOT a\n{line}")


def test_no_root(read):
    with pytest.raises(UnembedError, match="no rule for ROOT"):
        read("1 S a")
