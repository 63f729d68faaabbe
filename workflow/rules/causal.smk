# The model that reads in context: docs/coherence.md. A `use` and a `set` name a list of passages.


use rule fetch_backbone as fetch_causal_backbone with:
    input:
        lambda wildcards: plan.sources.model_files(CAUSAL["backbone"]),
    output:
        RUN / "causal/backbone.json",
    log:
        LOGS / "fetch_causal_backbone.log",
    params:
        settings=lambda wildcards: as_json(CAUSAL["backbone"]),


rule causal_list:
    """Choose a set's passages, find their sentences, and make their perturbed copies."""
    input:
        lambda wildcards: plan.sources.files(wildcards.set, f"causal.{CAUSAL_KEYS[wildcards.use]}"),
    output:
        RUN / "causal/passages/{use}/{set}.parquet",
    log:
        LOGS / "causal_list/{use}/{set}.log",
    conda:
        ENVIRONMENT
    params:
        settings=passage_settings,
    shell:
        "python -m bridgescore.stages causal_list --log {log:q} --out {output:q}"
        " --use {wildcards.use} --name {wildcards.set} --settings {params.settings:q}"


rule causal_read:
    """The costly part: read each sentence alone and in its context."""
    input:
        passages=rules.causal_list.output,
        backbone=rules.fetch_causal_backbone.output,
    output:
        RUN / "causal/readings/{use}/{set}.parquet",
    log:
        LOGS / "causal_read/{use}/{set}.log",
    conda:
        ENVIRONMENT
    resources:
        device=config["embedding"]["device"],
    params:
        settings=lambda wildcards: as_json(CAUSAL, ["precision", "language"]),
    shell:
        "python -m bridgescore.stages causal_read --log {log:q} --out {output:q}"
        " --passages {input.passages:q} --backbone {input.backbone:q}"
        " --settings {params.settings:q} --device {resources.device}"
