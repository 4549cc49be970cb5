import contextlib
import csv
import gzip
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unembed.errors import UnembedError
from unembed.text.corpus import clean, read_corpus, read_texts

ROWS = [["Where is my card?", "card"], ['It says "no", twice;\nwhy?', "error"], ["Top up by €5", "7"]]
TEXTS = ["Where is my card?", 'It says "no", twice; why?', "Top up by €5"]
RECORDS = [{"text": text, "label": label} for text, label in ROWS]
quick = settings(derandomize=True, deadline=None, max_examples=150, database=None)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


def saved(path, content):
    path.write_bytes(gzip.compress(content.encode()) if path.suffix == ".gz" else content.encode())
    return path


def delimited(rows, delimiter=","):
    csv.writer(out := io.StringIO(), delimiter=delimiter).writerows(rows)
    return out.getvalue()


def assert_reads_rows(path):
    corpus = read_corpus(path, label_column="label")
    assert (corpus.sentences, corpus.labels) == (TEXTS, ["card", "error", "7"])
    assert corpus.follows == [False] * 3
    assert read_texts(path) == TEXTS


@pytest.mark.parametrize("name", ["t.csv", "t.tsv", "t.txt", "t.csv.gz"])
@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("above", [[], [["Export of May, 2024"], []], [["Text", ""], ["", ""]]])
def test_delimited(folder, name, delimiter, above):
    rows = [*above, [" TEXT", "Label "], ROWS[0], ["", ""], [], *ROWS[1:]]
    assert_reads_rows(saved(folder / name, delimited(rows, delimiter)))


@pytest.mark.parametrize("name", ["t.json", "t"])
@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS, indent=2),
        json.dumps({"version": 1, "data": RECORDS}),
        json.dumps({"text": [row[0] for row in ROWS], "label": ["card", "error", 7]}),
        "\n\n".join(map(json.dumps, RECORDS)),
    ],
)
def test_json(folder, name, content):
    assert_reads_rows(saved(folder / name, content))


def test_parquet(folder):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    parquet.write_table(arrow.Table.from_pylist(RECORDS), folder / "t.parquet")
    assert_reads_rows(folder / "t.parquet")
    with pytest.raises(UnembedError, match="damaged Parquet"):
        read_corpus(saved(folder / "t.parquet", "PAR1 cut"))


def test_workbook(folder):
    book = pytest.importorskip("openpyxl").Workbook()
    book.active.append(["Notes on this export"])
    sheet = book.create_sheet()
    for row in [["Queries"], [], [None, "Text", "Label"], *([None, *row] for row in ROWS)]:
        sheet.append(row)
    sheet["C6"] = 7.0
    book.save(folder / "t.xlsx")
    assert_reads_rows(folder / "t.xlsx")
    with pytest.raises(UnembedError, match="damaged workbook"):
        read_corpus(saved(folder / "t.xlsx", "cut"))


@pytest.mark.parametrize(
    ("name", "content", "column"),
    [
        ("t.csv", delimited([["Query", "Intent"], *ROWS]), None),
        ("t.csv", delimited([["All queries"], ["Query", "Intent"], *ROWS], ";"), None),
        ("t.csv", delimited(ROWS), None),
        ("t.csv", delimited(ROWS), "1"),
        ("t.csv", delimited([text] for text in TEXTS), None),
        ("t.csv", "\n".join(["text", *TEXTS]), None),
        ("t.txt", "\n".join(f"{n}\t{text}" for n, text in enumerate(TEXTS)), None),
        ("t.csv", delimited([["text", "user_query"], *(["a b c", text] for text in TEXTS)]), "User Query"),
        ("t.json", json.dumps(TEXTS), None),
    ],
)
def test_finding_the_text_column(folder, name, content, column):
    assert read_texts(saved(folder / name, content), text_column=column) == TEXTS


def test_tsv_without_quoting(folder):
    path = saved(folder / "t.tsv", 'text\tlabel\n"No," he said\ta\n"Open\tb\n')
    assert read_texts(path) == ['"No," he said', '"Open']


def test_rows_without_text_or_label_are_counted(folder):
    corpus = read_corpus(saved(folder / "t.csv", "text,label\na,x\n,x\nb,\nc\n"), label_column="label")
    assert corpus.summary() == "Read 1 sentence with 1 label; left out 1 (no text), 2 (no label)."


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("t.csv", "ask,reply\nhow are you,fine thank you\n", {}, "which column.*'ask', 'reply'"),
        ("t.csv", "text,label\nhi,a\n", {"text_column": "body"}, "no column 'body'.*'text', 'label'"),
        ("t.csv", "text,label\nhi,a\n", {"label_column": "kind"}, "no column 'kind'.*'text', 'label'"),
        ("t.csv", "text,text\nhi,a\n", {}, "more than one column 'text'"),
        ("t.csv", "text,label\nhi,a\nyes, please,b\n", {}, "Row 3 .* 3 cells"),
        ("t.csv", 'text,label\nhi,a\n"open,b\nbye,c\n', {}, "Row 3 .* stray quotation mark"),
        ("t.jsonl", '{"text": "a"}\n{"text": \n', {}, "not valid JSON.*line 3"),
        ("t.json", "[" * 5000, {}, "not valid JSON"),
        ("t.txt", "just lines\nof text\n", {"label_column": "label"}, "no table"),
        ("t.txt", "just lines\nof text\n", {"text_column": "body"}, "no table"),
    ],
    ids=range(10),
)
def test_refusals(folder, name, content, options, message):
    with pytest.raises(UnembedError, match=message):
        read_corpus(saved(folder / name, content), **options)


@quick
@given(st.lists(st.text('aé好 ,;|\t"\n').filter(clean), min_size=1), st.sampled_from(",;\t|"))
def test_any_cells_come_back(folder, cells, delimiter):
    content = delimited([["id", "text"], *enumerate(cells)], delimiter)
    assert read_texts(saved(folder / "t.csv", content)) == list(map(clean, cells))


@quick
@given(
    st.lists(st.sampled_from([*',;\t"\n[]{}: 1', "text", '"text"', "label", "a b c", "null"])).map("".join),
    st.sampled_from(["t.csv", "t.tsv", "t.json", "t.txt"]),
    st.sampled_from([None, "label", "2"]),
)
def test_junk_is_read_or_refused(folder, content, name, label):
    with contextlib.suppress(UnembedError):
        assert all(read_corpus(saved(folder / name, content), label_column=label).sentences)
