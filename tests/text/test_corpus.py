import gzip
import io
import random
import sys
import textwrap
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unembed.errors import UnembedError
from unembed.extras import require
from unembed.text import files
from unembed.text.corpus import clean, read_corpus, read_text, read_texts

LINES = ["Where is my card?", "The café charged me £5, twice.", "I can’t log in"]
STORY = [
    "Mr. Bell had kept the lighthouse for eleven years, and in all that time he had never been late.",
    "On the morning of the storm he woke before five and climbed the stairs with his lamp.",
    "“Is anybody there? Speak up!” he called into the dark.",
    "Nobody answered him, though the door at the top stood open and the floor was wet with rain.",
    "He shut it, wound the clockwork, and sat down on the top step to wait for the daylight.",
]
WRAPPED = "\n\n".join(textwrap.fill(" ".join(part), 60) for part in (STORY[:3], STORY[3:]))
quick = settings(derandomize=True, deadline=None, max_examples=100, database=None)


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")

    def write(content, name="corpus.txt"):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_encodings_and_line_ends(save, encoding, end):
    corpus = read_corpus(save(end.join(LINES).encode(encoding)))
    assert (corpus.sentences, corpus.follows, corpus.labels) == (LINES, [False, True, True], None)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("The naïve façade costs £5.", "cp1252"),
        ("Grüße aus München", "cp1252"),
        ("São João não está aqui.", "cp1252"),
        ("Søren købte æbler på torvet.", "cp1252"),
        ("Le garçon a mangé une crème brûlée à Noël.", "cp1252"),
        pytest.param("It was all settled.\n" * 9000 + "It was quite arrangé, he said.", "latin-1", id="late"),
        ("Привет, как дела? Сегодня хорошая погода.", "cp1251"),
        ("Привет, как дела? Сегодня хорошая погода.", "koi8-r"),
        ("Καλημέρα, τι κάνεις; Σήμερα ο καιρός είναι πολύ καλός.", "cp1253"),
        ("Dzień dobry, jak się masz? Dziś jest piękna pogoda, więc wyjdźmy.", "cp1250"),
        ("Günaydın, nasılsın? Bugün hava çok güzel, dışarı çıkalım.", "cp1254"),
        ("おはようございます。今日はとても良い天気ですね。", "cp932"),
        ("早上好，今天的天气很好，我们一起出去走走吧。", "gbk"),
        ("(a) [b] {c} «d» 😀 👩‍🔬 Привет 今天天气很好", "utf-8"),
    ],
)
def test_text_comes_back_intact(save, text, encoding):
    assert read_text(save(text.encode(encoding))) == text


def test_cleaning():
    assert clean("\ufeff<s>  a\t<unk>\xa0cafe\u0301 . </s> \x1a") == "a <unk> café ."
    assert clean("\x1b[32mgreen\x1b[0m") == "green"
    assert clean("<s>struck</s> out") == "<s>struck</s> out"


def test_strings_keep_order_duplicates_and_documents():
    corpus = read_corpus(iter(["a b", "a b", "", "c", "x" * 11, "d"]), max_characters=10)
    assert corpus.sentences == ["a b", "a b", "c", "d"]
    assert corpus.follows == [False, True, False, False]
    assert corpus.summary() == "Read 4 sentences; left out 1 (over 10 characters)."


def test_wrapped_prose_is_split_into_sentences(save):
    corpus = read_corpus(save(f"CHAPTER I.\n\n{WRAPPED}\n\n* * *\n\n{WRAPPED}"))
    assert corpus.sentences == STORY * 2
    assert corpus.follows == [False, True, True, True, True] * 2
    assert corpus.left_out == {"heading": 2}


def test_paragraphs_on_one_line_are_split(save):
    assert read_corpus(save(f"{' '.join(STORY * 30)}\n" * 2)).sentences == STORY * 60


def test_wrapped_chinese_gains_no_spaces(save):
    sentence = "今天早上天气很好我们一起去公园里散步看花。"
    assert read_corpus(save(textwrap.fill(sentence * 9, 34))).sentences == [sentence] * 9


def test_a_long_speech_is_split(save):
    speech = [f"“{STORY[0]}", STORY[1], STORY[3], f"{STORY[4]}”"]
    assert read_corpus(save(textwrap.fill(" ".join(speech), 60))).sentences == speech


