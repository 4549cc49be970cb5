import csv

from unembed.text.writing import table_lines


def test_text_in_a_table_never_becomes_a_formula():
    texts = ["=1+1", "+cmd", "@SUM(A1)", "-2+3", 'a "b", c']
    rows = list(csv.DictReader("".join(table_lines({"text": text, "label": "-1"} for text in texts)).splitlines()))
    assert [row["text"] for row in rows] == ["'=1+1", "'+cmd", "'@SUM(A1)", "'-2+3", 'a "b", c']
    assert {row["label"] for row in rows} == {"-1"}
