"""Assign documents to splits, and find those that must be left out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bridgescore.bridge.likelihood import MIN_SENTENCES
from bridgescore.corpus.segmentation import letters
from bridgescore.files import fingerprint

# Of two overlapping documents, the one in the earlier split here is kept.
SPLITS = ("test", "validation", "train")


@dataclass(frozen=True)
class Document:
    corpus: str
    id: str
    group: str
    split: str
    sentences: Sequence[str]
    title: str | None = None
    role: str | None = None
    flaw: str | None = None

    @property
    def name(self) -> str:
        return f"{self.id} ({self.corpus}, {self.split})"


def assign(
    groups: Sequence[str], given: Sequence[str | None], *, validation: float, test: float, seed: int
) -> list[str]:
    """The split of each document. `given` is what its source says, if anything.

    Whole groups are drawn: first the `test` share of those with no given split; then, unless
    a source gives validation documents, the `validation` share of all that remain for training.
    """
    pairs = list(zip(groups, given, strict=True))
    tested = _draw((group for group, split in pairs if split is None), test, (seed, "test"))
    splits = [split or ("test" if group in tested else "train") for group, split in pairs]
    if "validation" in splits:
        return splits
    pairs = list(zip(groups, splits, strict=True))
    held = _draw((g for g, split in pairs if split == "train"), validation, (seed, "validation"))
    return [
        "validation" if split == "train" and group in held else split
        for group, split in zip(groups, splits, strict=True)
    ]


def _draw(groups: Iterable[str], share: float, salt: object) -> set[str]:
    ranked = sorted(set(groups), key=lambda group: fingerprint([salt, group]))
    return set(ranked[: max(round(share * len(ranked)), 1 if share else 0)])


def exclusions(
    documents: Sequence[Document], shortest: int = MIN_SENTENCES
) -> list[tuple[str, str] | None]:
    """For each document of one corpus, None or (reason, detail). A question may be anything."""
    result: list[tuple[str, str] | None] = [None] * len(documents)
    seen: dict[str, Document] = {}
    group_splits: dict[str, str] = {}
    for index in sorted(range(len(documents)), key=lambda i: SPLITS.index(documents[i].split)):
        document = documents[index]
        count, content = len(document.sentences), fingerprint([*map(letters, document.sentences)])
        if document.role == "question":
            continue
        if count == 0:
            result[index] = ("empty", "no text")
        elif document.flaw:
            result[index] = ("flawed", document.flaw)
        elif count < shortest:
            result[index] = ("too short", f"{count} of the {shortest} sentences needed")
        elif content in seen:
            result[index] = ("duplicate", f"same text as {seen[content].name}")
        elif group_splits.get(document.group, document.split) != document.split:
            result[index] = ("overlap", f"its group has {group_splits[document.group]} documents")
        else:
            seen[content], group_splits[document.group] = document, document.split
    return result
