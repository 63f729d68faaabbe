"""What the student is trained on at each step."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from bridgescore.arrays import Array
from bridgescore.backbone.tokens import Tokens
from bridgescore.coherence.causal.canonical import caseless
from bridgescore.coherence.interface import Documents
from bridgescore.evaluation.rewrites import copies
from bridgescore.store.seeding import generator

_PASSAGES, _GARBLED_PASSAGES = 6, 2
_LABELLED = 12  # sentences from each kind of labelled text
_SENTENCES = 12  # of a passage, at most


class Labelled(NamedTuple):
    sentence: str
    fluency: float  # these two are the teacher's
    log_probability: float


class Batch(NamedTuple):
    """`tokens` holds the passages, then garbled sentences, then labelled ones."""

    tokens: list[list[int]]
    passages: list[range]
    faults: list[list[bool]]  # of each token of the first two parts
    targets: Array  # (labelled, 2)


def batches(
    domains: Sequence[Documents],
    labelled: Mapping[str, Sequence[Labelled]],
    tokenize: Callable[[Sequence[str]], list[Tokens]],
) -> Iterator[Batch]:
    """A large domain is drawn more often than a small one, but far from in proportion."""
    random = generator("student")
    shares = np.array([len(passages) for passages in domains]) ** 0.7
    while True:
        drawn = random.choice(len(domains), _PASSAGES, p=shares / shares.sum())
        passages = [domains[d][int(random.integers(len(domains[d])))][:_SENTENCES] for d in drawn]
        texts, origins = list(chain(*passages)), list[int]()
        spans = [range(*pair) for pair in pairwise(accumulate(map(len, passages), initial=0))]
        for passage, span in zip(passages[:_GARBLED_PASSAGES], spans, strict=False):
            # A copy follows from its text, so another order gives other faults.
            rows = random.permutation(len(passage)).tolist()
            copy = copies([passage[row] for row in rows], passages, ["garbled"], testing=False)[1]
            for row, sentence in zip(rows, copy.sentences, strict=True):
                if sentence != passage[row]:
                    texts.append(sentence)
                    origins.append(span[row])
        taught = [
            items[at]
            for items in labelled.values()
            for at in random.integers(len(items), size=_LABELLED)
        ]
        texts += [item.sentence for item in taught]
        tokens = [item.ids for item in tokenize(list(map(caseless, texts)))]
        sources = [*range(spans[-1].stop), *origins]
        faults = [_faults(ids, tokens[at]) for ids, at in zip(tokens, sources, strict=False)]
        yield Batch(tokens, spans, faults, np.array([item[1:] for item in taught], np.float32))


def _faults(ids: Sequence[int], original: Sequence[int]) -> list[bool]:
    """Whether each token follows one that it does not follow in the original."""
    pairs = set(pairwise(original))
    return [False, *(pair not in pairs for pair in pairwise(ids))]
