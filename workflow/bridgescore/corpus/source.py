"""What a reader is told, and what it gives back."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Literal, NamedTuple

Role = Literal["question", "human", "machine"]  # in a corpus of answers, grouped by question


@dataclass(frozen=True)
class ReadOptions:
    format: str = "auto"
    member: str = "*"
    encoding: str | None = None
    text_field: str | None = None
    id_field: str | None = None
    group_field: str | None = None
    sections: list[str] | None = None
    keep: Sequence[str] = ()  # other fields to hand on; "*" is all
    max_characters: int | None = None  # of a text; a longer one is not read to its end
    whole_names: bool = False  # an id that is made up holds the file's whole path
    prompts: bool = False  # the text may be in a field with a name such as `prompt`

    @property
    def max_row(self) -> float:
        """The most characters of a file that one text may take. JSON can spend six on one."""
        return 8 * self.max_characters if self.max_characters else float("inf")


@dataclass(frozen=True)
class Text:
    id: object  # as the source gives it: JSON and parquet also have numbers
    place: str  # the file and line that it came from, if any
    text: str
    group: str | None = None  # texts of one group stay in one split
    # One of the registry's `MARKUP`; or "sentences", if the source gave them: one is on each line.
    form: str = "plain"
    numbered: bool = False  # the source gave no id, so this one is its position
    kept: Mapping[str, object] = field(default_factory=dict)
    problem: str | None = None  # why it cannot be read, with the place
    # What only a published corpus's own reader knows.
    title: str | None = None
    split: str | None = None
    role: Role | None = None
    flaw: str | None = None  # why experiments leave it out
    lines: range = range(0)  # those of the file that hold it, if it has whole lines to itself
    places: Sequence[tuple[int, str]] = ()  # such as the offset at which each page starts
    warnings: Sequence[str] = ()
    source: str | None = None  # the part of a published corpus that it is from

    def place_of(self, offset: int, line: int) -> str:
        """Where a reader finds this character, which is on that line of `text`."""
        before = bisect_right(self.places, offset, key=itemgetter(0))
        return self.places[before - 1][1] if before else f"line {line}"

    def as_markdown(self) -> "Text":
        return replace(self, form="markdown") if self.form == "plain" else self


@dataclass(frozen=True)
class Broken:
    """Stands for a row that cannot be read, so that the rows after it still are."""

    cause: str


class Row(NamedTuple):
    place: str
    value: object  # a mapping, a text or `Broken`
    lines: range = range(0)


def too_long(limit: int | None, unit: str = "characters") -> str:
    return f"too long: the limit is {limit:,} {unit} a document; split it into parts"
