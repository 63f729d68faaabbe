"""A folder of published results, whose `provenance.json` says what software made each file."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from bridgescore.errors import InputError
from bridgescore.store import records
from bridgescore.store.files import atomic, fingerprint, sha256, visible_files
from bridgescore.store.integrity import Finding
from bridgescore.store.software import Software, history

FILE = "provenance.json"


class Published:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[str, tuple[str, Sequence[Software]]] = {}
        if not (folder / FILE).exists():
            return
        record = records.read_json(folder / FILE, "published")
        try:
            known = {key: Software(**entry) for key, entry in record["software"].items()}
            for name, entry in record["files"].items():
                self._files[name] = entry["sha256"], [known[key] for key in entry["software"]]
        except (LookupError, TypeError, AttributeError) as error:
            raise InputError(f"{folder / FILE}: damaged ({error!r})") from error

    def add(self, new: Mapping[str, tuple[bytes, Sequence[Software | None]]]) -> None:
        """All of the files or none, each with the software of every job that had a part in it."""
        for name, (_, used) in new.items():
            if faults := _faults(used):
                raise InputError(f"nothing is published: {name} {faults}")
        for name, (content, used) in new.items():
            with atomic(self._folder / name) as scratch:
                scratch.write_bytes(content)
            self._files[name] = sha256(self._folder / name), list(filter(None, used))
        files = {
            name: {"sha256": digest, "software": list(map(_key, used))}
            for name, (digest, used) in sorted(self._files.items())
        }
        known = {_key(software): asdict(software) for software in self.software()}
        record = records.provenance("published") | {"software": known, "files": files}
        records.write_json(self._folder / FILE, record)

    def software(self) -> list[Software]:
        distinct = {_key(each): each for _, used in self._files.values() for each in used}
        return [distinct[key] for key in sorted(distinct)]

    def findings(self) -> list[Finding]:
        present = {p.relative_to(self._folder).as_posix() for p in visible_files(self._folder)}
        names = sorted((present - {FILE}) | set(self._files))
        commits = history()
        return [Finding(self._folder / name, *self._status(name, commits)) for name in names]

    def _status(self, name: str, commits: set[str] | None) -> tuple[str, str]:
        if name not in self._files:
            return "unrecorded", f"{FILE} does not say what made it"
        digest, software = self._files[name]
        if not (self._folder / name).exists():
            return "missing", "it was published, and it is gone"
        if sha256(self._folder / name) != digest:
            return "changed", "it differs from what was published"
        if faults := _faults(software):
            return "stale", f"it {faults}"
        for each in software:
            if commits is not None and each.commit not in commits:
                return (
                    "unrecorded",
                    f"its commit {each.commit!s:.10} is not in this clone's history",
                )
        return "ok", ""


def _key(software: Software) -> str:
    return f"{software.commit!s:.10}/{fingerprint(software.versions)[:6]}"


def _faults(software: Sequence[Software | None]) -> str:
    known = (each or Software(None, {}) for each in software)
    faults = dict.fromkeys(fault for each in known for fault in each.faults())
    return f"was made with {' and '.join(faults)}" if faults else ""
