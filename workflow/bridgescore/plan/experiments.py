"""What a checked configuration asks for: its splits, its models, and what each is tested on."""

import statistics
from collections.abc import Iterable, Iterator
from typing import Literal

from bridgescore.plan.config import Config, refuse, section
from bridgescore.plan.sources import Sources
from bridgescore.registry.methods import METHODS
from bridgescore.store.installation import SHIPPED

# A test corpus is of a domain that the model was trained on, or of another; or it holds answers,
# or texts that people rated.
Setting = Literal["within", "across", "answers", "rated"]
Pairs = list[tuple[str, str]]  # a corpus, and a backbone, model or scorer that is used on it

# An encoder's keys that say where it is used, and not how it is trained.
USES = ("backbones", "train_on", "choose_on", "test_on", "selection")
_FEWEST_SENTENCES, _FEWEST_IN_WSJ = 3, 10


class Plan:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.sources = Sources(config)
        self.corpora: Config = config["corpora"]
        self.models = [
            f"{backbone}/{name}"
            for backbone in config["backbones"]
            for name, encoder in config["encoders"].items()
            if backbone in encoder.get("backbones", [backbone])
        ]
        refuse([*self.sources.problems(), *self._unknown_names()])
        refuse(list(self._problems()))

    def splits(self, corpus: str) -> list[str]:
        """The splits in which a corpus is meant to have documents."""
        settings = self.corpora[corpus]
        names = {source.get("split") for source in settings["sources"]}
        if None in names:
            names |= {"train", "test"} if settings["split"]["test"] else {"train"}
        if "train" in names and settings["split"]["validation"]:
            names.add("validation")
        return sorted(split for split in names if split)

    def domain(self, corpus: str) -> str:
        return str(self.corpora[corpus].get("domain", corpus))

    def split_settings(self) -> Config:
        settings = {}
        for name, corpus in self.corpora.items():
            fewest = _FEWEST_IN_WSJ if "wsj" in self._formats(name) else _FEWEST_SENTENCES
            settings[name] = {
                "domain": self.domain(name),
                "split": corpus["split"],
                "min_sentences": corpus.get("min_sentences", fewest),
            }
        return settings

    def train_on(self, encoder: str | None) -> list[str]:
        """The corpora that fit an encoder or, for None, the trained baselines."""
        settings = self.config["encoders"][encoder] if encoder else self.config["baselines"]
        plain = [c for c in self.corpora if not self._answers(c) and not self.rated(c)]
        default = [corpus for corpus in plain if "train" in self.splits(corpus)]
        return list(settings.get("train_on", default))

    def domains(self, encoder: str | None) -> list[str]:
        return list(dict.fromkeys(map(self.domain, self.train_on(encoder))))

    def of_its_domains(self, encoder: str | None, split: str) -> list[str]:
        members = [c for c in self.corpora if self.domain(c) in self.domains(encoder)]
        return [
            corpus for corpus in members if split in self.splits(corpus) and not self.rated(corpus)
        ]

    def fitting(self, encoder: str | None) -> list[str]:
        """Its training corpora, and those with validation documents of their domains."""
        return _distinct([*self.train_on(encoder), *self.of_its_domains(encoder, "validation")])

    def choose_on(self, encoder: str) -> list[str]:
        settings = self.config["encoders"][encoder]
        return list(settings.get("choose_on", self.of_its_domains(encoder, "validation")))

    def test_on(self, encoder: str) -> list[str]:
        settings = self.config["encoders"][encoder]
        rated = filter(self.rated, self.corpora)
        return list(settings.get("test_on", [*self.of_its_domains(encoder, "test"), *rated]))

    def selection(self, encoder: str) -> list[str]:
        return list(self.config["encoders"][encoder].get("selection", self.config["selection"]))

    def language(self, encoder: str) -> str:
        """That of most training corpora: the one in which a saved model finds sentences."""
        return str(statistics.mode(self.corpora[c]["language"] for c in self.train_on(encoder)))

    def results(self, *settings: Setting) -> Pairs:
        """Each corpus with each model that is tested on it in one of these settings."""
        return [
            (corpus, model)
            for corpus in self.corpora
            for model in self.models
            if corpus in self.test_on(encoder_of(model))
            and self._passes(corpus, model)
            and self.setting(corpus, encoder_of(model)) in settings
        ]

    def tested(self, *settings: Setting) -> list[str]:
        return _distinct(corpus for setting in settings for corpus, _ in self.results(setting))

    def setting(self, corpus: str, encoder: str | None) -> Setting:
        if self._answers(corpus):
            return "answers"
        if self.rated(corpus):
            return "rated"
        return "within" if self.domain(corpus) in self.domains(encoder) else "across"

    def rated(self, corpus: str) -> bool:
        return any("rating_field" in source for source in self.corpora[corpus]["sources"])

    def scored(self) -> list[str]:
        """The corpora whose documents each get a `coherence`. The shipped models are English."""
        settings = self.config["documents"]
        own = [
            name
            for name, corpus in self.corpora.items()
            if not any("package" in source for source in corpus["sources"])
            and (corpus["language"] == "en" or settings["model"] not in SHIPPED)
        ]
        return list(settings.get("corpora", own))

    def identifying(self) -> list[str]:
        """The models that have a covariance for each of several domains."""
        return [model for model in self.models if self.identified(encoder_of(model))]

    def identified(self, encoder: str) -> list[str]:
        """The corpora whose documents are told apart, if it has several domains."""
        if len(self.domains(encoder)) == 1:
            return []
        return _distinct([*self.train_on(encoder), *self.of_its_domains(encoder, "test")])

    def training_note(self, setting: Setting) -> str:
        """What the encoders of this setting have seen, for a caption."""
        seen: dict[str, list[str]] = {}
        for name in _distinct(encoder_of(model) for _, model in self.results(setting)):
            fitted, chosen = " and ".join(self.train_on(name)), " and ".join(self.choose_on(name))
            seen.setdefault(f"Fitted on {fitted}, settings chosen on {chosen}", []).append(name)
        return " ".join(f"{what}: {', '.join(names)}." for what, names in seen.items())

    def saved(self) -> list[str]:
        """The models that measure coherence, and so get a folder for `--model`."""
        encoders = self.config["encoders"]
        return [model for model in self.models if encoders[encoder_of(model)]["kind"] != "authors"]

    def coherence_of(self, model: str) -> str:
        """The first saved model with its backbone and corpora. No encoder has a say in it."""

        def basis(name: str) -> tuple[str, list[str], list[str]]:
            return (
                backbone_of(name),
                self.train_on(encoder_of(name)),
                self.fitting(encoder_of(name)),
            )

        return next((other for other in self.saved() if basis(other) == basis(model)), model)

    def ablated(self) -> list[str]:
        """The first saved model, and then its encoder with each other backbone."""
        models = [
            f"{backbone}/{encoder_of(first)}"
            for first in self.saved()[:1]
            for backbone in (backbone_of(first), *self.config["backbones"])
        ]
        return [
            model
            for model in _distinct(models)
            if all(self._passes(corpus, model) for corpus in self.ablated_on(encoder_of(model)))
        ]

    def ablated_on(self, encoder: str) -> list[str]:
        """The corpora that fit it, and the rated ones that have documents to choose on."""
        pooled = [
            c for c in self.test_on(encoder) if not self.corpora[c].get("compare_within_groups")
        ]
        rated = [c for c in pooled if self.rated(c) and "train" in self.splits(c)]
        return [*self.fitting(encoder), *rated]

    def embedded(self) -> Pairs:
        """Each corpus with each backbone that it must pass."""
        needed = [
            (corpus, backbone_of(model))
            for model in self.models
            for corpora in (self.fitting, self.choose_on, self.test_on, self.identified)
            for corpus in corpora(encoder_of(model))
            if self._passes(corpus, model)
        ]
        return list(dict.fromkeys(needed))

    def _passes(self, corpus: str, model: str) -> bool:
        return backbone_of(model) in self.corpora[corpus].get("backbones", [backbone_of(model)])

    def _formats(self, corpus: str) -> set[str]:
        return {source.get("format", "auto") for source in self.corpora[corpus]["sources"]}

    def _answers(self, corpus: str) -> bool:
        return "hc3" in self._formats(corpus)

    def _unknown_names(self) -> Iterator[str]:
        config = self.config
        sections = {f"encoders.{name}": encoder for name, encoder in config["encoders"].items()}
        sections |= {f"corpora.{name}": corpus for name, corpus in self.corpora.items()}
        paths = [
            ("baselines",),
            ("documents",),
            ("baselines", "sample"),
            *(m.section for m in METHODS if m.section),
        ]
        sections |= {".".join(path): section(config, path) for path in paths}
        known = {"backbones": ("backbone", config["backbones"]), "models": ("model", self.models)}
        needed = {"train_on": "train", "choose_on": "validation", "test_on": "test"}
        known |= dict.fromkeys([*needed, "corpora"], ("corpus", self.corpora))
        for place, settings in sections.items():
            for key, (kind, names) in known.items():
                for name in settings.get(key, []):
                    if name not in names:
                        hint = f"there are {', '.join(names)}"
                        yield f"{place}.{key}: no {kind} is named '{name}'; {hint}"
                    elif key in needed and needed[key] not in self.splits(name):
                        yield f"{place}.{key}: corpus '{name}' has no {needed[key]} documents"

    def _rating_problems(self, name: str) -> Iterator[str]:
        corpus, place = self.corpora[name], f"corpora.{name}"
        if not self.rated(name):
            if corpus.get("compare_within_groups"):
                yield f"{place}.compare_within_groups: only a corpus with a `rating_field` has this"
            return
        if "passages" in corpus or not all(
            "rating_field" in source for source in corpus["sources"]
        ):
            yield f"{place}: a `rating_field` must be in every source, and goes with no `passages`"
        grouped = all(
            source.keys() & {"group_field", "group_cycle"} for source in corpus["sources"]
        )
        if corpus.get("compare_within_groups") and not grouped:
            yield f"{place}.compare_within_groups: every source needs a `group_field`"
        encoders = self.config["encoders"]
        uses = [self.train_on(None), *map(self.train_on, encoders), *map(self.choose_on, encoders)]
        if any(name in corpora for corpora in uses):
            yield f"{place}: it has ratings, so it cannot be in a `train_on` or `choose_on`"

    def _problems(self) -> Iterator[str]:
        encoders = self.config["encoders"]
        used = {c for e in encoders for c in (*self.train_on(e), *self.choose_on(e))}
        used |= {corpus for encoder in encoders for corpus in self.test_on(encoder)}
        for name, settings in self.corpora.items():
            if (
                "passages" in settings
                and settings["passages"]["shortest"] > settings["passages"]["longest"]
            ):
                yield f"corpora.{name}.passages: `shortest` is above `longest`"
            if self._answers(name) and ("passages" in settings or len(self._formats(name)) > 1):
                yield f"corpora.{name}: `format: hc3` goes with no other format and no `passages`"
            yield from self._rating_problems(name)
            if name not in used and "train" not in self.splits(name):
                yield (
                    f"corpora.{name}: its domain '{self.domain(name)}' has no training documents; "
                    "name the corpus in an encoder's `test_on`, or set `domain` to a trained one"
                )
        if not any("test" in self.splits(name) for name in self.corpora):
            yield "corpora: none has test documents"
        if any(map(self._answers, self.train_on(None))):
            yield "baselines.train_on: a corpus of `format: hc3` cannot train them"
        for model in self.models:
            for corpus in _distinct(
                [*self.fitting(encoder_of(model)), *self.choose_on(encoder_of(model))]
            ):
                if not self._passes(corpus, model):
                    yield f"corpora.{corpus}.backbones: {model} is fitted or chosen on this corpus"
        for name in encoders:
            if not self.train_on(name):
                yield f"encoders.{name}: no corpus has training documents for it"
            elif not self.of_its_domains(name, "validation"):
                yield f"encoders.{name}: of its corpora, none has validation documents"
            labelled = encoders[name]["kind"] == "authors"
            if any(self._answers(corpus) != labelled for corpus in self.train_on(name)):
                yield f"encoders.{name}.train_on: `kind: authors` and `format: hc3` need each other"
            if ("answer" in self.selection(name)) != any(map(self._answers, self.choose_on(name))):
                yield (
                    f"encoders.{name}: `answer` in `selection` and a corpus of `format: hc3` in "
                    "`choose_on` need each other"
                )


def backbone_of(model: str) -> str:
    return model.split("/")[0]


def encoder_of(model: str) -> str:
    return model.split("/")[1]


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))
