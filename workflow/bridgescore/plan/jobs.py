"""The wildcards, settings and commands that the rules give their jobs."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

from bridgescore.plan.config import Config, section
from bridgescore.plan.experiments import backbone_of
from bridgescore.registry.methods import Method

# Gives `collect` its device. A new flag would make Snakemake redo every run of an earlier release.
DEVICE = "BRIDGESCORE_DEVICE"
_NOT_FITTED = ("models", "backbones", "parser")  # settings that say where a method is used
_LEAST_MEMORY_GB = 8
_PARAM_FLAGS = {"domain": "--domain {params.domain}", "settings": "--settings {params.settings:q}"}


class TableData(NamedTuple):
    files: list[str]
    needs: str  # what the configuration must have for there to be any
    page: str = "paper.md"
    settings: Config | None = None


def as_json(settings: Config, keys: Collection[str] = (), without: Collection[str] = ()) -> str:
    """Settings for a stage. A rule passes only those that change its output."""
    wanted = [key for key in settings if key in (keys or settings) and key not in without]
    text = json.dumps({key: settings[key] for key in wanted}, sort_keys=True)
    return text.replace("<", r"\u003c")  # --report copies params into a <script> as they are


def columns(
    pairs: Iterable[tuple[str, str]], seeds: Sequence[object] = ("",), test: str = ""
) -> dict[str, list[object]]:
    """For `expand(pattern, zip, **columns)`: a row for each (corpus, scorer) and each seed."""
    rows = [
        (test, corpus, scorer, backbone_of(scorer), scorer.partition("/")[2], seed)
        for corpus, scorer in pairs
        for seed in seeds
    ]
    names = "test", "corpus", "scorer", "backbone", "encoder", "seed"
    return {name: [row[index] for row in rows] for index, name in enumerate(names)}


def required(present: object, needs: str, page: str = "paper.md") -> list[str]:
    """No input, unless a target has nothing to show: then one that Snakemake reports as missing."""
    return [] if present else [f"this target needs {needs}; see {page} in the docs"]


def memory_for(models: Callable[[Any], Iterable[Config]]) -> Callable[..., int]:
    """The `mem_mb` of a job that loads these models, by its wildcards. A retry gets more."""

    def megabytes(wildcards: Any, attempt: int) -> int:
        stated = sum(model.get("memory_gb", 0) for model in models(wildcards))
        return int(1000 * max(stated, _LEAST_MEMORY_GB) * attempt)

    return megabytes


def method_settings(config: Config, method: Method) -> str:
    return as_json(section(config, method.section), without=_NOT_FITTED)


def training_command(method: Method) -> str:
    flags = [f"--{name} {{input.{name}:q}}" for name in ("documents", *method.needs)]
    flags += ["--score {wildcards.score}"] * bool(method.variants)
    flags += ["--settings {params.settings:q}", "--seed {wildcards.seed}"]
    return _command(method.training_rule, flags)


def scoring_command(method: Method) -> str:
    flags = ["--ranker {input.ranker:q}"] * bool(method.training_rule)
    flags += [f"--{name} {{input.{name}:q}}" for name in method.needs]
    flags += [_PARAM_FLAGS[name] for name in scoring_params(method)]
    return _command(method.rule, [*flags, "--permutations {input.permutations:q}"])


def scoring_params(method: Method) -> list[str]:
    """A trained method's settings are stored with its weights."""
    has_settings = bool(method.section) and not method.training_rule
    return ["domain"] * ("covariance" in method.needs) + ["settings"] * has_settings


def _command(stage: str, flags: list[str]) -> str:
    return f"python -m bridgescore.stages {stage} --log {{log:q}} --out {{output:q}} " + " ".join(
        flags
    )
