"""The readers of WikiText, WikiExtractor, WSJ and HC3, on small files written in their formats."""

import json
import re

import pandas as pd
import pytest

from bridgescore.corpus import readers
from bridgescore.corpus.datasets.detokenise import detokenise
from bridgescore.corpus.source import ReadOptions
from bridgescore.errors import InputError

WIKITEXT = """
 = Mill ( 1901 ) =

 The mill 's wheel was 3 @.@ 5 m wide , and " well @-@ built " .

 = = Power = =

 It turned at w
 = 1 rad / s for a load k =
 2 tons . It shut .
 <formula>

 = 1933 flood =

 The river rose .
"""
ARTICLES = [
    (
        "Mill (1901)",
        'The mill\'s wheel was 3.5 m wide, and "well-built".\n\nIt turned at w\n\n'
        "= 1 rad / s for a load k =\n\n2 tons. It shut.",
    ),
    ("1933 flood", "The river rose."),
]
TREES = """*x* A notice *x*

( (S (NP-SBJ (NNP Mr.) (NNP Hale) )
    (VP (VBZ does) (RB n't)
      (VP (VB sell) (NP (-NONE- *T*-1) ) (NP ($ $) (CD 1\\/2) )
        (PRN (-LRB- -LRB-) (RB yet) (-RRB- -RRB-) )))
    (. .) ))
( (S (`` ``) (VP (VB Wait) ) (. .) ('' '') ))
"""
DOCS = """<doc id="1" url="https://example.org/?curid=1" title="Salt &amp; Pepper">
Salt &amp; Pepper

Salt () is white.<br>
Pepper is black.
</doc>
"""


def read(tmp_path, format, content, name="corpus.txt"):
    (tmp_path / name).write_bytes(content.encode())
    return list(readers.read(tmp_path / name, ReadOptions(format)))


def hc3(question="Why?", human=("Because.",), machine=("It depends.",)):
    row = {"question": question, "human_answers": human, "chatgpt_answers": machine}
    return json.dumps(row) + "\n"


@pytest.mark.parametrize("layout", [WIKITEXT, re.sub(r"\n+", " \r\n", WIKITEXT.lstrip("\n"))])
def test_wikitext_has_an_article_for_each_title_and_none_for_a_formula(tmp_path, layout):
    assert [(text.title, text.text) for text in read(tmp_path, "wikitext", layout)] == ARTICLES


@pytest.mark.parametrize("tidied", [str, str.strip])
def test_document_level_wikitext_joins_the_rows_that_a_formula_parted(tmp_path, tidied):
    _, *pages = re.split(r"(?m)^(?= = [^=].* =$)", WIKITEXT)
    assert len(pages) == 3
    pd.DataFrame({"page": map(tidied, pages)}).to_parquet(tmp_path / "test.parquet")
    texts = readers.read(tmp_path / "test.parquet", ReadOptions("wikitext"))
    assert [(text.id, text.text) for text in texts] == ARTICLES


def test_a_wsj_copy_gives_raw_files_and_trees_the_papers_splits(tmp_path):
    for name, content in {
        "13/wsj_1399": ".START \n\nShares rose 5%.\nBonds fell.\n\nGold held.\n",
        "14/WSJ_1400.MRG": TREES,
        "14/wsj_1400.pos": "Shares/NNS",
        "README": "Not an article.",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    texts = readers.read(tmp_path, ReadOptions("wsj"))
    assert [(text.id, text.split, text.form, text.text) for text in texts] == [
        ("wsj_1399", "train", "sentences", "Shares rose 5%.\nBonds fell.\nGold held."),
        ("wsj_1400", "test", "sentences", 'Mr. Hale doesn\'t sell $1/2 (yet).\n"Wait."'),
    ]


def test_wikiextractor_articles_lose_their_title_line_and_markup(tmp_path):
    (text,) = read(tmp_path, "wikiextractor", DOCS)
    assert (text.title, text.text) == ("Salt & Pepper", "Salt is white.\n\nPepper is black.")


def test_hc3_answers_differ_in_nothing_but_their_words(tmp_path):
    human = "It is eczema.Go  visit a doctor.[12] Do n't wait , please ."
    machine = "It is eczema.\n\n\nGo visit a\ndoctor. Don't wait, please."
    question, *answers = read(tmp_path, "hc3", hc3(human=[human], machine=[machine]))
    assert [text.role for text in (question, *answers)] == ["question", "human", "machine"]
    assert {a.text for a in answers} == {"It is eczema. Go visit a doctor. Don't wait, please."}


def test_an_hc3_text_is_from_the_source_that_its_row_names_or_else_its_file(tmp_path):
    named = json.dumps(json.loads(hc3()) | {"source": "finance"})
    texts = read(tmp_path, "hc3", f"{named}\n{hc3()}", "all.jsonl")
    assert [text.source for text in texts] == ["finance"] * 3 + ["all.jsonl"] * 3


def test_hc3_marks_errors_and_refusals_and_groups_a_repeated_question(tmp_path):
    machine = [
        "!\n\nnetwork error\n\nThere was an error generating a response",
        "I'm sorry, but I cannot say.",
        "I'm sorry to hear that, but a network error is no illness.",
    ]
    texts = read(tmp_path, "hc3", hc3(machine=machine) + hc3("WHY ?") + hc3("How?"))
    assert [text.flaw for text in texts[2:5]] == [
        "text of the chat page, not an answer",
        "a refusal",
        None,
    ]
    first, second, third = (text.group for text in texts if text.role == "question")
    assert first == second != third


@pytest.mark.parametrize("text", ['He said "a" and "b" (twice).', "A .45 gun; the boys' club."])
def test_untokenised_text_is_left_as_it_is(text):
    assert detokenise(text) == text


@pytest.mark.parametrize(
    ("format", "name", "content", "message"),
    [
        ("wikitext", "a.txt", "\nProse.", "a.txt, line 2: a WikiText article starts with"),
        ("wikiextractor", "a", DOCS[:-7] + DOCS, "a, line 1: cut short"),
        ("wikiextractor", "a", DOCS + "Prose.", "a, line 7: expected <doc"),
        ("wsj", "news.mrg", TREES, "news.mrg: its name is not one such as wsj_0001"),
        ("wsj", "wsj_0001.mrg", TREES[:-4], "wsj_0001.mrg, line 8: cut short"),
        ("wsj", "wsj_0001.mrg", "Prose.", "line 1: expected a tree"),
        ("hc3", "a.jsonl", hc3() + hc3(human="x"), "line 2: not an HC3 record .*'human_answers'"),
        ("hc3", "a.jsonl", '{"text": "x"}', "line 1: not an HC3 record .*'question'"),
        ("hc3", "a.jsonl", hc3() + hc3()[:30], r"line 2, column \d+: not valid JSON"),
    ],
)
def test_a_file_in_another_form_is_refused_by_place(tmp_path, format, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, format, content, name)
