rule download:
    """Fetch a source that is pinned by URL and sha256."""
    output:
        CACHE / "downloads/{sha256}/{name}",
    log:
        CACHE / "logs/download/{sha256}/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        url=lambda wildcards, output: plan.sources.url(Path(output[0])),
    shell:
        "python -m bridgescore.stages download --log {log:q} --out {output:q}"
        " --url {params.url:q} --sha256 {wildcards.sha256}"


rule fetch_backbone:
    """Fetch a language model, and record its revision."""
    input:
        lambda wildcards: plan.sources.model_files(config["backbones"][wildcards.backbone]),
    output:
        RUN / "backbones/{backbone}.json",
    log:
        LOGS / "fetch_backbone/{backbone}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: as_json(
            config["backbones"][wildcards.backbone], ["model", "revision"]
        ),
    shell:
        "python -m bridgescore.stages fetch_backbone --log {log:q} --out {output:q}"
        " --settings {params.settings:q}"


use rule fetch_backbone as fetch_baseline_model with:
    input:
        lambda wildcards: plan.sources.model_files(BASELINES[wildcards.use]),
    output:
        RUN / "baselines/{use}.json",
    log:
        LOGS / "fetch_baseline_model/{use}.log",
    params:
        settings=lambda wildcards: as_json(BASELINES[wildcards.use]),


rule read:
    """Read a corpus's sources, in whatever format, into one table."""
    input:
        lambda wildcards: plan.sources.files(wildcards.corpus),
    output:
        RUN / "texts/{corpus}.parquet",
    log:
        LOGS / "read/{corpus}.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: as_json({"sources": plan.sources.of(wildcards.corpus)}),
    shell:
        "python -m bridgescore.stages read --log {log:q} --out {output:q}"
        " --settings {params.settings:q}"
