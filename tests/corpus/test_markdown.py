import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridgescore.corpus.sentences import sentences

SOURCE = """---
title: Not this. Nor this.
---
# A heading. With two sentences.

The [mill](https://example.org/a_(b).html "A title. Really.") **opened** early. It hired
`ten` men &amp; a \\*boy\\*.[^1] ![A picture. Of it.](mill.png)

Another heading
---------------

```python
print("Code. Is not prose.")
```

    Indented. Code.

| Year | Men. Boys. |
|------|------------|
| 1850 | Ten. One.  |

<!-- A comment. Unseen. -->

$$
x = 1.
$$

> Trade [grew][ref] at <https://example.org/x.y> the
> river.

- [x] It shut
- It <b>stayed</b> shut.

[ref]: https://example.org "Target. Here."

[^1]: A footnote. Aside.
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_only_prose_is_sentences_and_each_points_into_the_source(ending):
    source = SOURCE.replace("\n", ending)
    segments = sentences(source, "markdown", "en")
    assert [sentence.text for sentence in segments] == [
        "The mill opened early.",
        "It hired ten men & a *boy*.",
        "Trade grew at the river.",
        "It shut",
        "It stayed shut.",
    ]
    assert [source[start:end].replace(ending, "\n") for start, end, *_ in segments] == [
        'The [mill](https://example.org/a_(b).html "A title. Really.") **opened** early.',
        "It hired\n`ten` men &amp; a \\*boy\\*.",
        "Trade [grew][ref] at <https://example.org/x.y> the\n> river.",
        "It shut",
        "It <b>stayed</b> shut.",
    ]


def test_a_full_stop_after_a_link_is_not_found_within_its_target():
    source = "See [it](a.b.c). Then go."
    assert [s.end for s in sentences(source, "markdown", "en")] == [16, 25]


def test_a_rule_at_the_top_is_not_front_matter():
    segments = sentences("---\n\nOne day. Two days.\n\n---\n\nThree.", "markdown", "en")
    assert len(segments) == 3


PIECES = ["Go. ", "a", " ", "\n", "\n\n", "\r", "[", "](x.y)", "![", "]", "*", "`", "<b>", "<a:b>"]
PIECES += ["&amp;", "\\.", "> ", "- ", "# ", "|", "\0", "\ud800", "\t", "[^1]", "<xy:b>", "\ufeff"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_spans_are_in_order_and_within_any_source(source):
    edges = [
        edge for start, end, *_ in sentences(source, "markdown", "en") for edge in (start, end)
    ]
    assert [0, *edges, len(source)] == sorted([0, *edges, len(source)])


def test_the_first_sentence_after_a_heading_or_a_rule_opens_a_section():
    source = "One.\n\n## A\n\n```\nx\n```\n\nTwo. Three.\n\nFour.\n\nB\n=\n\n- Five.\n\n***\n\nSix."
    segments = sentences(source, "markdown", "en")
    assert [sentence.text for sentence in segments if sentence.opens_section] == [
        "Two.",
        "Five.",
        "Six.",
    ]
