# bridgescore: from raw corpus to tables and figures. See docs/pipeline.md.

from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/setup.smk"
include: "workflow/rules/corpus.smk"
include: "workflow/rules/embed.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/methods.smk"
include: "workflow/rules/evaluation.smk"
include: "workflow/rules/attribution.smk"
include: "workflow/rules/ood_jobs.smk"
include: "workflow/rules/ood.smk"
include: "workflow/rules/causal.smk"
include: "workflow/rules/fast.smk"
include: "workflow/rules/filter.smk"
include: "workflow/rules/report.smk"


report: "workflow/captions/workflow.rst"


rule all:
    """Tables, figures, models, a summary, and the coherence of each of your own documents."""
    default_target: True
    input:
        TABLES_OF["all"],
        rules.figures.output,
        rules.summary.output,
        expand(rules.documents_report.output, corpus=SCORED),
        expand(
            rules.save_model.output.description,
            zip,
            **columns([("", m) for m in plan.saved()], SEEDS),
        ),


rule coherence:
    """Every test of `coherence` that the configuration has the data for, beside the baselines."""
    input:
        required(TESTED, WITHIN_NEEDS),
        TABLES_OF["coherence"],


rule documents:
    """The coherence of each document of your own corpora, as a table and a report."""
    input:
        required(SCORED, "a corpus of your own, or one in `documents.corpora`", "pipeline.md"),
        expand(rules.documents_report.output, corpus=SCORED),


rule causal:
    """A model like the default one, and its tables."""
    input:
        rules.causal_model.output,
        TABLES_OF["causal"],


rule fast:
    """A model like the fast one, distilled from a saved one, and its tables."""
    input:
        required(FAST, FAST_NEEDS, "fast.md"),
        STUDENT if FAST else [],
        TABLES_OF["fast"],


rule ood:
    """TV Score and its baselines: tables, figures and summary."""
    input:
        TABLES_OF["ood"],
        rules.ood_summary.output,
        expand(rules.ood_figures.output, model=OOD_MODELS),


rule reproduce:
    """Every table and figure of both papers that the configuration has the data for."""
    input:
        rules.all.input,
        rules.timing.output,
        TABLES_OF["reproduce"],
        rules.ood.input if OOD else [],


rule models:
    """A directory for each encoder and seed that `bridgescore score --model` loads."""
    input:
        expand(
            rules.save_model.output.description,
            zip,
            **columns([("", m) for m in plan.saved()], SEEDS),
        ),


rule fetch:
    """The corpora, questions and models, so that the rest can run without the network."""
    input:
        list(plan.sources.downloads()),
        expand(rules.fetch_backbone.output, backbone=config["backbones"]),
        expand(rules.fetch_ood_model.output, model=OOD_MODELS),
        rules.fetch_causal_backbone.output if CAUSAL else [],
        rules.fetch_filter_model.output if FILTER else [],
        rules.fetch_filter_screen.output if "screen" in FILTER else [],
        expand(rules.fetch_fast_model.output, role=["backbone", "generator"] if FAST else []),
        rules.fetch_documents_model.output if SCORED else [],


rule fetch_baselines:
    """The same for the slow baselines: their parser and two language models."""
    input:
        plan.sources.parser(),
        expand(rules.fetch_baseline_model.output, use=["language_model", "mask_model"]),


rule embeddings:
    """The costly part: each corpus through the backbones of the models that use it."""
    input:
        expand(rules.collect.output, zip, **columns(plan.embedded())),


rule filter:
    """Score each file of your own corpus with a saved model, and keep the texts that pass."""
    input:
        rules.filter_preview.output,
        rules.filter_summary.output,
        rules.filter_summary.input,
