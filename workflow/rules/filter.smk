# Scoring and filtering a user's own corpus with a saved model: docs/cluster.md.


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


use rule fetch_filter_model as fetch_filter_screen with:
    input:
        lambda wildcards: plan.sources.model_files({"model": model_folder(FILTER["screen"])}),
    output:
        RUN / "filter/screen.json",
    log:
        LOGS / "fetch_filter_screen.log",
    params:
        settings=lambda wildcards: as_json({"model": FILTER["screen"]}),


rule filter_score:
    """Score one file of a corpus. Its embeddings are not stored."""
    input:
        shard=lambda wildcards: KEPT[wildcards.name],
        model=rules.fetch_filter_model.output,
        screen=rules.fetch_filter_screen.output if "screen" in FILTER else [],
    output:
        RUN / "filter/scores/{name}.parquet",
    log:
        LOGS / "filter_score/{name}.log",
    conda:
        ENVIRONMENT
    threads: lambda wildcards: filtering.threads(workflow.cores, len(FILTERED), config["embedding"]["device"])
    resources:
        device=config["embedding"]["device"],
    params:
        settings=lambda wildcards: as_json(FILTER, filtering.scoring(FILTER)),
    shell:
        "python -m bridgescore.stages filter_score --log {log:q} --out {output:q}"
        " --shard={input.shard:q} --model {input.model:q} --settings {params.settings:q}"
        " --device {resources.device}" + " --screen {input.screen:q}" * ("screen" in FILTER)


rule filter_preview:
    """What each threshold would keep, with samples from either side. Nothing is dropped."""
    input:
        required(FILTERED, "the key `filter`", "cluster.md"),
        expand(rules.filter_score.output, name=FILTERED),
    output:
        RUN / "filter/thresholds.csv",
        RUN / "filter/thresholds.html",
    log:
        LOGS / "filter_preview.log",
    conda:
        ENVIRONMENT
    params:
        config=lambda wildcards: as_json(config, ["run", "data_dir", "filter"]),
        folder=output_folder,
    shell:
        "python -m bridgescore.stages filter_preview --log {log:q} --out {params.folder:q}"
        " --config {params.config:q}"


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


use rule fetch_filter_model as fetch_documents_model with:
    input:
        lambda wildcards: plan.sources.model_files(
            {"model": model_folder(config["documents"]["model"])}
        ),
    output:
        RUN / "documents-model.json",
    log:
        LOGS / "fetch_documents_model.log",
    params:
        settings=lambda wildcards: as_json(config["documents"], filtering.MODEL),


rule documents_score:
    """Score each text of a corpus, whole."""
    input:
        texts=rules.read.output,
        model=rules.fetch_documents_model.output,
    output:
        RUN / "coherence/{corpus}.parquet",
    log:
        LOGS / "documents_score/{corpus}.log",
    conda:
        ENVIRONMENT
    threads: 1024
    resources:
        device=config["embedding"]["device"],
    shell:
        "python -m bridgescore.stages documents_score --log {log:q} --out {output:q}"
        " --texts {input.texts:q} --model {input.model:q} --device {resources.device}"


rule documents_report:
    """Those scores as a table, and a page with their distribution and the weakest texts."""
    input:
        texts=rules.read.output,
        scores=rules.documents_score.output,
    output:
        table=captioned(RUN / "coherence/{corpus}.csv", "documents", "Documents", table="{corpus}"),
        page=captioned(RUN / "coherence/{corpus}.html", "documents", "Documents", page="{corpus}"),
    log:
        LOGS / "documents_report/{corpus}.log",
    conda:
        ENVIRONMENT
    shell:
        "python -m bridgescore.stages documents_report --log {log:q} --out {output.table:q}"
        " --texts {input.texts:q} --scores {input.scores:q}"
