from html.parser import HTMLParser

import pytest

import unembed
from unembed.metrics.landscape import landscape, nearest
from unembed.text.results import Results

MARKUP = '<script>alert("x")</script> & <img src=y>'


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text, self.attributes = set(), [], set()
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text.append(data)


def test_the_page_is_whole_and_text_stays_text(sentences, tmp_path):
    samples, train = [MARKUP, *sentences[:30]], [MARKUP + "!", *sentences[30:90]]
    unembed.evaluate(samples, train=train, html=tmp_path / "report.html")
    page = Parsed((tmp_path / "report.html").read_text("utf-8"))
    assert {"Scores", "Lengths", "Modes", "Nearest training sentences", MARKUP, MARKUP + "!"} <= set(page.text)
    assert "svg" in page.tags
    assert not {"script", "img", "link"} & page.tags
    assert not {"src", "href"} & page.attributes


def test_one_sample_alone_still_gets_a_page(tmp_path):
    unembed.evaluate(["..."], html=tmp_path / "report.html")
    assert "Needs the training text" in (tmp_path / "report.html").read_text("utf-8")
    with pytest.raises(unembed.UnembedError, match=r"does not end in \.html"):
        unembed.evaluate(["..."], html=tmp_path / "corpus.txt")


def test_a_dropped_mode_comes_first(sentences):
    other = [f"Invoice {number} was paid late" for number in range(20)]
    first = landscape(sentences[:60], [*sentences[60:100], *other], seed=0).modes[0]
    assert (first.example in other, first.sample_share) == (True, 0)


def test_nearest_sentences(sentences):
    (same, cosine), (close, _) = nearest([sentences[7], sentences[9] + " Truly."], sentences)
    assert (same, close, cosine) == (sentences[7], sentences[9], pytest.approx(1))


def test_results_are_tables_in_a_notebook(sentences):
    sentence = unembed.Sentence(MARKUP)
    sentence.cosine = 0.5
    assert {"text", "cosine", MARKUP, "0.500"} <= set(Parsed(Results([sentence])._repr_html_()).text)
    assert "echoes" in Parsed(unembed.coin("sea", 2)._repr_html_()).text
    assert "Share distinct" in Parsed(unembed.evaluate(sentences[:5])._repr_html_()).text
