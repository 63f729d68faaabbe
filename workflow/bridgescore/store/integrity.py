"""Hold each file of a run against what was recorded when it was made."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from bridgescore.errors import InputError
from bridgescore.store import artifacts, records
from bridgescore.store.files import sha256, visible_files
from bridgescore.store.software import Software

STATUSES = ("ok", "stale", "changed", "missing", "unrecorded")


@dataclass(frozen=True)
class Finding:
    path: Path
    status: str
    detail: str = ""


@dataclass
class _Recorded:
    digest: str | None = None  # the file's hash when it was written
    inputs: dict[Path, str] = field(default_factory=dict)
    damage: str | None = None
    software: Software | None = None  # the first release did not record it


class Run:
    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise InputError(f"{folder}: no such folder")
        if not any((folder / name).is_dir() for name in ("logs", "texts")):
            runs = ", ".join(str(logs.parent) for logs in sorted(folder.glob("*/texts")))
            hint = f"name one of {runs}" if runs else "name one such as results/demo"
            raise InputError(f"{folder}: this is not the folder of a run; {hint}")
        self._folder, self._name = folder, folder.resolve().name
        self._files: dict[Path, _Recorded] = {}
        self._findings: dict[Path, Finding] = {}
        self._hash = functools.cache(sha256)
        self._read_receipts()
        for path in visible_files(folder):
            if path.relative_to(folder).parts[0] != "logs":
                self._read_record(path)

    def findings(self) -> list[Finding]:
        """For every file that is there or should be, and each outside input that has changed."""
        for path in self._files:
            self._finding(path)
        return sorted(self._findings.values(), key=lambda finding: finding.path)

    def software(self, paths: Iterable[Path] | None = None) -> list[Software | None]:
        """What made these files and all that they were made from; by default, the whole run."""
        waiting = list(self._files if paths is None else paths)
        seen, found = set(waiting), list[Software | None]()
        while waiting:
            recorded = self._files[waiting.pop()]
            found += [recorded.software] * (recorded.software not in found)
            sources = {path for source in recorded.inputs for path in self._within(source)} - seen
            waiting += sources
            seen |= sources
        return sorted(found, key=str)

    def _read_receipts(self) -> None:
        receipts = (self._folder / "logs").rglob("*.json")
        for path in sorted(receipts, key=lambda path: path.stat().st_mtime):
            try:
                record = records.read_json(path, "receipt")
                log = Path(record["parameters"]["log"]).parts
                self._name = log[1] if log[0] == "results" else self._name
                software = Software(**record["software"]) if "software" in record else None
                for output, digest in record["outputs"].items():
                    recorded = _Recorded(digest, self._inputs(record), software=software)
                    self._files[self._located(output)] = recorded
            except (InputError, LookupError, TypeError, AttributeError):
                self._findings[path] = Finding(path, "changed", "this receipt cannot be read")

    def _read_record(self, path: Path) -> None:
        recorded = self._files.setdefault(path, _Recorded())
        try:
            recorded.inputs |= self._inputs(artifacts.any_record(path))
        except InputError as error:
            recorded.damage = str(error).removeprefix(f"{path}: ")

    def _inputs(self, record: records.Record) -> dict[Path, str]:
        return {self._located(name): digest for name, digest in record.get("inputs", {}).items()}

    def _located(self, recorded: str) -> Path:
        """A job's paths start at its working directory, and the run may have been moved since."""
        path = Path(recorded)
        if path.parts[:2] == ("results", self._name):
            return self._folder.joinpath(*path.parts[2:])
        return self._folder.absolute().joinpath("..", "..").resolve() / path

    def _finding(self, path: Path) -> Finding:
        if path not in self._findings:
            self._findings[path] = Finding(path, "ok")  # were a record to name itself
            self._findings[path] = Finding(path, *self._status(path, self._files[path]))
        return self._findings[path]

    def _status(self, path: Path, recorded: _Recorded) -> tuple[str, str]:
        if not path.exists():
            return "missing", "a job wrote it, and it is gone"
        if recorded.digest not in (None, self._hash(path)):
            return "changed", "it differs from what its job wrote"
        if recorded.damage:
            return "changed", recorded.damage
        faults = [self._fault(source, digest) for source, digest in recorded.inputs.items()]
        for source, fault in zip(recorded.inputs, faults, strict=True):
            if fault:
                return "stale", f"its input {source} {fault}"
        if recorded.digest is None:
            return "unrecorded", "no receipt in logs/ has its hash"
        return "ok", ""

    def _fault(self, source: Path, digest: str) -> str | None:
        """What is wrong with an input, if anything."""
        inside = source.is_relative_to(self._folder)
        if not source.exists():
            if not inside or not self._within(source):
                self._findings[source] = Finding(source, "missing", "a job read it, and it is gone")
            return "is missing"
        if self._hash(source) != digest:
            if not inside:
                self._findings[source] = Finding(source, "changed", "it differs from what was read")
            return "is not what it was made from"
        statuses = {self._finding(path).status for path in self._within(source)}
        return next((f"is {bad}" for bad in ("changed", "stale") if bad in statuses), None)

    def _within(self, source: Path) -> list[Path]:
        """The recorded files that an input stands for: itself, or a folder's shards."""
        if source in self._files:
            return [source]
        return [path for path in self._files if path.parent == source]
