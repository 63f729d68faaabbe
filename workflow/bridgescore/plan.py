"""What a checked configuration asks for: its files, models and splits.

The Snakefile imports this, so it may use only what Snakemake itself depends on.
"""

import re
import statistics
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from bridgescore.config import Config, refuse
from bridgescore.files import COMPRESSED, visible_files


class Plan:
    def __init__(self, config: Config) -> None:
        self._config = config
        self.corpora: Config = config["corpora"]
        self.trained = [name for name in self.corpora if "train" in self.splits(name)]
        self.tested = [name for name in self.corpora if "test" in self.splits(name)]
        self.models = [
            f"{backbone}/{name}"
            for backbone in config["backbones"]
            for name, encoder in config["encoders"].items()
            if backbone in encoder.get("backbones", [backbone])
        ]
        self.scorers = [*self.models, *(f"{b}/cosine" for b in config["backbones"]), "length"]
        refuse(list(self._problems()))

    def splits(self, corpus: str) -> list[str]:
        """The splits in which a corpus is meant to have documents."""
        own = self.corpora[corpus]
        found = {source.get("split") for source in own["sources"]}
        if None in found:
            found |= {"train", "test"} if own["split"]["test"] else {"train"}
        if "train" in found and own["split"]["validation"]:
            found.add("validation")
        return sorted(split for split in found if split)

    def domain(self, corpus: str) -> str:
        return str(self.corpora[corpus].get("domain", corpus))

    def split_settings(self) -> Config:
        return {
            name: {"domain": self.domain(name), "split": own["split"], "needs": self.splits(name)}
            for name, own in self.corpora.items()
        }

    def fitting_corpora(self) -> list[str]:
        """Those with training or validation documents."""
        return [name for name in self.corpora if self.splits(name) != ["test"]]

    def language(self) -> str:
        """That of most training corpora: the one in which a saved model finds sentences."""
        return str(statistics.mode(self.corpora[name]["language"] for name in self.trained))

    def sources(self, corpus: str) -> list[Config]:
        """Each source as its reader needs it, with the `path` at which it will lie."""
        return [
            {key: value for key, value in source.items() if key != "url"}
            | {"path": str(self._path(source))}
            for source in self.corpora[corpus]["sources"]
        ]

    def source_files(self, corpus: str) -> list[Path]:
        paths = [self._path(s) for s in self.corpora[corpus]["sources"] if "package" not in s]
        return [
            file for path in paths for file in (visible_files(path) if path.is_dir() else [path])
        ]

    def downloads(self) -> dict[Path, Config]:
        """The sources that have no local copy, by the file that they are fetched to."""
        sources = (source for own in self.corpora.values() for source in own["sources"])
        return {self._path(source): source for source in sources if not self._local(source)}

    def model_files(self, backbone: str) -> list[Path]:
        folder = Path(self._config["backbones"][backbone]["model"])
        return visible_files(folder) if folder.is_dir() else []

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

    def _problems(self) -> Iterator[str]:
        domains = {self.domain(name) for name in self.trained}
        for name, own in self.corpora.items():
            for number, source in enumerate(own["sources"]):
                yield from self._source_problems(f"corpora.{name}.sources.{number}", source)
            if "passages" in own and own["passages"]["shortest"] > own["passages"]["longest"]:
                yield f"corpora.{name}.passages: `shortest` is above `longest`"
            if self.domain(name) not in domains:
                yield (
                    f"corpora.{name}: its domain '{self.domain(name)}' has no training documents; "
                    "set `domain` to that of a corpus which has some"
                )
        if not self.tested:
            yield "corpora: none has test documents"
        if not any("validation" in self.splits(name) for name in self.corpora):
            yield "corpora: none has validation documents, on which settings are chosen"
        for name, encoder in self._config["encoders"].items():
            for backbone in set(encoder.get("backbones", [])) - set(self._config["backbones"]):
                yield f"encoders.{name}.backbones: no backbone is named '{backbone}'"

    def _source_problems(self, place: str, source: Config) -> Iterator[str]:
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