@pytest.mark.parametrize(
    "lines",
    [
        [f"order number {n} is on its way to the shop" for n in range(100, 150)],
        [f"Hello there. Order number {n} is late." for n in range(100, 150)],
        ["[music] plays", "{curly} words", '"Quoted," she said'],
        ["well, yes", "no, thanks", "fine, then"],
    ],
)
def test_lines_stay_lines(save, lines):
    assert read_corpus(save("\n".join(lines))).sentences == lines


def test_tokenised_lines_of_one_length_stay_lines(save):
    lines = [f"yes . room {n} is free ." for n in range(10, 30)]
    assert read_corpus(save("".join(f"<s> {line} </s>\n" for line in lines))).sentences == lines


def test_gutenberg_wrapping_is_dropped(save):
    book = (
        "The Project Gutenberg EBook of Light\n\nThis eBook is for the use of anyone.\n\n"
        "*** START OF THIS PROJECT GUTENBERG EBOOK LIGHT ***\n\nProduced by A. Volunteer.\n\n"
        f"{WRAPPED.replace('never', '_never_')}\n\nEnd of Project Gutenberg's Light\n\n"
        "*** END OF THIS PROJECT GUTENBERG EBOOK LIGHT ***\n\nYou may copy it."
    )
    assert read_corpus(save(book)).sentences == STORY


def test_read_texts_neither_splits_nor_drops(save):
    assert read_texts(save(f"{WRAPPED}\n{'x' * 2000}")) == [*filter(None, WRAPPED.split("\n")), "x" * 2000]


def test_folders_and_lists_of_paths(tmp_path):
    (tmp_path / "more").mkdir()
    for name in ["a.txt", "more/b.txt", "README.md", ".hidden.txt", "cover.png"]:
        (tmp_path / name).write_text(f"{name} one\n{name} two")
    corpus = read_corpus(tmp_path)
    assert corpus.sentences == ["a.txt one", "a.txt two", "more/b.txt one", "more/b.txt two"]
    assert corpus.follows == [False, True, False, True]
    assert corpus.left_out == {"file of another kind": 1}
    assert read_corpus([tmp_path / "a.txt", tmp_path / "more"]).sentences == corpus.sentences


def test_packed_files_and_standard_input(save, monkeypatch):
    packed = gzip.compress("\n".join(LINES).encode())
    assert read_texts(save(packed, "lines.gz")) == LINES
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(packed)))
    assert read_corpus("-").sentences == LINES
    path = save(b"", "lines.zip")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("lines.txt", "\n".join(LINES))
        archive.writestr("README", "About")
    assert read_texts(path) == LINES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "Read 0 sentences"),
        (b" \n\n", "Read 0 sentences"),
        (random.Random(0).randbytes(5000), "not text"),
        (bytes(100), "not text"),
        (b"fine\n" + b"a" * 2_000_000, "Line 2 .* over 1 MB"),
        (gzip.compress(b"some text\n" * 100)[:-12], "Cannot unpack"),
    ],
    ids=range(6),
)
def test_refusals(save, content, message):
    with pytest.raises(UnembedError, match=message):
        read_corpus(save(content))


def test_other_refusals(save, tmp_path, monkeypatch):
    with pytest.raises(UnembedError, match="No such file"):
        read_corpus(tmp_path / "absent.txt")
    with pytest.raises(UnembedError, match=r"Item 2 .* float"):
        read_corpus(["a", float("nan")])
    with pytest.raises(UnembedError, match=r'pip install ".\[tables\]"'):
        require("no_such_module", "tables")
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 1_000_000)
    with pytest.raises(UnembedError, match="over 1 MB: use a part"):
        read_corpus(save(gzip.compress(b"a\n" * 600_000)))


@quick
@given(st.lists(st.text(st.characters(exclude_categories=["C", "Z"]), min_size=1), min_size=1))
def test_any_utf8_comes_back(save, words):
    assert read_text(save(" ".join(words))) == " ".join(words)


@quick
@given(st.text("ab A.!?\"'“”‘’()\n。好", max_size=300))
def test_splitting_prose_loses_nothing(save, noise):
    text = f"{STORY[0]} {noise.replace(chr(10), ' ')} {' '.join(STORY)}\n" * 2
    assert "".join("".join(read_corpus(save(text)).sentences).split()) == "".join(text.split())
