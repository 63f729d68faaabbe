# Filtering a user's own corpus with a saved model: docs/cluster.md.


rule fetch_filter_model:
    """Check the saved model, and fetch its backbone."""
    input:
        plan.sources.model_files({"model": model_folder(FILTER["model"])})
        if "model" in FILTER
        else [],
    output:
        RUN / "filter/model.json",
    log:
        LOGS / "fetch_filter_model.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: as_json(FILTER, filtering.MODEL),
    shell:
        "python -m bridgescore.stages fetch_filter_model --log {log:q} --out {output:q}"
        " --settings {params.settings:q}"


rule filter_score:
    """Score one file of a corpus. Its embeddings are not stored."""
    input:
        shard=lambda wildcards: KEPT[wildcards.name],
        model=rules.fetch_filter_model.output,
    output:
        RUN / "filter/scores/{name}.parquet",
    log:
        LOGS / "filter_score/{name}.log",
    conda:
        ENVIRONMENT
    threads: 1024
    resources:
        device=config["embedding"]["device"],
    params:
        settings=lambda wildcards: as_json(FILTER, filtering.READING),
    shell:
        "python -m bridgescore.stages filter_score --log {log:q} --out {output:q}"
        " --shard={input.shard:q} --model {input.model:q} --settings {params.settings:q}"
        " --device {resources.device}"


rule filter_keep:
    """Copy one file, with only the texts that pass."""
    input:
        shard=lambda wildcards: KEPT[wildcards.name],
        scores=rules.filter_score.output,
    output:
        RUN / "filter/kept/{name}",
    log:
        LOGS / "filter_keep/{name}.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: as_json(FILTER, filtering.RULE),
    shell:
        "python -m bridgescore.stages filter_keep --log {log:q} --out {output:q}"
        " --shard={input.shard:q} --scores {input.scores:q} --settings {params.settings:q}"


rule filter_summary:
    """How many texts of each file were kept."""
    input:
        required(FILTERED, "the key `filter`", "cluster.md"),
        expand(rules.filter_score.output, name=FILTERED),
        expand(rules.filter_keep.output, name=FILTERED),
    output:
        RUN / "filter/summary.csv",
    log:
        LOGS / "filter_summary.log",
    conda:
        ENVIRONMENT
    params:
        config=lambda wildcards: as_json(config, ["run", "data_dir", "filter"]),
        scores=lambda wildcards, output: Path(output[0]).with_name("scores"),
    shell:
        "python -m bridgescore.stages filter_summary --log {log:q} --out {output:q}"
        " --scores {params.scores:q} --config {params.config:q}"
