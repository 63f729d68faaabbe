"""Where a subcommand's results go, and in which format."""

import json
import math
import os
import re
import shutil
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from bridgescore.cli.console import log, printable_lines
from bridgescore.corpus.entries import STDIN
from bridgescore.errors import InputError
from bridgescore.registry.formats import ARCHIVES, BINARY, COMPRESSED, SUFFIXES

_SYNONYMS = {"ndjson": "jsonl", "htm": "html", "tex": "latex"}
_BINARY = {
    *(suffix for suffix, name in SUFFIXES.items() if name in BINARY),
    *COMPRESSED,
    *ARCHIVES,
    *".xlsx .xlsm .xls .ods .numbers .doc .odt .rtf .feather .pkl .png".split(),
}
_TEXT: dict[str, Any] = {"encoding": "utf-8", "errors": "backslashreplace", "newline": ""}
# How the output of each subcommand starts.
_EARLIER_OUTPUT = re.compile(
    r'\A(?:"?id"?[, ]+"?(?:sentences"?[, ]+"?spm|score"?[, ]+"?p_value)'
    r'|\{.*"(?:spm|p_value|places|shuffles|status": "\w+", "detail)": |A: .* without a pair\)'
    r"|.*: (?:coherence [01]\.\d{3}|no score: |\w+ sentences to score|corpus .*, split )"
    r"|.*:\d+:\d+: (?:off-topic|out-of-order|repeat|garbled): |% A ranking by bridgescore"
    r'|system[, ]+coherence[, ]|\{"system": .*"beats": '
    r"|\d+ files: |(?:missing|changed|stale|unrecorded)  "
    r"|<!doctype html>(?s:.{0,400})<title>Coherence of )"
)
_PROSE = re.compile(r"[^\W\d]{2} [^\W\d]+ [^\W\d]+[.!?]")


class Output:
    def __init__(self, arguments: Namespace, inputs: Sequence[Path]) -> None:
        self._path: Path | None = None if arguments.output == STDIN else arguments.output
        suffix = self._path.suffix.lower() if self._path else ""
        named = _SYNONYMS.get(suffix[1:], suffix[1:])
        default = named if named in arguments.formats else arguments.formats[0]
        self.format: str = arguments.format or default
        if self._path is None:
            return
        if suffix in _BINARY or (
            not arguments.format
            and named not in arguments.formats
            and SUFFIXES.get(suffix, "text") != "text"
        ):
            raise InputError(
                f"{self._path}: cannot write {suffix}; "
                f"the formats are {', '.join(arguments.formats)}. "
                + ("Choose another name." if suffix in _BINARY else "Name one with --format.")
            )
        if self._path.is_dir() or not self._path.parent.is_dir():
            raise InputError(f"{self._path}: --output must be a file in a folder that exists")
        if any(_is_within(self._path, source) for source in inputs):
            raise InputError(f"{self._path}: is part of the input; choose another --output")
        if self._path.is_file() and _holds_writing(self._path):
            raise InputError(
                f"{self._path}: holds text that is not an earlier output, and would be lost; "
                "remove it, or choose another --output"
            )

    def write(self, chunks: Iterable[str]) -> None:
        """Each chunk at once. A file is not touched until there is something to put in it."""
        with ExitStack() as stack:
            stream: TextIO | None = None if self._path else sys.stdout
            for chunk in chunks:
                stream = stream or stack.enter_context(self._open())
                stream.write(printable_lines(chunk) if stream.isatty() else chunk)
                stream.flush()

    @contextmanager
    def _open(self) -> Iterator[TextIO]:
        """The rows gather under another name, so a file of this name is always whole."""
        assert self._path
        is_device = self._path.exists() and not self._path.is_file()
        if (
            is_device
            or self._path.is_relative_to("/dev")
            or not os.access(self._path.resolve().parent, os.W_OK)
        ):
            with self._path.open("w", **_TEXT) as stream:
                yield stream
            return
        final = self._path.resolve()
        partial = final.with_name(f"{final.name}.partial")
        if final.exists():
            final.open("a").close()  # a file that may not be written is not replaced either
        with partial.open("w", **_TEXT) as stream:
            try:
                yield stream
            except BaseException:
                log.warning("%s is as it was; the partial results are in %s", self._path, partial)
                raise
        if final.exists():
            shutil.copymode(final, partial)
        partial.replace(final)


def _is_within(output: Path, source: Path) -> bool:
    if source == STDIN:
        with suppress(OSError, ValueError):  # standard input may have no file behind it
            return output.is_file() and os.path.samestat(
                output.stat(), os.fstat(sys.stdin.fileno())
            )
        return False
    if output.exists() and output.samefile(source):
        return True
    return source.resolve() in output.resolve().parents and output.suffix.lower() in SUFFIXES


def _holds_writing(path: Path) -> bool:
    """Whether it is a document or a corpus. Any other table is taken for an old result."""
    with path.open("rb") as file:
        start = file.read(1 << 16).decode(errors="ignore")
    if not start.strip() or _EARLIER_OUTPUT.search(start):
        return False
    return SUFFIXES.get(path.suffix.lower()) not in ("csv", "json") or bool(_PROSE.search(start))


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
