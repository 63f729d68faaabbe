# The checked configuration, and what every rule shares.

import os
import re
import shlex
import sys
from collections import defaultdict
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.settings.types import DeploymentMethod

ROOT = Path(workflow.basedir)
sys.path.insert(0, str(ROOT / "workflow"))

from bridgescore.errors import InputError
from bridgescore.plan import causal, filtering, jobs, methods, recovery
from bridgescore.plan.config import load
from bridgescore.plan.experiments import USES, Plan, backbone_of, encoder_of
from bridgescore.store.installation import SHIPPED, import_folder, model_folder
from bridgescore.plan.jobs import TableData, as_json, columns, memory_for, required
from bridgescore.registry.figures import FIGURES, OOD_FIGURES, OOD_SUMMARIES, SUMMARIES
from bridgescore.registry.methods import METHODS
from bridgescore.registry.tables import BY_NAME, BY_RULE

try:
    config.update(load(config, ROOT / "config.yaml", ROOT / "workflow/schemas/config.schema.yaml"))
    plan = Plan(config)
    FILTER = config.get("filter", {})
    FILTERED = filtering.shards(config)
    KEPT = filtering.with_json_lines(FILTERED)
    FAST_SCORED = causal.fast_scores(config.get("causal", {}))
except InputError as error:
    raise WorkflowError(str(error)) from None

RUN = Path("results", config["run"])
CACHE = Path(config["cache_dir"]).expanduser()
LOGS = RUN / "logs"
MODEL = RUN / "models/{backbone}/{encoder}/seed{seed}"
# A `test` is the start of a path: empty for the paper's shuffles, or one of these.
PERTURBED, RATED = "perturbed/", "rated/"
PERMUTATIONS = RUN / "{test}permutations/{corpus}/seed{seed}.parquet"
SCORES = RUN / "{test}scores/{corpus}/{scorer}/seed{seed}.parquet"
ENVIRONMENT = str(ROOT / "envs/bridgescore.yaml")
SEEDS = config["seeds"]
SHARDS = config["embedding"]["shards"]
BASELINES = config["baselines"]
OOD = config.get("ood", {})
OOD_MODELS = list(OOD.get("models", []))
OOD_TASKS = list(OOD.get("tasks", []))
CAUSAL = config.get("causal", {})
SCORED = plan.scored()
NAMING = ["model", "revision"]  # the keys that say which model to fetch

# Lists of (corpus, model).
WITHIN = plan.results("within")
TESTED = plan.results("within", "across")
TRAINED = methods.on_trained_domains(plan)

WITHIN_NEEDS = "an encoder whose `test_on` has a corpus of its own domain"
CLASSIFIER_NEEDS = "one of `classifier.models` to be tested on a domain that trains the baselines"
SAMPLE_NEEDS = "`baselines.sample.corpora` to name a corpus that is shuffled"
ANSWER_NEEDS = "an encoder whose `test_on` has a corpus of `format: hc3`"
OOD_NEEDS = "the key `ood`, which the preset ood-demo has"
CAUSAL_NEEDS = "the key `causal`, which the preset default has"
FAST_NEEDS = "the key `causal.fast`, which the preset default has"
FINDINGS_NEEDS = "the key `causal.findings`, which the preset default has"

if workflow.is_main_process:
    recovery.release_locks(RUN)
    for path in recovery.damaged_outputs(RUN):
        logger.warning(f"{path} is cut short; a run removes it, and makes it again when needed")
        if not workflow.dryrun:
            recovery.remove(path)


onstart:
    recovery.sweep(RUN, CACHE)
    # Under a rate limit, each finished job wakes the scheduler once a second for the rest of the
    # run, which soon takes a whole core. No flag lifts the limit, so we drop the default one here.
    limiter = workflow.scheduler.job_rate_limiter
    if limiter and (limiter.max_jobs, limiter.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None


# Jobs run the package that Snakemake imported, wherever the working directory is. Without
# conda they also use Snakemake's own Python, so its environment need not be activated.
prefix = f"set -euo pipefail; export {jobs.DEVICE}={config['embedding']['device']}; "
if DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method:
    prefix += f"export PYTHONPATH={shlex.quote(str(import_folder()))}; "
else:
    prefix += f"export PYTHONPATH={shlex.quote(str(ROOT / 'workflow'))}; "
    prefix += f'export PATH={shlex.quote(os.path.dirname(sys.executable))}:"$PATH"; '
shell.prefix(prefix)


wildcard_constraints:
    test=f"|{PERTURBED}|{RATED}",
    corpus="[^/]+",
    backbone="[^/]+",
    encoder="".join(f"(?!{re.escape(m.name)}/)" for m in METHODS if m.per_backbone) + "[^/]+",
    score="|".join(variant for method in METHODS for variant in method.variants),
    seed=r"\d+",
    model="[^/]+",
    set="[^/]+",
    shard=r"\d+",
    shards=r"\d+",
    by="|".join(["rows", "wordings", *map(re.escape, OOD_TASKS)]),


def output_folder(wildcards, output):
    return Path(output[0]).parent


def captioned(path, name, category, folder=ROOT / "workflow/captions", **labels):
    """An output that `--report` shows, with its caption."""
    return report(str(path), caption=str(folder / f"{name}.rst"), category=category, labels=labels)


def table_files(table, settings):
    """With its figures. `--report` takes a caption only from a file, so the table's is put in one."""
    name, folder = table.name, Path(".snakemake/captions", config["run"]).absolute()
    if workflow.is_main_process:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.rst").write_text(
            f"{table.title}. {table.filled_caption(settings)}", "utf-8"
        )
    return [
        captioned(RUN / f"tables/{name}.{kind}", name, "Tables", folder, table=name, format=kind)
        for kind in ("csv", "md", "tex")
    ] + [file for figure in table.figures for file in figure_files(figure)]


def figure_files(name, *folders):
    """`folders` are a corpus and a backbone, for a figure that is drawn for each."""
    labels = dict(zip(("corpus", "backbone"), folders), figure=name)
    return [
        captioned(
            RUN.joinpath("figures", *folders, f"{name}.{kind}"),
            name,
            "Figures",
            **labels,
            format=kind,
        )
        for kind in ("png", "pdf")
    ]
