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
    segments = list(sentences(source, "markdown", "en"))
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
    assert len(list(segments)) == 3


PIECES = ["Go. ", "a", " ", "\n", "\n\n", "\r", "[", "](x.y)", "![", "]", "*", "`", "<b>", "<a:b>"]
PIECES += ["&amp;", "\\.", "> ", "- ", "# ", "|", "\0", "\ud800", "\t", "[^1]", "<xy:b>", "\ufeff"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_spans_are_in_order_and_within_any_source(source):
    edges = [
        edge for start, end, *_ in sentences(source, "markdown", "en") for edge in (start, end)
    ]
    assert [0, *edges, len(source)] == sorted([0, *edges, len(source)])


def test_the_first_sentence_after_a_heading_or_a_rule_has_it():
    source = "One.\n\n## A\n\n```\nx\n```\n\nTwo. Three.\n\nFour.\n\nB\n=\n\n- Five.\n\n***\n\nSix."
    segments = sentences(source, "markdown", "en")
    assert {sentence.text: sentence.headings for sentence in segments if sentence.headings} == {
        "Two.": ("A",),
        "Five.": ("B",),
        "Six.": ("",),
    }


DIALECTS = {
    "mdx": 'import Tabs from "@theme/Tabs";\n\n<Tabs items={["A. B."]}>\n\n'
    "    One day.\n\n</Tabs>\n\n"
    "{/* A note. */}\nTwo <Mark>days</Mark>.",
    "quarto": "::: {.callout-note}\nOne day [@rossi1990, p. 3].\n:::\n\n```{python}\nx.y\n```\n\n"
    "[Two]{.smallcaps} days.^[An aside. Long.]",
    "mkdocs": '!!! note "A title. Long."\n\n    One day.\n\n'
    '=== "A tab"\n\n    Two days.\n{: .wide }',
    "hugo": '+++\ntitle = "A. B."\n+++\n{{< figure caption="A mill. Old." >}}\n\n'
    "{{% note %}}\nOne day.\n{{% /note %}}\n\nTwo days.",
    "obsidian": "> [!tip] A title.\n> One [[Some Note|day]]. %%A note. Mine.%%\n\n![[mill.png]]\n\n"
    "==Two== [[days]]. ^a1b2",
    "licensed": "<!-- A licence. -->\n---\n# A comment\ntitle: A. B.\n---\nOne day. Two days.",
    "footnotes": "One day.[^a] Two days.\n\n[^a]: An aside.\n\n    More of it.",
    "html": '<div align="center">\n<p>One day.</p>\n</div>\n\nTwo days.',
}


@pytest.mark.parametrize("name", DIALECTS)
def test_what_a_dialect_adds_is_not_prose(name):
    assert [s.text for s in sentences(DIALECTS[name], "markdown", "en")] == [
        "One day.",
        "Two days.",
    ]


def test_a_deep_list_costs_no_prose():
    source = "".join("  " * level + "- a\n" for level in range(30)) + "\nOne day."
    assert [s.text for s in sentences(source, "markdown", "en")] == ["a"] * 30 + ["One day."]


def test_the_dashes_that_pandoc_writes_are_dashes():
    source = "It ran---or `a---b` did---in 1850--60. Use --all."
    first, second = sentences(source, "markdown", "en")
    assert (first.text, second.text) == ("It ran—or a---b did—in 1850–60.", "Use --all.")
    assert source[second.start : second.end] == second.text
