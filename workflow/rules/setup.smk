# The checked configuration, and what every rule shares.

import json
import os
import shlex
import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.settings.types import DeploymentMethod

ROOT = Path(workflow.basedir)
sys.path.insert(0, str(ROOT / "workflow"))

from bridgescore.config import load
from bridgescore.errors import InputError
from bridgescore.installation import import_folder
from bridgescore.plan import Plan
from bridgescore.report.catalogue import FIGURES, SUMMARIES, TABLES

try:
    config.update(load(config, ROOT / "config.yaml", ROOT / "workflow/schemas/config.schema.yaml"))
    plan = Plan(config)
except InputError as error:
    raise WorkflowError(str(error)) from None

RUN = Path("results", config["run"])
CACHE = Path(config["cache_dir"]).expanduser()
LOGS = RUN / "logs"
MODEL = RUN / "models/{backbone}/{encoder}/seed{seed}"
ENVIRONMENT = str(ROOT / "envs/bridgescore.yaml")

# Jobs run the package that Snakemake imported, wherever the working directory is. Without
# conda they also use Snakemake's own Python, so its environment need not be activated.
prefix = "set -euo pipefail; "
if DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method:
    prefix += f"export PYTHONPATH={shlex.quote(str(import_folder()))}; "
else:
    prefix += f"export PYTHONPATH={shlex.quote(str(ROOT / 'workflow'))}; "
    prefix += f'export PATH={shlex.quote(os.path.dirname(sys.executable))}:"$PATH"; '
shell.prefix(prefix)


wildcard_constraints:
    corpus="[^/]+",
    backbone="[^/]+",
    encoder="(?!cosine/)[^/]+",
    seed=r"\d+",


def as_json(settings, keys=None, without=()):
    """Settings for a stage. A rule passes only those that change its output."""
    wanted = [key for key in settings if key in (keys or settings) and key not in without]
    text = json.dumps({key: settings[key] for key in wanted}, sort_keys=True)
    return text.replace("<", r"\u003c")  # --report copies params into a <script> as they are


def each_model(pattern, corpora, seeds):
    """A rule's output for every corpus, model and seed, repeated where it ignores one."""
    return [
        str(pattern).format(corpus=corpus, backbone=backbone, encoder=encoder, seed=seed)
        for corpus in corpora
        for backbone, encoder in (model.split("/") for model in plan.models)
        for seed in seeds
    ]


def drawn(pattern):
    """The figures show the first seed."""
    return each_model(pattern, plan.tested, config["seeds"][:1])


def figure_settings(wildcards):
    results = [(c, plan.domain(c), model) for c in plan.tested for model in plan.models]
    return as_json({"results": results, "seed": config["seeds"][0], "note": config["note"]})


def card_settings(wildcards):
    results = [(c, m, seed) for c in plan.tested for m in plan.models for seed in config["seeds"]]
    return as_json({"results": results, "resamples": config["resamples"], "note": config["note"]})


def captioned(path, name, category, **labels):
    """An output that `--report` shows, with its caption."""
    caption = str(ROOT / "workflow/captions" / f"{name}.rst")
    return report(str(path), caption=caption, category=category, labels=labels)
