"""Cut texts into passages, assign documents to splits, and find those that must be left out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from bridgescore.arrays import MIN_SENTENCES
from bridgescore.corpus.segmentation import letters
from bridgescore.store.files import fingerprint
from bridgescore.store.seeding import generator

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


def name_of(corpus: str, document: str, split: str) -> str:
    return f"{document} ({corpus}, {split})"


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
    documents: Iterable[Document], shortest: int = MIN_SENTENCES
) -> list[tuple[str, str] | None]:
    """For each document of one corpus, None or (reason, detail). A question may be anything."""
    result: list[tuple[str, str] | None] = []
    candidates: dict[str, list[tuple[int, bytes, str, str]]] = {split: [] for split in SPLITS}
    for index, document in enumerate(documents):
        result.append(None if document.role == "question" else _unfit(document, shortest))
        if document.role != "question" and not result[-1]:
            content = bytes.fromhex(fingerprint([*map(letters, document.sentences)]))
            name = name_of(document.corpus, document.id, document.split)
            candidates[document.split].append((index, content, document.group, name))
    seen: dict[bytes, str] = {}
    group_splits: dict[str, str] = {}
    for split, members in candidates.items():
        for index, content, group, name in members:
            if content in seen:
                result[index] = ("duplicate", f"same text as {seen[content]}")
            elif group_splits.setdefault(group, split) != split:
                result[index] = ("overlap", f"its group has {group_splits[group]} documents")
            else:
                seen[content] = name
    return result


def _unfit(document: Document, shortest: int) -> tuple[str, str] | None:
    count = len(document.sentences)
    if count == 0:
        return "empty", "no text"
    if document.flaw:
        return "flawed", document.flaw
    if count < shortest:
        return "too short", f"{count} of the {shortest} sentences needed"
    return None


def passages(
    text_id: str, sentences: int, *, shortest: int, longest: int, per_text: int | None = None
) -> list[range]:
    """Consecutive runs of sentences. A text's last run may be shorter than `shortest`."""
    lengths = generator("passages", text_id).integers(shortest, longest + 1, sentences)
    ends = np.cumsum(lengths).tolist()
    runs = [
        range(start, min(end, sentences))
        for start, end in zip([0, *ends], ends, strict=False)
        if start < sentences
    ]
    return runs[:per_text] or [range(0)]


def by_source(sources: Sequence[str], names: Sequence[str]) -> tuple[list[int], list[int]]:
    """The documents of half of the sources, and those of the rest. Sources take turns in each."""
    members: dict[str, list[int]] = defaultdict(list)
    for index in sorted(range(len(names)), key=lambda index: fingerprint(names[index])):
        members[sources[index]].append(index)
    drawn = [members[source] for source in sorted(members, key=fingerprint)]
    first, second = (
        [index for turn in zip_longest(*drawn[half::2]) for index in turn if index is not None]
        for half in (0, 1)
    )
    return first, second
