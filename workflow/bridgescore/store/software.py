"""The commit and the libraries that are running, and the versions that are pinned."""

import json
import re
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from platform import python_version

from bridgescore import __version__
from bridgescore.store.installation import IN_WHEEL, PACKAGE, ROOT

_EDITED = "-dirty"  # as git marks it
_CODE = "Snakefile", "config.yaml", "benchmarks", "envs", "workflow"
_NAMED = "python", "torch", "transformers", "openvino", "numpy", "scipy", "scikit-learn"


@dataclass(frozen=True)
class Software:
    commit: str | None  # None if the package came as a wheel
    versions: dict[str, str]

    @classmethod
    def running(cls) -> "Software":
        versions = {"bridgescore": __version__, "python": python_version()}
        for name in pinned():
            with suppress(PackageNotFoundError):
                versions[name] = version(name)
        return cls(_installed_commit() if IN_WHEEL else _checked_out_commit(), versions)

    def faults(self) -> list[str]:
        """Why the pinned environment at a commit would not be this software."""
        faults = [
            f"{name} {self.versions[name]}, where {pin} is pinned"
            for name, pin in pinned().items()
            if self.versions.get(name, pin).partition("+")[0] != pin  # as in 2.13.0+cpu
        ]
        if self.commit is None or self.commit.endswith(_EDITED):
            faults.append("code that is in no known commit")
        return faults

    def __str__(self) -> str:
        commit = re.sub(r"^(\w{10})\w*", r" at commit \1", self.commit or "")
        named = ", ".join(
            f"{name} {self.versions[name]}" for name in _NAMED if name in self.versions
        )
        return f"bridgescore {self.versions['bridgescore']}{commit}, with {named}"


@cache
def pinned() -> dict[str, str]:
    """The libraries of the rules' environments."""
    text = "".join(path.read_text("utf-8") for path in sorted(ROOT.glob("envs/*.yaml")))
    return dict(re.findall(r"- (\S+)==(\S+)", text))


def history() -> set[str] | None:
    """The commits that led to this clone's, or None if there is no clone or a shallow one."""
    with suppress(OSError, subprocess.CalledProcessError):
        if _git("rev-parse", "--is-shallow-repository") == "false":
            return set(_git("rev-list", "HEAD").split())
    return None


def _installed_commit() -> str | None:
    """pip notes it when it installs from a git URL."""
    for path in PACKAGE.parent.glob("bridgescore-*.dist-info/direct_url.json"):
        commit: str | None = json.loads(path.read_bytes()).get("vcs_info", {}).get("commit_id")
        return commit
    return None


def _checked_out_commit() -> str | None:
    with suppress(OSError, subprocess.CalledProcessError):
        edited = bool(_git("status", "--porcelain", "--", *_CODE))
        return _git("rev-parse", "HEAD") + _EDITED * edited
    return None


def _git(*words: str) -> str:
    command = ["git", "--no-optional-locks", "--git-dir=.git", *words]
    return subprocess.check_output(command, cwd=ROOT, text=True, stderr=subprocess.DEVNULL).strip()
