"""Small changes to a guess that may bring its vector nearer to a target."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

_PIECE = re.compile(r" ?(?:<unk>|[\u3040-\u9fff]|['’]?[^\W\u3040-\u9fff]+(?:['’]\w+)*|\S)")
LONGEST_BLOCK = 4  # words that move together


def pieces(text: str) -> list[str]:
    """Cut a text into words and marks, each with the space before it. The first word loses its capital."""
    found = _PIECE.findall(" " + text)
    if (found and found[0][2:].islower()) or found[:1] == [" A"]:
        found[0] = found[0].lower()
    return found


def joined(words: Sequence[str], like: str) -> str:
    """Undo `pieces`, with capitals where the text that they came from would have them."""
    text = "".join(words).strip()
    return re.sub(r"^\w|\bi\b|(?<=[.?!] )\w", lambda letter: letter[0].upper(), text) if like[:1].isupper() else text


def trimmed(words: list[str]) -> Iterator[list[str]]:
    """Another last mark or none, then one or two words fewer, then neighbours swapped."""
    marked = bool(words) and not words[-1][-1].isalnum()
    body, space = (words[:-1], words[-1][:-1]) if marked else (words, "")
    yield from (body + mark for mark in ([], [space + "."], [space + "?"], [space + "!"]))
    yield from (words[:at] + words[at + size :] for size in (1, 2) for at in range(len(words) - size + 1))
    yield from ([*words[:at], words[at + 1], words[at], *words[at + 2 :]] for at in range(len(body) - 1))


def reordered(words: list[str]) -> Iterator[list[str]]:
    """Two words exchanged, or a block moved, nearest first. A last mark stays last."""
    count = len(words) - (bool(words) and not words[-1][-1].isalnum())
    for span in range(3, count + 1):
        for start in range(count - span + 1):
            before, run, after = words[:start], words[start : start + span], words[start + span :]
            yield [*before, run[-1], *run[1:-1], run[0], *after]
            for cut in range(1, span):
                if min(cut, span - cut) <= LONGEST_BLOCK:
                    yield [*before, *run[cut:], *run[:cut], *after]


def grafted(words: list[str], donors: Sequence[list[str]]) -> Iterator[list[str]]:
    """Each way in which another good guess differs, taken over alone."""
    for donor in donors:
        for kind, start, end, first, last in SequenceMatcher(None, words, donor, autojunk=False).get_opcodes():
            if kind != "equal":
                yield [*words[:start], *donor[first:last], *words[end:]]
