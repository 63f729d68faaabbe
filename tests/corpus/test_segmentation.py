import os
import subprocess
import sys

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bridgescore.corpus.segmentation import normalise, segment
from bridgescore.corpus.splits import passages
from samples import DOC, ROOT

FOUR = ["The mill opened in May.", "It hired ten men.", "Trade grew.", "It shut in June."]


def sentences(text, language="en"):
    return [text[start:end] for start, end in segment(text, language)]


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
    assert segment(text) == [(0, 13), (17, 26), (27, 36)]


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
    spans = segment(text)
    ends = [offset for span in spans for offset in span]
    assert ends == sorted(ends)
    assert all(normalise(text[start:end]) for start, end in spans)
    assert normalise("".join(sentences(text))).replace(" ", "") == normalise(text).replace(" ", "")


def test_a_number_list_returns_with_an_empty_home_and_no_network(tmp_path):
    script = (
        "import sys\n"
        "sys.addaudithook(lambda event, _: event.startswith('socket.') and sys.exit(event))\n"
        "from bridgescore.corpus.segmentation import segment\n"
        "print(segment('See...[101 202 303 404 505 606 707 808 909 111] here.')[-1][1])"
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
    assert [text[start:end] for start, end in segment(text)] == [
        f"{marker}Trade grew.",
        "It shut.",
        f"{marker}Men left.",
        "Few came back.",
    ]


def test_a_bullet_ends_an_item_that_has_no_full_stop():
    assert len(segment("We need: • more men • a new mill")) == 3
