"""Tell a hyphen that only breaks a word at the end of a line from one that belongs to it."""

import re
from functools import cached_property

_FIRST = frozenset(
    "cross full half high long low non open quasi self short well first second third one two "
    "three four five six seven eight nine twenty thirty forty fifty sixty seventy eighty "
    "ninety large small".split()
)
_LAST = frozenset(
    "aged based bound built called century class dependent dimensional driven free known law "
    "level like looking made off old oriented related scale sized specific term time up wide "
    "year".split()
)


class Hyphens:
    """With no dictionary, the best evidence is how the text spells its other words."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _words(self) -> set[str]:
        unbroken = re.sub(r"\b\w+-\s*[\r\n]\s*\w+", " ", self._text.lower())
        return set(re.findall(r"\w+(?:-\w+)*", unbroken))

    def belongs(self, before: str, after: str) -> bool:
        """`before` and `after` are the two parts, with any other hyphens that they have."""
        if not (before[-1:].isalpha() and after[:1].islower()):
            return True
        before, after = before.lower(), after.lower()
        if before + after in self._words:
            return False
        return (
            f"{before}-{after}" in self._words
            or "-" in before + after
            or (before in _FIRST and len(after) > 4)
            or after in _LAST
            or (len(before) > 5 and before.endswith("ly") and after.endswith(("ed", "ing")))
            or all(len(part) > 3 and part in self._words for part in (before, after))
        )
