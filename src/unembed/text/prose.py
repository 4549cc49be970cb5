"""Running prose: telling it from one text a line, and splitting it into sentences."""

import re
from collections.abc import Iterator
from itertools import pairwise

_GUTENBERG_START = re.compile(
    r"^(?:\*{3} ?START OF TH\w+ PROJECT GUTENBERG[^*]{0,300}\*{3}|\*END\*? ?THE SMALL PRINT.*)", re.M | re.I
)
_GUTENBERG_END = re.compile(r"^[* ]{0,9}END OF (?:TH\w+ )?PROJECT GUTENBERG", re.M | re.I)
_GUTENBERG_NOTE = re.compile(
    r"\A\s*Produced by|(?i:gutenberg(?:\.|-tm| e)|project\s+gutenberg|\be-?text\b|transcriber.s note)"
)
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_STOP = r"[.!?…。！？।؟][\"'”’»」』)]{0,3}"
_FINAL_STOP = re.compile(rf"(?:{_STOP}[ \"']*|</s>)$")
_INNER_STOP = re.compile(rf"{_STOP}\s+[\"'“‘«(]?\w|[。！？]\w")
_HAN_OR_KANA = "[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]"
_BREAK_WITHOUT_SPACE = re.compile(rf"(?<={_HAN_OR_KANA})\n(?={_HAN_OR_KANA})")
_OPENING_QUOTE = re.compile(r"[“‘«「](?=\w)|(?<![^\s(-])[\"'](?=\w)")
_LONGEST_QUOTATION = 200
_WINDOW = 5000
_NUMBERED_HEADING = re.compile(r"(?i:chapter|book|part|volume|stave) (?:\d+|[IVXLC]+)(?:$|[.:—-]| [A-Z]\w)")


def strip_gutenberg(text: str) -> str:
    """A Project Gutenberg book without its header, licence, credits and _italics_ marks."""
    start = _GUTENBERG_START.search(text)
    end = _GUTENBERG_END.search(text, start.end() if start else 0)
    if not start and not (end and end[0].startswith("*")):
        return text
    body = text[start.end() if start else 0 : end.start() if end else None]
    kept = (part for part in _PARAGRAPH_BREAK.split(body) if not _GUTENBERG_NOTE.search(part))
    return "\n\n".join(kept).replace("_", "")


def paragraphs(text: str) -> list[str] | None:
    """The paragraphs of prose, hard-wrapped or one to a line. None when each line is a text of its own."""
    lines = [line.rstrip() for line in text.split("\n")]
    sample = lines[:20_000]
    filled = [line for line in sample if line]
    # In prose, sentences end inside a line or with a paragraph; in a list of texts they end with each line.
    inner = sum(len(_INNER_STOP.findall(line)) for line in filled)
    followed = [bool(after) for line, after in pairwise([*sample, ""]) if _ends_sentence(line)]
    if inner + followed.count(False) <= max(followed.count(True) / 2, len(filled) / 20):
        return None
    if _is_wrapped(sample):
        return _PARAGRAPH_BREAK.split(_BREAK_WITHOUT_SPACE.sub("", "\n".join(lines)))
    return lines if inner and sum(len(line) > 400 for line in filled) > max(1, len(filled) / 10) else None


def _ends_sentence(line: str) -> bool:
    return bool(_FINAL_STOP.search(line[-6:]))


def _is_wrapped(lines: list[str]) -> bool:
    """Whether most lines break near one margin, in the middle of a sentence."""
    pairs = [(line, after.lstrip()) for line, after in pairwise(lines) if line and after]
    if len(pairs) < 2:
        return False
    margin = sorted(len(line) for line, _ in pairs)[len(pairs) * 9 // 10]
    broken = [after for line, after in pairs if len(line) > 0.75 * margin and not _ends_sentence(line)]
    continued = sum(not after[0].isupper() for after in broken)
    return 20 <= margin <= 200 and len(broken) > 0.6 * len(pairs) and continued > len(broken) / 3


def is_heading(paragraph: str) -> bool:
    """Whether a paragraph is a title, a chapter heading or a row of stars."""
    unpunctuated = len(paragraph) < 80 and paragraph[-1].isalnum()
    capitals = paragraph.isupper() and paragraph[0].isalnum() and paragraph.isascii()
    wordless = not any(map(str.isalpha, paragraph))
    return unpunctuated or capitals or wordless or bool(_NUMBERED_HEADING.match(paragraph))


def sentences(paragraph: str) -> Iterator[str]:
    """A paragraph's sentences. Only a long quotation is split, so that most marks stay paired."""
    for sentence in _split(paragraph, paragraph):
        if len(sentence) > _LONGEST_QUOTATION:
            yield from _split(sentence, _OPENING_QUOTE.sub(" ", sentence))
        else:
            yield sentence


def _split(text: str, guide: str) -> Iterator[str]:
    """Cut a text where sentences end in `guide`, which is as long. Windows keep sentencex's time linear."""
    from sentencex import segment

    start = scanned = 0
    while scanned < len(text):
        stop = scanned + _WINDOW
        parts = list(filter(None, map(str.strip, segment("en", guide[scanned:stop]))))
        for part in parts[:-1]:
            scanned = guide.index(part, scanned) + len(part)
            yield text[start:scanned].strip()
            start = scanned
        if stop >= len(text) or len(parts) < 2:
            scanned = stop
    yield text[start:].strip()
