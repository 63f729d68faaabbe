# bridgescore: from raw corpus to tables and figures. See docs/pipeline.md.

from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/setup.smk"
include: "workflow/rules/download.smk"
include: "workflow/rules/segment.smk"
include: "workflow/rules/embed.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/covariance.smk"
include: "workflow/rules/shuffle.smk"
include: "workflow/rules/score.smk"
include: "workflow/rules/model.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/classifier.smk"
include: "workflow/rules/baselines.smk"
include: "workflow/rules/comparisons.smk"
include: "workflow/rules/trust.smk"
include: "workflow/rules/detection.smk"
include: "workflow/rules/identification.smk"
include: "workflow/rules/ood.smk"
include: "workflow/rules/causal.smk"
include: "workflow/rules/filter.smk"


report: "workflow/captions/workflow.rst"


rule all:
    """Tables, figures, models, and the summary of what was used and chosen."""
    default_target: True
    input:
        rules.tables.output,
        rules.figures.output,
        rules.summary.output,
        each(rules.save_model.output.description, SAVED),


rule coherence:
    """Every test of `coherence` that the configuration has the data for, beside the baselines."""
    input:
        rules.card.output,
        rules.perturbations.output,
        rules.perturbations_sample.output if lineups.sampled(EVERY_METHOD, config) else [],
        rules.ratings.output if RATERS else [],
        rules.locations.output,
        rules.calibration.output,
        rules.ablation.output,


rule causal:
    """A model like the default one, and its tables."""
    input:
        rules.causal_model.output,
        rules.causal_tables.output,


rule ood:
    """TV Score and its baselines: tables, figures and summary."""
    input:
        rules.ood_tables.output,
        rules.ood_summary.output,
        expand(rules.ood_figures.output, model=OOD_MODELS),


rule reproduce:
    """Every table and figure of both papers that the configuration has the data for."""
    input:
        rules.all.input,
        rules.timing.output,
        [rules.classifiers.output, rules.baselines.output, rules.perplexity.output]
        if CONTENDERS
        else [],
        rules.transfer.output if plan.results("across") else [],
        [rules.detection.output, rules.detectors.output, rules.cost.output] if ANSWERED else [],
        rules.identification.output if IDENTIFYING else [],
        [rules.ood.input, rules.ood_wordings.output] if OOD else [],


rule models:
    """A directory for each encoder and seed that `bridgescore score --model` loads."""
    input:
        each(rules.save_model.output.description, SAVED),


rule fetch:
    """The corpora, questions and models, so that the rest can run without the network."""
    input:
        list(plan.sources.downloads()),
        expand(rules.fetch_backbone.output, backbone=config["backbones"]),
        expand(rules.fetch_ood_model.output, model=OOD_MODELS),
        rules.fetch_causal_backbone.output if CAUSAL else [],
        rules.fetch_filter_model.output if FILTER else [],


rule fetch_baselines:
    """The same for the slow baselines: their parser and two language models."""
    input:
        plan.sources.parser(),
        expand(rules.fetch_baseline_model.output, use=["language_model", "mask_model"]),


rule embeddings:
    """The costly part: each corpus through the backbones of the models that use it."""
    input:
        each(rules.collect.output, plan.embedded(), [None]),


rule filter:
    """Score each file of your own corpus with a saved model, and keep the texts that pass."""
    input:
        rules.filter_summary.output,
        rules.filter_summary.input,
