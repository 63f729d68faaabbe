"""What a subcommand's flags name: its texts and its model."""

import select
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from bridgescore.cli.console import log
from bridgescore.corpus import readers
from bridgescore.corpus.entries import STDIN, require
from bridgescore.corpus.source import ReadOptions, Text
from bridgescore.errors import InputError
from bridgescore.scorer import Scorer
from bridgescore.scoring.documents import MAX_CHARACTERS, PAUSE


class Inputs:
    """The texts of several paths. A file at fault is reported, and the others are still read."""

    def __init__(self, paths: Sequence[Path], arguments: Namespace, **options: Any) -> None:
        for path in paths:
            require(path)
        if list(paths).count(STDIN) > 1:
            raise InputError("standard input (-) can be read only once")
        self._paths, self._markdown = paths, arguments.markdown
        self._options = ReadOptions(
            arguments.input_format,
            encoding=arguments.encoding,
            text_field=arguments.text_field,
            id_field=arguments.id_field,
            max_characters=MAX_CHARACTERS,
            **options,
        )
        self.failed = False

    def whole(self, path: Path) -> Iterator[Text]:
        """One of the paths, for a result that rests on all of it: a file at fault ends it."""
        return map(self._formed, readers.read(path, self._options))

    def __iter__(self) -> Iterator[Text]:
        any_text, empty = False, []
        for path in self._paths:
            before, count = self.failed, 0
            for text in self._texts(path):
                any_text, count = True, count + 1
                yield self._formed(text)
                if path == STDIN and _is_idle():
                    yield PAUSE
            if not count and before == self.failed:
                empty.append("standard input" if path == STDIN else path)
        if not any_text and not self.failed:
            raise readers.no_texts(", ".join(map(str, empty)))
        for name in empty:
            log.warning("%s: no texts found", name)

    def _texts(self, path: Path) -> Iterator[Text]:
        try:
            for texts in readers.files(path, self._options):
                try:
                    yield from texts
                except InputError as error:
                    self._fail(error)
        except InputError as error:
            self._fail(error)

    def _fail(self, error: InputError) -> None:
        log.error("%s", error)
        self.failed = True

    def _formed(self, text: Text) -> Text:
        return text.as_markdown() if self._markdown else text


def _is_idle() -> bool:
    """Whether the program that writes to standard input has nothing more for now."""
    try:
        return not select.select([sys.stdin], [], [], 0)[0]
    except (OSError, ValueError):  # Windows can ask this only of a socket
        return False


def scorer(arguments: Namespace) -> Scorer:
    return Scorer.load(
        arguments.model,
        backbone=arguments.backbone,
        device=arguments.device,
        precision=arguments.precision,
    )
