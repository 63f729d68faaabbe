"""What a `Scorer` or an `OODDetector` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bridgescore.corpus.sentences import Sentence


@dataclass(frozen=True)
class Score:
    """One document's result. If it has a `reason`, then every score is None."""

    id: Any
    """The document's own id, or else its position."""
    sentences: int
    spm: float | None
    """The mean squared step of the trajectory; lower is better. None for two sentences."""
    coherence: float | None
    """The share of undamaged documents of like length that read worse; higher is better."""
    reason: str | None
    """Why there is no score."""
    warnings: list[str]
    """Why a score may mislead. Each begins with a fixed word and a colon."""
    signature: str
    """What produced the score. Scores are comparable if their signatures are equal."""
    fluency: float | None = None
    """How well each sentence is put together. The parts run from 0 to 1; `e5` has none."""
    connection: float | None = None
    """How much each sentence is helped by those before it."""
    order: float | None = None
    """How much the sentences belong in this order."""
    novelty: float | None = None
    """The share of the wording that is no repeat."""
    raw: float | None = None
    """`coherence` as an unbounded standard score, which still ranks texts near 0 or 1."""


@dataclass(frozen=True)
class Transition:
    """The step to a sentence from the one before it."""

    index: int
    """Of the sentence after the step, from 0."""
    start: int
    end: int
    """That sentence is `Explanation.text[start:end]`."""
    line: int
    """On which it starts, from 1."""
    surprise: float
    """-ln of the share of undamaged texts' steps that are weaker. 1 is usual; higher is worse."""
    flagged: bool
    """Whether it is a finding: a repeat, or among the weakest 1% of those steps."""
    repeated: float
    """The share of the sentence's wording that recent sentences have too, from 0 to 1."""
    share: float
    """Its part of the document's SPM. The shares of all transitions add up to 1."""
    previous: str
    sentence: str
    """These two are as the backbone reads them: on one line, with plain quotes and no markup."""
    place: str = ""
    """Where a reader finds the sentence, such as "line 7", "page 2" or "paragraph 12"."""
    column: int = 1
    """At which the sentence starts on its `line`, in characters from 1."""
    kind: str | None = None
    """Of a flagged one: "off-topic", "out-of-order", "repeat" or "garbled"."""
    message: str | None = None
    """Of a flagged one: a sentence that gives the evidence."""


@dataclass(frozen=True)
class Explanation:
    score: Score
    transitions: list[Transition]
    """All of them, worst first. Empty if the document has no score."""
    text: str = field(repr=False)
    """What the offsets count in. Sentences given as a list are joined with line feeds.

    Of a Word, EPUB or PDF file, it is the prose, with "# " before each heading.
    """
    trajectory: NDArray[np.floating] = field(repr=False, compare=False)
    """A row for each sentence, in units in which an ordinary step has variance 1 on each axis."""
    _sentences: Sequence[Sentence] = field(default=(), repr=False, compare=False)

    @property
    def findings(self) -> list[Transition]:
        """The flagged transitions, in the order of the text."""
        return sorted((step for step in self.transitions if step.flagged), key=lambda s: s.index)

    def html(self, top: int = 5) -> str:
        """A self-contained page with the findings, and a list of the `top` weakest transitions."""
        from bridgescore.scoring.page import render

        return "".join(render([self], top))


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval, from resampling documents."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Contrast:
    """The means of one measure for two systems."""

    a: Estimate
    b: Estimate
    difference: Estimate
    """B less A."""
    p_value: float
    """Two-sided, from a paired t-test."""


@dataclass(frozen=True)
class Comparison:
    """Two systems, on the pairs of documents in which both have a score."""

    pairs: int
    coherence: Contrast
    spm: Contrast | None
    """On the pairs of three sentences or more. None if there are not two such pairs."""
    sentences: Contrast
    unscored: tuple[int, int]
    """How many documents of A and of B have no score."""
    unpaired: tuple[int, int]
    """How many have an id that the other side lacks."""
    warnings: list[str]
    signature: str


@dataclass(frozen=True)
class SystemScore:
    """One system's row in a ranking."""

    system: str
    coherence: float
    """The mean over prompts. An output that is missing, or has no score, counts as 0."""
    low: float
    high: float
    """These two bound its 95% interval."""
    fluency: float | None
    connection: float | None
    order: float | None
    novelty: float | None
    """The parts are means over the scored outputs; `e5` has none."""
    words: float | None
    """The mean length of the scored outputs."""
    scored: int
    unscored: int
    """This includes the prompts for which the system has no output."""
    beats: list[str]
    """The systems that are worse at the 5% level, with Holm's correction over all pairs."""
    length_controlled: float
    """What `coherence` would be if every system wrote at the same length."""
    warnings: list[str]
    signature: str


@dataclass(frozen=True)
class Accuracy:
    """How often a held-out document outranks its shuffled copies, in percent. Chance is 50."""

    task: str
    method: str
    """`coherence`, `spm`, or the untrained baseline `cosine`."""
    value: float
    low: float
    high: float
    documents: int


@dataclass(frozen=True)
class OODScore:
    """One prompt's result. If it has a `reason`, then `score`, `p_value` and `flagged` are None."""

    id: Any
    """The prompt's own id, or else its position."""
    score: float | None
    """Higher is further from the prompts that the detector was fitted on."""
    p_value: float | None
    """The share that score at least as high, of the held-out prompts and this one."""
    flagged: bool | None
    """Whether `p_value` is at most the false-alarm rate. None if too few were held out for it."""
    reason: str | None
    """Why there is no score."""
    warnings: list[str]
    """Why a result may mislead. Each begins with a fixed word and a colon."""
    signature: str
    """What produced the score. Scores are comparable if their signatures are equal."""
