"""Sentences that say again, in nearly the same words, what an earlier one said."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import pairwise

from bridgescore.corpus.segmentation import words

_NEAR = 32  # sentences
_FEWEST_NEAR, _FEWEST_FAR = 5, 8  # words; a short phrase recurs in any long text
_OWN, _EARLIER = 0.85, 0.7  # the shares of the two sentences' words that they have in common
_HOLDERS = 8  # of a pair of words, the latest sentences that are remembered
_OPENER = re.compile(r"\W*(?:\w+ ){0,2}\w+, ")


def repeats(sentences: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The index of each, with that of the sentence that it repeats."""
    holders: dict[tuple[str, str], deque[int]] = defaultdict(lambda: deque(maxlen=_HOLDERS))
    for index, sentence in enumerate(sentences):
        pairs = dict.fromkeys(pairwise(words(sentence)))
        shared = Counter(earlier for pair in pairs for earlier in holders[pair])
        for earlier, count in shared.most_common(3):
            fewest = _FEWEST_NEAR if index - earlier <= _NEAR else _FEWEST_FAR
            if count >= len(pairs) / 2 and _restates(sentence, sentences[earlier], fewest):
                yield index, earlier
                break
        else:
            for pair in pairs:
                holders[pair].append(index)


def _restates(sentence: str, earlier: str, fewest: int) -> bool:
    """Parallel sentences differ in a name or a number, which a mere repeat does not."""
    opener, old = _OPENER.match(sentence), Counter(words(earlier))
    rest = sentence[opener.end() :] if opener else sentence
    whole, own = Counter(words(sentence)), Counter(words(rest))
    names = set(words(" ".join(re.findall(r"(?<=\s)[A-Z]\w+|\w*\d\w*", sentence))))
    return (
        (whole & old).total() >= max(fewest, _EARLIER * old.total())
        and (own & old).total() >= _OWN * own.total()
        and names <= old.keys()
    )
