"""Clear what a kill or a failing disk left in a run's way, before Snakemake plans its jobs."""

import json
import os
import shutil
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from bridgescore.store.files import SCRATCH, whole_shards

_STATE = Path(".snakemake")
_ABANDONED = 24 * 3600  # seconds after which no job can still be writing a scratch file


def release_locks(run: Path) -> None:
    """Remove Snakemake's locks on this run, if the process that took them is known to be gone.

    Each process holds a lock of the system's, which ends with it. Not every file system shows
    that to other machines, so the last run must have been on this one.
    """
    if sys.platform == "win32":
        return
    import fcntl

    with suppress(OSError):
        (_STATE / "running").mkdir(parents=True, exist_ok=True)
        held = os.open(_STATE / "running" / run.name, os.O_RDWR | os.O_CREAT)  # until we exit
        host = socket.gethostname().encode()
        with suppress(BlockingIOError):
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
            locks = _locks(run)
            if not locks or os.read(held, 1024) == host:
                for lock in locks:
                    lock.unlink()
                os.ftruncate(held, 0)
                os.pwrite(held, host, 0)
        fcntl.flock(held, fcntl.LOCK_SH)


def _locks(run: Path) -> list[Path]:
    files = list(_STATE.glob("locks/*.lock"))
    start = f"\n{run.as_posix()}/".encode()
    ours = {file.name.split(".")[0] for file in files if start in b"\n" + file.read_bytes()}
    return [file for file in files if file.name.split(".")[0] in ours]


def damaged_outputs(run: Path) -> list[Path]:
    """Artifacts that are cut short. A job's folder goes as one, also if it lacks a shard."""
    return sorted(set(_damaged(run)))


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def sweep(*folders: Path) -> None:
    """Remove the scratch files that killed jobs left long ago."""
    for path in (path for folder in folders for path in folder.rglob(f".*{SCRATCH}")):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _ABANDONED:
                path.unlink()


def _damaged(run: Path) -> Iterator[Path]:
    for path in run.rglob("*"):
        with suppress(OSError):  # another run may be at work, and an unreadable file may be whole
            if (
                path.name == ".snakemake_timestamp"
                and path.parent.parent.parent.name == "embeddings"
            ):
                if not whole_shards(path.parent):
                    yield path.parent
            elif path.suffix in (".parquet", ".safetensors") and _is_cut(path):
                yield path.parent if (path.parent / ".snakemake_timestamp").exists() else path


def _is_cut(path: Path) -> bool:
    size = path.stat().st_size
    with path.open("rb") as file:
        if path.suffix == ".parquet":
            file.seek(max(size - 4, 0))
            return size < 12 or file.read() != b"PAR1"
        header = int.from_bytes(file.read(8), "little")
        try:
            tensors = json.loads(file.read(min(header, size)))
            ends = [
                tensor["data_offsets"][1] for tensor in tensors.values() if "data_offsets" in tensor
            ]
        except ValueError:
            return True
        return bool(size < 8 + header + max(ends, default=0))
