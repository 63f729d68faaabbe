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

from bridgescore import filtering, lineups, recovery, shipped
from bridgescore.config import load
from bridgescore.errors import InputError
from bridgescore.installation import import_folder
from bridgescore.plan import USES, Plan, backbone_of, encoder_of
from bridgescore.report.catalogue import FIGURES, QUICK_TABLES, SUMMARIES
from bridgescore.report.catalogue import OOD_FIGURES, OOD_SUMMARIES, OOD_TABLES

try:
    config.update(load(config, ROOT / "config.yaml", ROOT / "workflow/schemas/config.schema.yaml"))
    plan = Plan(config)
    FILTER = config.get("filter", {})
    FILTERED = filtering.shards(config)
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
PERPLEXITY = f"Perplexity is {BASELINES['language_model']['model']}'s."
OOD = config.get("ood", {})
OOD_MODELS = list(OOD.get("models", []))
CAUSAL = config.get("causal", {})
# For each use of a set of passages, the key of `causal` that lists such sets.
CAUSAL_KEYS = {"fitting": "domains", "test": "domains", "rated": "rated", "shuffled": "shuffled"}
CAUSAL_TESTS = ("test", "rated", "shuffled")
MIXED = [name for name, own in CAUSAL.get("rated", {}).items() if own["mixed"]]

# Lists of (corpus, model or scorer).
EVERY_MODEL = [(None, model) for model in plan.models]
SAVED = [(None, model) for model in plan.saved()]
WITHIN = plan.results("within")
CONTENDERS = lineups.baselines(plan, config)
JUDGED = plan.results("within", "across")
EVERY_METHOD = lineups.every_method(plan, config, JUDGED)
RATERS = lineups.every_method(plan, config, plan.results("rated"))
ABLATED = [(None, model) for model in plan.ablated()]
ANSWERED = plan.results("answers")
TIMED = lineups.timed(plan)
IDENTIFYING = [(None, model) for model in plan.identifying()]

WITHIN_NEEDS = "an encoder whose `test_on` has a corpus of its own domain"
CLASSIFIER_NEEDS = "one of `classifier.models` to be tested on a domain that trains the baselines"
SAMPLE_NEEDS = "`baselines.sample.corpora` to name a corpus that is shuffled"
ANSWER_NEEDS = "an encoder whose `test_on` has a corpus of `format: hc3`"
OOD_NEEDS = "the key `ood`, which the preset ood-demo has"
CAUSAL_NEEDS = "the key `causal`, which the preset default has"

if workflow.is_main_process:
    recovery.release_locks(RUN)
    for path in recovery.damaged_outputs(RUN):
        logger.warning(f"{path} is cut short; a run removes it, and makes it again when needed")
        if not workflow.dryrun:
            recovery.remove(path)


onstart:
    recovery.sweep(RUN, CACHE)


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
    test=f"|{PERTURBED}|{RATED}",
    corpus="[^/]+",
    backbone="[^/]+",
    encoder="(?!cosine/|unified/)[^/]+",
    score="|".join(lineups.CLASSIFIED),
    seed=r"\d+",
    model="[^/]+",
    set="[^/]+",
    shard=r"\d+",
    shards=r"\d+",
    by="rows|wordings",


def as_json(settings, keys=None, without=()):
    """Settings for a stage. A rule passes only those that change its output."""
    wanted = [key for key in settings if key in (keys or settings) and key not in without]
    text = json.dumps({key: settings[key] for key in wanted}, sort_keys=True)
    return text.replace("<", r"\u003c")  # --report copies params into a <script> as they are


def each(pattern, results, seeds=SEEDS, test=""):
    """A rule's output for every (corpus, model or scorer) and seed, repeated where it ignores one."""
    return [
        str(pattern).format(
            test=test,
            corpus=corpus,
            scorer=scorer,
            backbone=backbone_of(scorer),
            encoder=scorer.partition("/")[2],
            seed=seed,
        )
        for corpus, scorer in results
        for seed in seeds
    ]


