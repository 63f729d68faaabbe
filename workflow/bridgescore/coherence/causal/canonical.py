"""One spelling for a sentence, whether it came typeset, tokenised, or in any letter case."""

import functools
import re
from collections.abc import Callable, Sequence

_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r" @([-,.])@ ", r"\1"),  # WikiText's mark within a number or a compound
        (r"-l[rc]b-", "("),
        (r"-r[rc]b-", ")"),
        (r"``|''|-[lr]sb-", " "),
        (r"\\", ""),
        (r"[`´]", "'"),
        (r"(?<=[\w\]]) ?' ?(?=(?:s|t|d|m|re|ve|ll)\b)", "'"),
        (r" (?=n't\b)", ""),
        # Once blanks surround them, nothing tells an opening quotation mark from a closing one.
        (r"""["«»‹›*]|(?<![\w\]])['_]+|['_]+(?!\w)""", " "),
        (r"\[ ?([^\W\d_]+) ?\]", r" [\1] "),  # a placeholder for a name
        (r"\[ ?\d{1,3} ?\]|(\[[^\W\d_]+\])|[][]", r" \1"),  # a citation, or a bracket
        (r"(?<=\]) +(?=')", ""),
        (r"\s+", " "),
        (r"\b(can) (not)\b|\b(gon|wan) (na)\b|\b(got) (ta)\b", r"\1\2\3\4\5\6"),
        (r"(?<=\d) ([.,:]) (?=\d)", r"\1"),
        (r" (?=[,.;:!?%)}]+(?!\w))", ""),
        (r"(?<=[({$£€#]) ", ""),
        (r"\b(\w\.) (?=\w\.)", r"\1"),
        (r" ?(?:-(?: ?-)+|[—―]) ?| – ", "—"),
        (r" ?[-–‐‑] ?", "-"),
        (r" ?/ ?", "/"),
    )
]
_WORD = re.compile(r"(?<![\w'])[^\W\d_]+")
_PLACEHOLDER = re.compile(r"\[(\w+)\]")
_FIRST = re.compile(r"[^\W_]")
_REMEMBERED = 200_000  # words


@functools.lru_cache(maxsize=4096)  # a batch's sentences are each asked for twice
def caseless(sentence: str) -> str:
    """In lower case, with the usual blanks around punctuation, and without quotation marks."""
    text = sentence.lower()
    for pattern, replacement in _RULES:
        text = pattern.sub(replacement, text)
    return text.strip() or "."


class Truecaser:
    """Gives each word the case that a tokenizer's vocabulary takes for its most usual."""

    def __init__(self, tokenize: Callable[[Sequence[str]], list[list[int]]]) -> None:
        self._tokenize = tokenize
        self._usual: dict[str, str] = {}

    def __call__(self, sentence: str) -> str:
        """Of a `caseless` sentence."""
        if len(self._usual) > _REMEMBERED:
            self._usual.clear()
        for word in set(_WORD.findall(sentence)) - self._usual.keys():
            forms = [word, word.capitalize(), word.upper()]
            # A vocabulary lists frequent tokens first, and spells a frequent form in few of them.
            costs = [(len(ids), sum(ids) * (len(ids) == 1)) for ids in self._tokenize(forms)]
            self._usual[word] = forms[costs.index(min(costs))]
        cased = _WORD.sub(lambda match: self._usual[match[0]], sentence)
        cased = _PLACEHOLDER.sub(lambda match: match[1].capitalize(), cased)
        return _FIRST.sub(lambda match: match[0].upper(), cased, count=1)
