"""Atomic writes and content hashes."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

SCRATCH = ".part"

_written: ContextVar[list[Path]] = ContextVar("written")


@contextmanager
def noting_writes() -> Iterator[list[Path]]:
    """Yield a list that gains each file which `atomic` writes within the block."""
    token = _written.set([])
    try:
        yield _written.get()
    finally:
        _written.reset(token)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the name `path` only if the block succeeds."""
    # The leading dot hides a killed job's scratch file from parquet readers.
    scratch = path.with_name(f".{uuid.uuid4().hex}{SCRATCH}")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())  # or a crash could leave the name without the content
        scratch.replace(path)
        _written.get([]).append(path)
    except OSError as error:
        if error.errno and error.filename in (None, str(scratch)):
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
        raise
    finally:
        scratch.unlink(missing_ok=True)


def shard_name(number: int, count: int) -> str:
    return f"{number:06d}-of-{count:06d}.parquet"


def whole_shards(folder: Path) -> list[Path]:
    """A folder's shards in order, or none if any is missing."""
    paths = sorted(folder.glob("*.parquet"))
    names = [shard_name(number, len(paths)) for number in range(1, len(paths) + 1)]
    return paths if [path.name for path in paths] == names else []


def write_text(path: Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def visible_files(folder: Path) -> list[Path]:
    """Every file below a folder, in name order, but for hidden files and folders."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def sha256(path: Path) -> str:
    """Hash of a file's bytes, or of the names and hashes of a folder's files."""
    if path.is_dir():
        return fingerprint({f.relative_to(path).as_posix(): sha256(f) for f in visible_files(path)})
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def fingerprint(value: object) -> str:
    """Hash of a JSON value, the same in every process."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