def over(pattern, corpora):
    """An input function: a rule's output for each corpus that `corpora(encoder)` names.

    A rule with no encoder trains a baseline.
    """
    return lambda wildcards: [
        str(pattern).format(**wildcards, corpus=corpus)
        for corpus in corpora(wildcards.get("encoder"))
    ]


def drawn(pattern):
    """The figures show the first seed."""
    return each(pattern, WITHIN, SEEDS[:1])


def contenders(wildcards):
    return [
        pair
        for pair in (EVERY_METHOD if wildcards.test else CONTENDERS)
        if pair[0] == wildcards.corpus
    ]


def figure_settings(wildcards):
    results = [(corpus, plan.domain(corpus), model) for corpus, model in WITHIN]
    return as_json({"results": results, "seed": SEEDS[0], "note": config["note"]})


def table_settings(results=(), **more):
    """For a stage whose input lists run in step with `each(pattern, results)`."""
    listed = [(*result, seed) for result in results for seed in SEEDS]
    settings = {"results": listed, "resamples": config["resamples"], "note": config["note"]}
    return lambda wildcards: as_json(settings | more)


def each_set(pattern, shift=None):
    """A rule's output for every set of questions, or for those of one shift."""
    names = [name for name, own in OOD.get("sets", {}).items() if shift in (None, own["shift"])]
    return expand(pattern, set=names, allow_missing=True)


def each_tuned(pattern, by="rows"):
    return expand(pattern, by=by, model=OOD_MODELS, seed=SEEDS)


def ood_settings(*keys):
    return lambda wildcards: as_json(OOD, keys)


def ood_report_settings(tables=()):
    """For a stage whose input lists run in step with `each_tuned`."""
    results = [(model, seed) for model in OOD_MODELS for seed in SEEDS]
    settings = {"results": results, "tables": tables, "resamples": config["resamples"]}
    settings |= {key: OOD.get(key) for key in ("note", "false_alarm_rate")}
    return lambda wildcards: as_json(settings)


def causal_sets(use):
    sets = CAUSAL.get(CAUSAL_KEYS[use], {})
    return [name for name, own in sets.items() if use != "fitting" or own["fitted"]]


def each_causal(pattern, *uses):
    """A rule's output for every set of passages of these uses."""
    return [str(pattern).format(use=use, set=name) for use in uses for name in causal_sets(use)]


def passage_settings(wildcards):
    key = CAUSAL_KEYS[wildcards.use]
    settings = CAUSAL[key][wildcards.set] | {"language": CAUSAL["language"]}
    settings |= {"sources": plan.sources.of(wildcards.set, f"causal.{key}")}
    settings |= {"passages": CAUSAL["passages"]} if key == "domains" else {}
    return as_json(settings, ["sources", "language", "passages", "sample", "system_field"])


def causal_table_settings(wildcards):
    keys = ["compare_within_groups", "mixed"]
    rated = {name: {key: own[key] for key in keys} for name, own in CAUSAL.get("rated", {}).items()}
    settings = CAUSAL | {"rated": rated, "resamples": config["resamples"]}
    return as_json(settings, ["rated", "resamples", "baseline", "note"])


def required(results, what, page="paper.md"):
    """No input, unless a target has nothing to show: then one that Snakemake reports as missing."""
    return [] if results else [f"this target needs {what}; see {page} in the docs"]


def output_folder(wildcards, output):
    return Path(output[0]).parent


def captioned(path, name, category, **labels):
    """An output that `--report` shows, with its caption."""
    caption = str(ROOT / "workflow/captions" / f"{name}.rst")
    return report(str(path), caption=caption, category=category, labels=labels)


def table_files(*names):
    return [
        captioned(RUN / f"tables/{name}.{kind}", name, "Tables", table=name, format=kind)
        for name in names
        for kind in ("csv", "md", "tex")
    ]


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
