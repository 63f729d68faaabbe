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
include: "workflow/rules/detection.smk"
include: "workflow/rules/identification.smk"


report: "workflow/captions/workflow.rst"


rule all:
    """Tables, figures, models, and the summary of what was used and chosen."""
    default_target: True
    input:
        rules.tables.output,
        rules.figures.output,
        rules.summary.output,
        each(rules.calibrate.output, SAVED),


rule reproduce:
    """Every table and figure of docs/paper.md that the configuration has the corpora for."""
    input:
        rules.all.input,
        rules.timing.output,
        [rules.classifiers.output, rules.baselines.output, rules.perplexity.output]
        if CONTENDERS
        else [],
        rules.transfer.output if plan.results("across") else [],
        [rules.detection.output, rules.detectors.output, rules.cost.output] if ANSWERED else [],
        rules.identification.output if IDENTIFYING else [],


rule models:
    """A directory for each encoder and seed that `bridgescore score --model` loads."""
    input:
        each(rules.calibrate.output, SAVED),


rule fetch:
    """The corpora and backbones, so that the rest can run without the network."""
    input:
        list(plan.sources.downloads()),
        expand(rules.fetch_backbone.output, backbone=config["backbones"]),


rule fetch_baselines:
    """The same for the slow baselines: their parser and two language models."""
    input:
        plan.sources.parser(),
        expand(rules.fetch_baseline_model.output, use=["language_model", "mask_model"]),


rule embeddings:
    """The costly part: each corpus through the backbones of the models that use it."""
    input:
        each(rules.embed.output, plan.embedded(), [None]),
