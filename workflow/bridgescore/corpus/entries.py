"""The files behind a path, as decompressed streams: one file, or those of a folder or archive."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pyarrow as pa

from bridgescore.errors import InputError
from bridgescore.files import COMPRESSED, visible_files

STDIN = Path("-")

# By their first bytes, since a pipe has no name and a browser may have unpacked a `.gz`.
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d(?:1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"\x28\xb5\x2f\xfd": lambda stream: pa.CompressedInputStream(stream, "zstd"),
}
_DAMAGE = (
    OSError,
    EOFError,
    RuntimeError,  # a zip file with a password
    lzma.LZMAError,
    zlib.error,
    tarfile.TarError,
    zipfile.BadZipFile,
)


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
        with _named_damage(self.label), self.source() as stream:
            start = stream.peek(10)
            for magic, decompress in _DECOMPRESSORS.items():
                if re.match(magic, start):
                    stream = io.BufferedReader(_Forward(decompress(stream)))
            yield stream


class _Forward(io.RawIOBase):
    """Hides a decompressor's `seek`, which starts again from the top at every call."""

    def __init__(self, stream: Any) -> None:
        self._read = stream.read if isinstance(stream, pa.NativeFile) else stream.read1

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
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
    found = False
    for entry in _walk(path, member):
        found = True
        yield entry
    if not found:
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
        yield from _members(whole, member) if whole.suffix in (".tar", ".zip") else [whole]


def _plain(name: str) -> str:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".tgz":
        return name[: -len(suffix)] + ".tar"
    return name[: -len(suffix)] if suffix in COMPRESSED else name


def _members(archive: Entry, member: str) -> Iterator[Entry]:
    """Members are never written out under their names, so those can do no harm."""
    with ExitStack() as stack:
        stream = stack.enter_context(seekable(stack.enter_context(archive.open())))
        sources: dict[str, Callable[[], Any]]
        if archive.suffix == ".zip":
            zipped = stack.enter_context(zipfile.ZipFile(stream))
            sources = {n: partial(zipped.open, n) for n in zipped.namelist() if not n.endswith("/")}
        else:
            tar = stack.enter_context(tarfile.open(fileobj=stream))
            sources = {item.name: partial(tar.extractfile, item) for item in tar if item.isfile()}
        for stored in sorted(sources):
            name = PurePosixPath(stored)
            if fnmatchcase(str(name), member) and not any(p.startswith(".") for p in name.parts):
                label = f"{archive.label}, member {name}"
                yield Entry(_plain(str(name)), f"{archive.path}/{name}", label, sources[stored])


@contextmanager
def _named_damage(label: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(f"{label}: cannot be opened or is cut short ({error})") from error
