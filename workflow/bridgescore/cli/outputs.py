"""Where a subcommand's results go, and in which format."""

import json
import math
import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TextIO

from bridgescore.corpus.entries import STDIN
from bridgescore.errors import InputError
from bridgescore.registry.formats import COMPRESSED, SUFFIXES

_SYNONYMS = {"ndjson": "jsonl", "htm": "html"}


class Output:
    def __init__(self, arguments: Namespace, inputs: Sequence[Path]) -> None:
        self._path: Path | None = None if arguments.output == STDIN else arguments.output
        suffix = self._path.suffix.lower() if self._path else ""
        named = _SYNONYMS.get(suffix[1:], suffix[1:])
        default = named if named in arguments.formats else arguments.formats[0]
        self.format: str = arguments.format or default
        if self._path is None:
            return
        misleading = (suffix in SUFFIXES and SUFFIXES[suffix] != "text") or suffix in COMPRESSED
        if not arguments.format and named not in arguments.formats and misleading:
            raise InputError(
                f"{self._path}: cannot write {suffix}; the formats are "
                f"{', '.join(arguments.formats)}. Name one with --format."
            )
        if self._path.is_dir() or not self._path.parent.is_dir():
            raise InputError(f"{self._path}: --output must be a file in a folder that exists")
        for source in inputs:
            is_source = source != STDIN and self._path.exists() and self._path.samefile(source)
            within = source.resolve() in self._path.resolve().parents and suffix in SUFFIXES
            if is_source or within:
                raise InputError(f"{self._path}: is part of the input; choose another --output")

    def write(self, chunks: Iterable[str]) -> None:
        """Each chunk at once. A file is not touched until there is something to put in it."""
        with ExitStack() as stack:
            stream: TextIO | None = None if self._path else sys.stdout
            for chunk in chunks:
                stream = stream or stack.enter_context(self._open())
                stream.write(chunk)
                stream.flush()

    def _open(self) -> TextIO:
        assert self._path
        return self._path.open("w", encoding="utf-8", errors="backslashreplace", newline="")


def require_room(folder: Path, files: Sequence[str], *, force: bool) -> None:
    """For a model of these files: before the long pass, and not after it."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"{nearest}: not a folder that can be written to")
    if not force and any((folder / name).exists() for name in files):
        raise InputError(f"{folder}: holds a model already; add --force to replace it")


def json_line(row: Mapping[str, object]) -> str:
    """In ASCII, so that no character within it can be taken for the end of the line."""
    return json.dumps(_plain(row)) + "\n"


def _plain(value: object) -> object:
    """A parquet cell may be a date, bytes or NaN, and JSON has none of these."""
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if isinstance(value, str | int | None) else str(value)


def rounded(value: float | None) -> float | None:
    """To six figures: the rest depend on the batch and the processor."""
    return None if value is None else float(f"{value:.6g}")
