from html.parser import HTMLParser

import pytest

from samples import DOC, STORY

HOSTILE = '</div><script>alert("x")</script> & <img src=x onerror=alert(1)> "went" {{ 7*7 }}.'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text, self._inside = [], [], "", False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes
        self._inside |= ("class", "text") in attributes

    def handle_endtag(self, tag):
        self._inside &= tag != "div"

    def handle_data(self, data):
        self.text += data * self._inside


def test_the_page_holds_the_whole_text_as_text_and_fetches_nothing(scorer):
    text = f"  {STORY[0]}\n\n{HOSTILE} {' '.join(STORY[1:])}\n"
    explanation = scorer.explain({"id": f"</title>{HOSTILE}", "text": text})
    page = Page(explanation.html())
    assert page.text == text
    assert not {"script", "img", "link"}.intersection(page.tags)
    assert page.tags.count("span") == page.tags.count("rect") == len(explanation.transitions)
    anchors = {f"#{value}" for name, value in page.attributes if name == "id"}
    assert {value for name, value in page.attributes if name in ("href", "src")} == anchors


@pytest.mark.parametrize("text", ["It rained. " * 5, DOC + " \ud800"])
def test_a_flat_or_odd_text_is_drawn_with_finite_numbers(scorer, text):
    html = scorer.explain(text).html().encode()
    assert html.count(b"<svg") == 2
    assert b'"nan"' not in html


def test_a_document_without_a_score_shows_its_reason(scorer):
    assert "No score: too short" in scorer.explain("Hi.").html()
