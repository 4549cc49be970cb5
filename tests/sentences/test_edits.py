import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from unembed.search.echoing import Echoing
from unembed.sentences import edits
from unembed.text.corpus import clean


@settings(derandomize=True, max_examples=200)
@given(st.text("abI '.,?中é<unk>", max_size=30).map(clean))
def test_pieces_join_up_again(text):
    assert edits.joined(edits.pieces(text), text).lower() == text.lower()


def test_capitals_follow_the_place_and_names_keep_theirs():
    words = edits.pieces("Then i met Anna.")
    assert edits.joined([*words[1:4], words[0], words[4]], "Then") == "I met Anna then."


def test_reordering_reaches_every_block_move_and_keeps_the_words():
    words = edits.pieces("a b c d e.")
    found = {"".join(new) for new in edits.reordered(words)}
    assert {" d e a b c.", " e b c d a.", " a c d b e."} <= found
    assert all(sorted(text) == sorted(" a b c d e.") for text in found)


class Flat:
    def feed(self, tokens):
        return torch.zeros(len(tokens), 5)


def test_an_echo_favours_each_word_once_and_the_next_one_most():
    bonuses = torch.tensor([[0.0, 1, 1, 1]])
    echoing = Echoing(Flat(), torch.tensor([[0, 2, 3, 2]]), bonuses, 2 * bonuses, torch.tensor([0.0, 5, 5, 5, 5]))
    logits = [echoing.feed(torch.tensor([token]))[0].tolist() for token in (0, 2, 3, 2)]
    assert logits == [[0, 0, 3, 1, 0], [0, 0, 1, 3, 0], [0, 0, 3, -5, 0], [0, 0, -5, -5, 0]]
