"""The files behind a path, as decompressed streams: one file, or those of a folder or archive."""

import io
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from xopen import xopen

from bridgescore.errors import InputError
from bridgescore.registry.formats import ARCHIVES, COMPRESSED
from bridgescore.store.files import visible_files

STDIN = Path("-")

_SKIPPABLE_FRAME = re.compile(rb"[\x50-\x5f]\x2a\x4d\x18")  # of zstd, as pzstd writes first


@dataclass(frozen=True)
class Entry:
    name: str  # relative to the folder or archive, without a compression suffix
    path: str  # the same from where the user stands
    label: str  # how a message names the file
    source: Callable[[], AbstractContextManager[Any]]
    alone: bool = False  # the user named it, so it is never passed over

    @property
    def suffix(self) -> str:
        return PurePosixPath(_plain(self.name)).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        with ExitStack() as stack:
            with _named_errors(self.label):
                source = stack.enter_context(self.source())
                # With no name, xopen goes by the first bytes: a `.gz` may have been unpacked.
                stream: Any = io.BufferedReader(_Stream(source, self.label, source.seekable()))
                skips = _SKIPPABLE_FRAME.match(stream.peek(4))
                unpacked: Any = xopen(stream, "rb", threads=0, format="zst" if skips else None)
            yield stream if unpacked is stream else io.BufferedReader(_Stream(unpacked, self.label))


class _Stream(io.RawIOBase):
    """Gives what has arrived, names the file in any error, and leaves its source open.

    A decompressor is not `seekable`, since each `seek` would start it again from the top.
    """

    def __init__(self, source: Any, label: str, seekable: bool = False) -> None:
        self._source, self._label, self._seekable = source, label, seekable

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._seekable

    def seek(self, offset: int, whence: int = 0) -> int:
        return int(self._source.seek(offset, whence))

    def readinto(self, buffer: Any) -> int:
        with _named_errors(self._label):
            data = self._source.read1(len(buffer))
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def seekable(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """The stream itself, or a copy on disk of one that only runs forward."""
    if stream.seekable():
        yield stream
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy


def require(path: Path) -> None:
    if path != STDIN and not path.exists():
        raise InputError(f"{path}: no such file or folder")


def entries(path: Path, member: str = "*") -> Iterator[Entry]:
    """Files in name order. `member` is a glob on names within a folder or archive."""
    require(path)
    any_entry = False
    for entry in _walk(path, member):
        any_entry = True
        yield entry
    if not any_entry:
        cause = "holds no files" if member == "*" else f"holds no file that matches '{member}'"
        raise InputError(f"{path}: {cause}")


def single_file(path: Path) -> Entry:
    return Entry(_plain(path.name), str(path), str(path), partial(path.open, "rb"), alone=True)


def _walk(path: Path, member: str) -> Iterator[Entry]:
    if path == STDIN:
        yield Entry("stdin", "stdin", "standard input", lambda: nullcontext(sys.stdin.buffer), True)
    elif path.is_dir():
        for file in visible_files(path):
            name = file.relative_to(path).as_posix()
            if fnmatchcase(name, member):
                yield Entry(_plain(name), str(file), str(file), partial(file.open, "rb"))
    else:
        whole = single_file(path)
        yield from _members(whole, member) if whole.suffix in ARCHIVES else [whole]


def _plain(name: str) -> str:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".tgz":
        return name[: -len(suffix)] + ".tar"
    return name[: -len(suffix)] if suffix in COMPRESSED else name


def _members(archive: Entry, member: str) -> Iterator[Entry]:
    """Members are never written out under their names, so those can do no harm."""
    import fsspec

    with archive.open() as stream, seekable(stream) as file:
        with _named_errors(archive.label):
            unnamed = io.BufferedReader(_Stream(file, archive.label, seekable=True))
            members = fsspec.filesystem(archive.suffix[1:], fo=unnamed, skip_instance_cache=True)
            details = members.find("", detail=True)
        for stored in sorted(name for name in details if not details[name].get("linkname")):
            name = PurePosixPath(stored)
            if fnmatchcase(str(name), member) and not any(p.startswith(".") for p in name.parts):
                label, source = f"{archive.label}, member {name}", partial(members.open, stored)
                yield Entry(_plain(str(name)), f"{archive.path}/{name}", label, source)


@contextmanager
def _named_errors(label: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # each decompressor and archive has errors of its own
        raise InputError(f"{label}: cannot be opened or is cut short ({error})") from error
