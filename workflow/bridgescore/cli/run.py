"""`bridgescore run`: Snakemake, with this package's Snakefile and one of its presets."""

import os
import re
import subprocess
import sys
from pathlib import Path

from bridgescore.errors import InputError
from bridgescore.registry.methods import METHODS
from bridgescore.registry.tables import BY_RULE
from bridgescore.store.installation import ROOT, presets


def run(words: list[str]) -> int:
    command = [sys.executable, "-m", "snakemake", *snakemake_arguments(words)]
    if os.name == "posix":
        os.execv(sys.executable, command)  # signals then reach Snakemake itself
    return subprocess.call(command)


def snakemake_arguments(words: list[str]) -> list[str]:
    preset, rest = _preset(words[0]) if words else None, list(words)
    ours = ["--snakefile", str(ROOT / "Snakefile")]
    if preset:
        del rest[0]
        # A second --configfile would take the place of the first, and not add to it.
        given = next((i for i, w in enumerate(rest) if re.fullmatch("--configfiles?", w)), None)
        if given is None:
            ours = ["--configfile", str(preset), *ours]
        else:
            rest.insert(given + 1, str(preset))
    if not any(word.partition("=")[0] == "--profile" for word in rest):
        ours += ["--profile", str(ROOT / "workflow/profiles/default")]
    return ours + [_profile(*pair) for pair in zip(["", *rest], rest, strict=False)]


def _profile(before: str, word: str) -> str:
    """The package's own profiles go by their names, unless the user has one of that name."""
    flag, equals, name = word.partition("=") if word.startswith("--") else (before, "", word)
    if flag != "--profile" or name not in ("default", "slurm"):
        return word
    home = Path(os.environ.get("XDG_CONFIG_HOME") or "~/.config").expanduser()
    if any(Path(top, name).is_dir() for top in (".", home / "snakemake", "/etc/xdg/snakemake")):
        return word
    return f"{flag}=" * bool(equals) + str(ROOT / "workflow/profiles" / name)


def _preset(word: str) -> Path | None:
    """The configuration that the first word names. None if it is Snakemake's."""
    known = presets()
    if word in known:
        return known[word]
    if word.startswith("-"):
        return None
    if word.endswith((".yaml", ".yml")):
        if not Path(word).is_file():
            raise InputError(f"{word}: no such file")
        return Path(word).absolute()
    sources = [ROOT / "Snakefile", *(ROOT / "workflow/rules").glob("*.smk")]
    rule = rf"^(?:use rule \w+ as|rule) {re.escape(word)}(?: with)?:"
    generated = {*BY_RULE, *(name for m in METHODS for name in (m.rule, m.training_rule) if name)}
    if (
        "/" in word
        or word in generated
        or any(re.search(rule, file.read_text("utf-8"), re.M) for file in sources)
    ):
        return None
    raise InputError(f"no preset or target is named '{word}'; the presets are {', '.join(known)}")
