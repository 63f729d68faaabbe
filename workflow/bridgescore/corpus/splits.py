"""Assign documents to splits, and find those that must be left out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bridgescore.bridge.likelihood import MIN_SENTENCES
from bridgescore.corpus.segmentation import letters
from bridgescore.files import fingerprint

# Of two overlapping documents, the one in the earlier split here is kept.
SPLITS = ("test", "validation", "train")
_BOILERPLATE = 50  # a sentence in more documents than this is no sign of copying


@dataclass(frozen=True)
class Document:
    corpus: str
    id: str
    group: str
    split: str
    sentences: Sequence[str]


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


def exclusions(documents: Sequence[Document]) -> list[tuple[str, str] | None]:
    """For each document, None or (reason, detail). All corpora of a run are compared."""
    result: list[tuple[str, str] | None] = [None] * len(documents)
    seen: dict[tuple[str, str], Document] = {}
    holders: dict[str, list[int]] = defaultdict(list)  # sentence -> documents of earlier splits
    group_splits: dict[tuple[str, str], str] = {}
    for split in SPLITS:
        kept = []
        for index, document in enumerate(documents):
            if document.split != split:
                continue
            count, group = len(document.sentences), (document.corpus, document.group)
            content = (document.corpus, fingerprint(_folded(document)))
            if count == 0:
                result[index] = ("empty", "no text")
            elif count < MIN_SENTENCES:
                result[index] = ("too short", f"{count} of the {MIN_SENTENCES} sentences needed")
            elif content in seen:
                result[index] = ("duplicate", f"same text as {_name(seen[content])}")
            elif group_splits.get(group, split) != split:
                result[index] = ("overlap", f"its group has {group_splits[group]} documents")
            elif twin := _overlapping(document, holders, documents):
                result[index] = ("overlap", f"shares most sentences with {_name(twin)}")
            else:
                seen[content], group_splits[group] = document, split
                kept.append(index)
        for index in kept:
            for sentence in set(_folded(documents[index])):
                holders[sentence].append(index)
    return result


def _overlapping(
    document: Document, holders: dict[str, list[int]], documents: Sequence[Document]
) -> Document | None:
    """A document with which this one shares more than half of the shorter one's sentences."""
    own = set(_folded(document))
    found = (holders.get(sentence, []) for sentence in own)
    shared = Counter(
        index for indices in found if len(indices) <= _BOILERPLATE for index in indices
    )
    for index in sorted(shared):
        if 2 * shared[index] > min(len(own), len(documents[index].sentences)):
            return documents[index]
    return None


def _folded(document: Document) -> list[str]:
    return list(map(letters, document.sentences))


def _name(document: Document) -> str:
    return f"{document.id} ({document.corpus}, {document.split})"
