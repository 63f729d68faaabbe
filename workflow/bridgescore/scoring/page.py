"""Explanations as one HTML page that needs no script and no network."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from bridgescore.corpus.segmentation import encodable
from bridgescore.corpus.sentences import Sentence, title_lines
from bridgescore.scoring.templates import template

if TYPE_CHECKING:  # an explanation imports this module to draw itself
    from bridgescore.scoring.results import Explanation, Transition

_BARS = 120  # of the overview; in a longer text, a bar stands for several sentences


class _Sentence(NamedTuple):
    at: int
    text: str
    finding: "Transition | None"
    number: int  # of the last finding so far


@dataclass
class _Section:
    start: int  # the index of its first sentence
    headings: list[str]
    paragraphs: list[list[_Sentence]] = field(default_factory=list)
    findings: int = 0


def render(explanations: Iterable["Explanation"], top: int) -> Iterator[str]:
    """The page in pieces, a document at a time. With no document there is no page."""
    parts = vars(template("scoring/page.html").module)
    signature = None
    for number, explanation in enumerate(explanations):
        if signature is None:
            yield encodable(str(parts["head"](explanation.score.id)))
        signature = explanation.score.signature
        layout = _sections(explanation), _bars(explanation.transitions)
        yield encodable(str(parts["document"](f"d{number}", explanation, *layout, top)))
    if signature is not None:
        yield str(parts["foot"](signature))


def _sections(explanation: "Explanation") -> list[_Section]:
    findings = {finding.index: finding for finding in explanation.findings}
    sentences, sections, number = explanation._sentences, [_Section(0, [])], 0
    for index, (sentence, is_title) in enumerate(zip(sentences, _titles(sentences), strict=True)):
        is_title = is_title and index not in findings
        if headings := [*sentence.headings, *[sentence.text] * is_title]:
            if sections[-1].paragraphs:
                sections.append(_Section(index, []))
            sections[-1].headings += headings
        section = sections[-1]
        if not is_title:
            if sentence.opens_paragraph or not section.paragraphs:
                section.paragraphs.append([])
            number, section.findings = (n + (index in findings) for n in (number, section.findings))
            section.paragraphs[-1].append(
                _Sentence(index, sentence.text, findings.get(index), number)
            )
    return sections


def _titles(sentences: Sequence[Sentence]) -> list[bool]:
    """Only a text without marked headings has any. Several in a row are the items of a list."""
    if not sentences or any(sentence.headings for sentence in sentences):
        return [False] * len(sentences)
    lines = [False, *title_lines(sentences), False]
    return [
        lines[at]
        and (not (lines[at - 1] or lines[at + 1]) or (at < 3 and lines[1] and not lines[3]))
        for at in range(1, len(sentences) + 1)
    ]


def _bars(transitions: list["Transition"]) -> list["Transition"]:
    """The weakest transition of each stretch of the text."""
    size = -(-len(transitions) // _BARS)
    weakest = {(step.index - 1) // size: step for step in reversed(transitions)}
    return [weakest[stretch] for stretch in sorted(weakest)]
