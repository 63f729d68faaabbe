"""What each job read and wrote, with hashes, and its software and cost, in a file beside its log.

An artifact cannot hold its own hash, and a table or figure holds no record at all.
"""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from bridgescore.store import records
from bridgescore.store.files import noting_writes, sha256
from bridgescore.store.software import Software

_NOT_INPUTS = ("out", "cache")


@contextmanager
def receipt(stage: str, log: Path, arguments: Mapping[str, object], start: float) -> Iterator[None]:
    """Every path among a stage's arguments is an input, unless the stage writes it.

    `start` is the job's, by `time.monotonic`.
    """
    software = {"software": asdict(Software.running())}
    with noting_writes() as written:
        yield
    paths = [
        path
        for name, value in arguments.items()
        for path in (value if isinstance(value, list) else [value])
        if isinstance(path, Path) and name not in _NOT_INPUTS and path not in written
    ]
    outputs = [path for path in written if arguments.get("cache") not in path.parents]
    record = records.provenance("receipt", dict.fromkeys(paths), stage=stage, log=str(log))
    hashes = {str(path): sha256(path) for path in outputs}
    cost = {"seconds": round(time.monotonic() - start, 2), "peak_memory_mb": _peak_memory()}
    records.write_json(log.with_suffix(".json"), record | {"outputs": hashes} | cost | software)


def _peak_memory() -> int | None:
    """Only Linux says. `getrusage` would count the parent's memory too."""
    try:
        peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text("utf-8"))
    except OSError:
        return None
    return int(peak[1]) // 1024 if peak else None
