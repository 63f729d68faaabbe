"""Where a configuration's files lie, or will once they are fetched."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import urlsplit

from bridgescore.plan.config import Config
from bridgescore.registry.formats import COMPRESSED
from bridgescore.store.files import visible_files


def unnameable(place: str, files: Iterable[Path]) -> Iterator[str]:
    for file in files:
        if re.search(r"\{\s*\w+\s*[,}]", str(file)):
            yield f"{place}: Snakemake takes the braces in {file} for a wildcard; rename it"


class Sources:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._parser: Config = config["baselines"]["entity_grid"]["parser"]
        ood = config.get("ood", {})
        # Every mapping of sets of questions, by its place in the configuration.
        self._sets: dict[str, Config] = {"ood.sets": ood.get("sets", {})} | {
            f"ood.tasks.{name}.sets": task["sets"] for name, task in ood.get("tasks", {}).items()
        }
        # Every list of sources of texts, by its place in the configuration.
        self._lists: dict[str, list[Config]] = {
            f"corpora.{name}": corpus["sources"] for name, corpus in config["corpora"].items()
        } | {
            f"causal.{key}.{name}": entry["sources"]
            for key in ("domains", "rated", "shuffled", "marked", "prose")
            for name, entry in config.get("causal", {}).get(key, {}).items()
        }

    def of(self, corpus: str, key: str = "corpora") -> list[Config]:
        """Each source as its reader needs it, with the `path` at which it will lie."""
        return list(map(self._located, self._lists[f"{key}.{corpus}"]))

    def files(self, corpus: str, key: str = "corpora") -> list[Path]:
        return self._files(self._lists[f"{key}.{corpus}"])

    def questions(self, task: str = "") -> list[Config]:
        """The same for each set of an out-of-distribution task, with its `name`."""
        return [{"name": name} | self._located(source) for name, source in self.sets(task).items()]

    def question_files(self, task: str = "") -> list[Path]:
        return self._files(self.sets(task).values())

    def sets(self, task: str) -> Config:
        """A name that is no key of `ood.tasks` stands for the paper's task."""
        return self._sets.get(f"ood.tasks.{task}.sets", self._sets["ood.sets"])

    def parser(self) -> Path:
        return self._path(self._parser)

    def downloads(self) -> dict[Path, Config]:
        """The sources that have no local copy, by the file that they are fetched to."""
        sources = [source for listed in self._lists.values() for source in listed]
        sources += [source for sets in self._sets.values() for source in sets.values()]
        return {self._path(source): source for source in sources if not self._local(source)}

    def url(self, path: Path) -> str:
        return str(self.downloads().get(path, self._parser)["url"])

    @staticmethod
    def model_files(settings: Config) -> list[Path]:
        folder = Path(settings["model"]).expanduser()
        return visible_files(folder) if folder.is_dir() else []

    def problems(self) -> Iterator[str]:
        for place, sources in self._lists.items():
            for number, source in enumerate(sources):
                yield from self._problems(f"{place}.sources.{number}", source)
        yield from self._problems("baselines.entity_grid.parser", self._parser)
        for place, sets in self._sets.items():
            for name, source in sets.items():
                yield from self._problems(f"{place}.{name}", source)
            shifts = [source["shift"] for source in sets.values()]
            if sets and (shifts.count("in") != 1 or len(shifts) < 2):
                yield f"{place}: needs exactly one set of `shift: in`, and at least one other"

    def _problems(self, place: str, source: Config) -> Iterator[str]:
        if "sections" in source and source.get("format") != "wikisection":
            yield f"{place}.sections: only `format: wikisection` has sections"
        if "path" not in source:
            if "url" not in source:
                yield f"{place}: needs a `path` or a `url`"
        elif not source.keys() & {"package", "url"} and not self._path(source).exists():
            yield (
                f"{place}.path: {self._path(source).absolute()} does not exist "
                f"(relative paths start at `data_dir`, which is '{self._config['data_dir']}')"
            )
        else:
            yield from unnameable(f"{place}.path", self._files([source]))

    def _located(self, source: Config) -> Config:
        settings = {key: value for key, value in source.items() if key != "url"}
        return settings | {"path": str(self._path(source))}

    def _files(self, sources: Iterable[Config]) -> list[Path]:
        paths = [self._path(source) for source in sources if "package" not in source]
        return [
            file for path in paths for file in (visible_files(path) if path.is_dir() else [path])
        ]

    def _local(self, source: Config) -> Path | None:
        """A source's `path`, or a compressed file beside it. None if it is to be downloaded."""
        if "path" not in source:
            return None
        if "package" in source:
            return Path(source["path"])
        path = Path(self._config["data_dir"]).expanduser() / Path(source["path"]).expanduser()
        copies = (Path(f"{path}{suffix}") for suffix in ("", *COMPRESSED))
        return next(filter(Path.exists, copies), None if "url" in source else path)

    def _path(self, source: Config) -> Path:
        if local := self._local(source):
            return local
        name = re.sub(r"[^\w.-]", "_", Path(urlsplit(source["url"]).path).name) or "file"
        cache = Path(self._config["cache_dir"]).expanduser()
        return cache / "downloads" / str(source["sha256"]).lower() / name
