# Language models, and the sentence vectors that they give.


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
        settings=lambda wildcards: as_json(config["backbones"][wildcards.backbone], NAMING),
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
        settings=lambda wildcards: as_json(BASELINES[wildcards.use], NAMING),


rule embed:
    """Pass one shard of the distinct sentences that the cache lacks through a frozen backbone."""
    input:
        sentences=rules.segment.output,
        backbone=rules.fetch_backbone.output,
    output:
        RUN / "embedded/{corpus}/{backbone}/{shard}-of-{shards}.json",
    log:
        LOGS / "embed/{corpus}/{backbone}/{shard}-of-{shards}.log",
    conda:
        ENVIRONMENT
    # Snakemake lowers this to --cores. One job then takes every core, so that only one copy
    # of a model is ever in memory. (`workflow.cores` would make --report ask for --cores.)
    threads: 1024
    # These do not change the vectors, and a changed resource reruns nothing.
    resources:
        mem_mb=memory_for(lambda wildcards: [config["backbones"][wildcards.backbone]]),
        embedding_cache=str(CACHE / "embeddings"),
        device=config["embedding"]["device"],
        token_budget=config["embedding"].get("token_budget", 0),
    params:
        settings=lambda wildcards: as_json(
            config["backbones"][wildcards.backbone], ["layer", "max_tokens", "precision"]
        ),
    shell:
        "python -m bridgescore.stages embed --log {log:q} --out {output:q}"
        " --sentences {input.sentences:q} --backbone {input.backbone:q}"
        " --shard {wildcards.shard} --shards {wildcards.shards}"
        " --settings {params.settings:q} --cache {resources.embedding_cache:q}"
        " --device {resources.device} --token-budget {resources.token_budget}"


rule collect:
    """Copy a corpus's vectors from the cache, in the order of its documents."""
    input:
        sentences=rules.segment.output,
        embedded=expand(
            rules.embed.output, shard=range(1, SHARDS + 1), shards=SHARDS, allow_missing=True
        ),
    output:
        directory(RUN / "embeddings/{corpus}/{backbone}"),
    log:
        LOGS / "collect/{corpus}/{backbone}.log",
    conda:
        ENVIRONMENT
    resources:
        embedding_cache=str(CACHE / "embeddings"),
    params:
        pooling=lambda wildcards: config["backbones"][wildcards.backbone]["pooling"],
    shell:
        "python -m bridgescore.stages collect --log {log:q} --out {output:q}"
        " --sentences {input.sentences:q} --embedded {input.embedded:q}"
        " --pooling {params.pooling} --cache {resources.embedding_cache:q}"
