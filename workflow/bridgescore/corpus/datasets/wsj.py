"""The Penn Treebank's Wall Street Journal articles: raw files, or the `.mrg` files of trees."""

import io
import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from bridgescore.corpus.datasets.detokenise import detokenise
from bridgescore.corpus.decoding import whole_lines
from bridgescore.corpus.entries import Entry
from bridgescore.corpus.source import ReadOptions, Text
from bridgescore.errors import InputError

_NAME = re.compile(r"(?i)(wsj_([01]\d|2[0-4])\d\d)(\.mrg|\.txt)?")  # the section, then the article
_LAST_TRAINING_SECTION = 13
_LEAF = re.compile(r"\(([^\s()]+) ([^\s()]+)\)")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]"}

log = logging.getLogger(__name__)


def read(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> Iterator[Text]:
    name = _NAME.fullmatch(PurePosixPath(entry.name).name)
    if not name:
        cause = "its name is not one such as wsj_0001 or wsj_0001.mrg, which gives the section"
        if entry.alone:
            raise InputError(f"{entry.label}: {cause}")
        log.info("%s: passed over: %s", entry.label, cause)
        return
    lines = whole_lines(stream, entry.label, options)
    sentences = _tree_sentences(lines) if entry.suffix == ".mrg" else _raw_sentences(lines)
    split = "train" if int(name[2]) <= _LAST_TRAINING_SECTION else "test"
    text = "\n".join(filter(None, map(detokenise, sentences)))
    article = name[1].lower()
    yield Text(article, entry.label, text, article, form="sentences", split=split)


def _raw_sentences(lines: Iterable[tuple[str, str]]) -> Iterator[str]:
    return (line for _, line in lines if line.strip() != ".START")


def _tree_sentences(lines: Iterable[tuple[str, str]]) -> Iterator[str]:
    depth, opened = 0, ""
    words: list[str] = []
    for place, line in lines:
        if not depth and (not line.strip() or line.startswith("*x*")):  # the copyright notice
            continue
        if not depth and not line.lstrip().startswith("("):
            raise InputError(f"{place}: expected a tree in brackets, not {line[:40]!r}")
        opened = opened if depth else place
        depth += line.count("(") - line.count(")")
        if depth < 0:
            raise InputError(f"{place}: this closes a bracket that was not opened")
        leaves = _LEAF.findall(" ".join(line.split()))
        words += [_BRACKETS.get(w, w).replace("\\", "") for tag, w in leaves if tag != "-NONE-"]
        if not depth:
            yield " ".join(words)
            words = []
    if depth:
        raise InputError(f"{opened}: cut short: this tree is not closed")
