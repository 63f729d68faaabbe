"""The shards of the target `filter`: each file of a user's corpus, and its name in the results."""

import re
import shutil
from fnmatch import fnmatchcase
from pathlib import Path

from bridgescore.plan.config import Config, refuse
from bridgescore.plan.sources import unnameable
from bridgescore.registry.formats import ARCHIVES, COMPRESSED, SUFFIXES
from bridgescore.store.files import fingerprint, visible_files

READING = ("format", "encoding", "text_field", "id_field", "markdown")
MODEL = ("model", "backbone", "precision")
RULE = ("min_coherence", "keep_unscored")


def shards(config: Config) -> dict[str, Path]:
    """Each file, by the name of the file that gets its kept texts."""
    if "filter" not in config:
        return {}
    settings = config["filter"]
    top = Path(config["data_dir"]).expanduser() / Path(settings["path"]).expanduser()
    if not top.exists():
        refuse([f"filter.path: {top.absolute()} does not exist"])
    refuse(list(unnameable("filter.path", [top, *visible_files(top)])))
    if not top.is_dir():
        return {_kept_name(top.name): top}
    if Path("results", config["run"]).resolve().is_relative_to(top.resolve()):
        refuse([f"filter.path: {top.absolute()} would hold the results too; name another folder"])
    by_name: dict[str, Path] = {}
    for file in visible_files(top):
        name = file.relative_to(top).as_posix()
        known = settings["format"] != "auto" or _format_suffix(name).lower() in SUFFIXES
        if not known or not fnmatchcase(name, settings["member"]):
            continue
        if (other := by_name.setdefault(_kept_name(name), file)) != file:
            refuse([f"filter.path: {other} and {file} would get one name; rename one"])
    if not by_name:
        refuse([f"filter.path: no file in {top.absolute()} matches `member` in a known `format`"])
    return by_name


def scoring(settings: Config) -> list[str]:
    """The keys that decide a shard's scores. With a `screen`, the threshold is among them."""
    return [*READING, *(("screen", "margin", "min_coherence") if "screen" in settings else ())]


def threads(cores: int, shards: int, device: str) -> int:
    """Of a shard's job. Shards share the cores, but they take turns on a GPU."""
    has_gpu = device == "cuda" or (device == "auto" and shutil.which("nvidia-smi"))
    return cores if has_gpu else max(cores // max(shards, 1), 1)


def with_json_lines(by_name: dict[str, Path]) -> dict[str, Path]:
    """`kept/a.csv.jsonl` can also be asked for, as a target, to get the rows as JSON lines."""
    return {f"{name}.jsonl": file for name, file in by_name.items()} | by_name


def as_json_lines(shard: str, kept: str) -> bool:
    return kept.endswith(".jsonl") and not shard.endswith(".jsonl")


def _format_suffix(name: str) -> str:
    path = Path(name)
    return Path(path.stem).suffix if path.suffix.lower() in COMPRESSED else path.suffix


def _kept_name(name: str) -> str:
    """A file keeps its name. The texts of an archive become JSON lines."""
    plain = re.sub(r"[^\w./=-]", "_", name)  # it goes into patterns and onto command lines
    if plain != name:
        folder, slash, file = plain.rpartition("/")
        plain = f"{folder}{slash}{fingerprint(name)[:8]}-{file}"
    return f"{plain}.jsonl" if _format_suffix(plain).lower() in (*ARCHIVES, ".tgz") else plain
