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


report: "workflow/captions/workflow.rst"


rule all:
    """Tables, figures, models, and the summary of what was used and chosen."""
    default_target: True
    input:
        rules.tables.output,
        rules.figures.output,
        rules.summary.output,
        each_model(rules.calibrate.output, [None], config["seeds"]),


rule models:
    """A directory for each encoder and seed that `bridgescore score --model` loads."""
    input:
        each_model(rules.calibrate.output, [None], config["seeds"]),


rule fetch:
    """Everything that needs the network, so that the rest can run without it."""
    input:
        list(plan.downloads()),
        expand(rules.fetch_backbone.output, backbone=config["backbones"]),


rule embeddings:
    """The costly part: every corpus through every backbone."""
    input:
        expand(rules.embed.output, corpus=plan.corpora, backbone=config["backbones"]),
