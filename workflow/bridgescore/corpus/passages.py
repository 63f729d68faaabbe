"""Cut long texts into passages, and share documents out by their source."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from bridgescore.store.files import fingerprint
from bridgescore.store.seeding import generator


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
