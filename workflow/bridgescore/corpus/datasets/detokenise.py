"""Undo a tokeniser's blanks, so that a backbone reads a corpus as it was written."""

import re

_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r" @([-,.])@ ", r"\1"),  # WikiText's mark within a number or a compound
        (r'(?<!\S)" ([^"]*) "(?!\S)', r'"\1"'),
        (r"`` ?| ?''", '"'),
        (r" (?=[,.;:!?%)\]]+(?!\w))", ""),
        (r"(?<=[(\[$£]) ", ""),
        (r"(?i) (?=(?:n't|'(?:s|t|d|m|re|ve|ll))\b)", ""),
        (r"(?<=s) '(?!\S)", "'"),
    )
]


def detokenise(text: str) -> str:
    """On one line. Text that was never tokenised keeps all but its stray blanks."""
    text = " ".join(text.split())
    for pattern, replacement in _RULES:
        text = pattern.sub(replacement, text)
    return text
