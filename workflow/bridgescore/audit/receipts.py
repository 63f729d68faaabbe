"""What each job read and wrote, with hashes, in a JSON file beside its log.

An artifact cannot hold its own hash, and a table or figure holds no record at all.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from bridgescore import artifacts
from bridgescore.files import noting_writes, sha256

_NOT_INPUTS = ("out", "cache")


@contextmanager
def receipt(stage: str, log: Path, arguments: Mapping[str, object]) -> Iterator[None]:
    """Every path among a stage's arguments is an input, unless the stage writes it."""
    with noting_writes() as written:
        yield
    paths = [
        path
        for name, value in arguments.items()
        for path in (value if isinstance(value, list) else [value])
        if isinstance(path, Path) and name not in _NOT_INPUTS and path not in written
    ]
    outputs = [path for path in written if arguments.get("cache") not in path.parents]
    record = artifacts.provenance("receipt", dict.fromkeys(paths), stage=stage, log=str(log))
    hashes = {str(path): sha256(path) for path in outputs}
    artifacts.write_json(log.with_suffix(".json"), record | {"outputs": hashes})
