import os
import re
import subprocess
import sys
from unittest.mock import Mock

import pytest
import sentencex
from hypothesis import example, given
from hypothesis import strategies as st

from bridgescore.corpus import sentences as splitter
from bridgescore.corpus.segmentation import normalise, segment
from bridgescore.corpus.source import Text
from bridgescore.corpus.splits import passages
from bridgescore.scoring import documents
from samples import DOC, ROOT

FOUR = ["The mill opened in May.", "It hired ten men.", "Trade grew.", "It shut in June."]


def sentences(text, language="en"):
    return [text[start:end] for start, end, *_ in splitter.sentences(text, "plain", language)]


@pytest.mark.parametrize(
    "expected",
    [
        ["The '90s were calm.", *FOUR, "The boys' club shut.", "Done."],
        ['A 6" pipe broke.', *FOUR, 'A 9" pipe held.'],
        ["It was small (very small.", *FOUR, "Step b) came next."],
        ["He said: “Go home.", "Stay there.”", "They went."],
        ['"Stop!" she said.', '"Why?"', "(It rained.)", "They left."],
        ["Mr. Smith (of St. Louis) came to the U.S. last year.", "It's John's.", "Don't go."],
        ["Acme Inc. (a firm) grew.[1]", "It is old.[2][3]", "29.9% were new."],
        ["« Oui. »", "Non."],
        ['"hi, ann."', "the desk was empty.", '"who?"', '"stop!" she said.', "ten (approx.) left."],
    ],
)
def test_quotes_and_brackets_neither_join_nor_part_sentences(expected):
    assert sentences(" ".join(expected)) == expected


def test_spans_slice_back_past_emoji_and_windows_line_ends():
    text = "Café 😀 opens.\r\n\r\nIt shuts. It shuts."
    assert [s[:2] for s in splitter.sentences(text, "plain", "en")] == [(0, 13), (17, 26), (27, 36)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_blank_line_ends_a_sentence_and_a_wrapped_line_does_not(newline):
    text = "A heading" + 2 * newline + DOC.replace(" ", newline)
    assert [normalise(sentence) for sentence in sentences(text)] == ["A heading", *FOUR]


def test_other_languages():
    assert sentences("雨が降った。「道が濡れた。」皆帰った。", "ja") == [
        "雨が降った。",
        "「道が濡れた。」",
        "皆帰った。",
    ]
    assert sentences("Am 3. Mai kam er. Er blieb.", "de") == ["Am 3. Mai kam er.", "Er blieb."]


@given(st.text(" \n\r\t.!?\"'()[]“”«»。aAbB1é😀\ud800\xa0\u2028", max_size=60) | st.text())
@example("Bad \ud800 half. Next one.")
def test_every_visible_character_is_in_exactly_one_sentence(text):
    spans = list(segment(text))
    ends = [offset for span in spans for offset in span]
    assert ends == sorted(ends)
    assert all(normalise(text[start:end]) for start, end in spans)
    joined = "".join(text[start:end] for start, end in spans)
    assert normalise(joined).replace(" ", "") == normalise(text).replace(" ", "")


def test_a_number_list_returns_with_an_empty_home_and_no_network(tmp_path):
    script = (
        "import sys\n"
        "sys.addaudithook(lambda event, _: event.startswith('socket.') and sys.exit(event))\n"
        "from bridgescore.corpus.segmentation import segment\n"
        "print(max(segment('See...[101 202 303 404 505 606 707 808 909 111] here.'))[1])"
    )
    environment = os.environ | {"HOME": str(tmp_path), "PYTHONPATH": str(ROOT / "workflow")}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, timeout=120)
    assert int(output) == 53
    assert list(tmp_path.iterdir()) == []


@given(st.integers(0, 200))
def test_passages_cover_a_text_in_order(count):
    runs = passages("speech", count, shortest=5, longest=9)
    assert [index for run in runs for index in run] == list(range(count))
    assert all(5 <= len(run) <= 9 for run in runs[:-1])
    assert runs[:2] == passages("speech", count, shortest=5, longest=9, per_text=2) != []


@pytest.mark.parametrize("marker", ["• ", "▪ ", "★ ", "- ", "1. ", "12.) ", "A. ", "IV. "])
def test_a_list_item_has_its_sentences_and_its_marker_is_none(marker):
    text = f"{marker}Trade grew. It shut.\n{marker}Men left. Few came back."
    number = marker * marker[0].isalnum()
    assert sentences(text) == [
        f"{number}Trade grew.",
        "It shut.",
        f"{number}Men left.",
        "Few came back.",
    ]


def test_a_bullet_ends_an_item_that_has_no_full_stop():
    assert sentences("We need: • more men • a mill") == ["We need:", "more men", "a mill"]
    assert sentences("We need\n- more men\n- a mill") == ["We need", "more men", "a mill"]
    assert len(sentences("It was a mill\n- a small one - that shut in\n1) May.")) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Bees dance.[3,7] | Ants do not.[10-12] | Wasps may.[a][b] | Nobody knows.",
        "Bees dance.14 | Ants do not.2,5 | They walk 1.5 miles.³ | See Fig.2 for more.",
        "He wrote to me. | Winter made him ill. | Help came in May. | Spring was late.",
        "It is in Sec. 4 and Eqs. 7 and 8. | It took approx. 3 days. | See vol. 9 too.",
        "We met H.-G. Weber and J.R.R. Lowe. | Both had left the U.K. | Nobody knew.",
        "Bring pens, ink, etc. | Paper is free. | Maps, pins, etc. are sold here.",
        '"Are you cold?" Ines asked. | "Go home!" | Ines shut the door.',
        "It uses Node.js and ADO.NET now.|Users like it. | See example.com/A.Html?B=c today.",
        "Did it work? | No. | Sam tried No. 5 next. | He watched Wham! on tour.",
        "Some Pinus spp. grow here. | We meet at 4 p.m. Friday at the gate.",
    ],
)
def test_a_full_stop_ends_a_sentence_only_where_a_reader_would(text):
    assert sentences(text.replace(" | ", " ").replace("|", "")) == re.split(r" ?\| ?", text)


def test_a_citation_mark_is_in_the_span_of_its_sentence_but_is_not_scored():
    prose = splitter.sentences("Bees dance.[3,7] Ants walk.² Wasps fly.12", "plain", "en")
    assert [sentence.text for sentence in prose] == ["Bees dance.", "Ants walk.", "Wasps fly."]


def test_a_paragraph_of_many_windows_is_cut_as_a_short_one_is():
    assert sentences(f"{DOC} " * 1000) == FOUR * 1000


def test_a_text_is_not_split_past_the_limit_on_sentences(monkeypatch):
    monkeypatch.setattr(documents, "MAX_SENTENCES", 100)
    calls = Mock(wraps=sentencex.get_sentence_boundaries)
    monkeypatch.setattr(sentencex, "get_sentence_boundaries", calls)
    document = documents.segmented(Text(1, "", "Go on. " * 500_000), "en", 1)
    assert (document.reason.partition(":")[0], calls.call_count) == ("too long", 1)
