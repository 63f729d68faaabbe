rule parse:
    """Find the nouns of each sentence and their grammatical roles."""
    input:
        sentences=rules.segment.output,
        parser=plan.sources.parser(),
    output:
        RUN / "entities/{corpus}.parquet",
    log:
        LOGS / "parse/{corpus}.log",
    conda:
        str(ROOT / "envs/parser.yaml")
    shell:
        "python -m bridgescore.stages parse --log {log:q} --out {output:q}"
        " --sentences {input.sentences:q} --parser {input.parser:q}"


rule train_grid:
    """Fit the Entity Grid's rankers."""
    input:
        documents=rules.overlap.output.documents,
        entities=over(rules.parse.output, plan.fitting),
    output:
        RUN / "baselines/entity-grid/seed{seed}.safetensors",
    log:
        LOGS / "train_grid/seed{seed}.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: as_json(BASELINES["entity_grid"], without=["parser"]),
    shell:
        "python -m bridgescore.stages train_grid --log {log:q} --out {output:q}"
        " --documents {input.documents:q} --entities {input.entities:q}"
        " --settings {params.settings:q} --seed {wildcards.seed}"


rule score_grid:
    """Baseline: the Entity Grid."""
    input:
        ranker=rules.train_grid.output,
        entities=rules.parse.output,
        permutations=PERMUTATIONS,
    output:
        RUN / "{test}scores/{corpus}/entity-grid/seed{seed}.parquet",
    log:
        LOGS / "{test}score/{corpus}/entity-grid/seed{seed}.log",
    conda:
        ENVIRONMENT
    shell:
        "python -m bridgescore.stages score_grid --log {log:q} --out {output:q}"
        " --ranker {input.ranker:q} --entities {input.entities:q}"
        " --permutations {input.permutations:q}"


rule train_unified:
    """Train Unified Coherence on a frozen backbone's sentence vectors."""
    input:
        documents=rules.overlap.output.documents,
        embeddings=over(rules.collect.output, plan.fitting),
    output:
        RUN / "baselines/{backbone}/unified/seed{seed}.safetensors",
    log:
        LOGS / "train_unified/{backbone}/seed{seed}.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: as_json(BASELINES["unified"], without=["backbones"]),
    shell:
        "python -m bridgescore.stages train_unified --log {log:q} --out {output:q}"
        " --documents {input.documents:q} --embeddings {input.embeddings:q}"
        " --settings {params.settings:q} --seed {wildcards.seed}"


rule score_unified:
    """Baseline: Unified Coherence."""
    input:
        ranker=rules.train_unified.output,
        embeddings=rules.collect.output,
        permutations=PERMUTATIONS,
    output:
        RUN / "{test}scores/{corpus}/{backbone}/unified/seed{seed}.parquet",
    log:
        LOGS / "{test}score/{corpus}/{backbone}/unified/seed{seed}.log",
    conda:
        ENVIRONMENT
    shell:
        "python -m bridgescore.stages score_unified --log {log:q} --out {output:q}"
        " --ranker {input.ranker:q} --embeddings {input.embeddings:q}"
        " --permutations {input.permutations:q}"


rule sample:
    """Draw the few documents and copies that a language model has time to read."""
    input:
        permutations=expand(PERMUTATIONS, seed=SEEDS[0], allow_missing=True),
        documents=rules.overlap.output.documents,
    output:
        RUN / "{test}sample/{corpus}/permutations.parquet",
    log:
        LOGS / "{test}sample/{corpus}.log",
    conda:
        ENVIRONMENT
    params:
        most=lambda wildcards: BASELINES["sample"][
            "rated" if wildcards.test == RATED else "documents"
        ],
        seed=config["shuffles"]["seed"],
        copies=BASELINES["sample"]["copies"],
    shell:
        "python -m bridgescore.stages sample --log {log:q} --out {output:q}"
        " --permutations {input.permutations:q} --documents {input.documents:q}"
        " --count {params.most} --copies {params.copies} --seed {params.seed}"


rule score_perplexity:
    """Baseline: a language model's perplexity on each sampled original and copy."""
    input:
        model=expand(rules.fetch_baseline_model.output, use="language_model"),
        sentences=rules.segment.output,
        permutations=rules.sample.output,
    output:
        RUN / "{test}sample/{corpus}/perplexity.parquet",
    log:
        LOGS / "{test}score_perplexity/{corpus}.log",
    conda:
        ENVIRONMENT
    threads: 1024
    resources:
        model_cache=str(CACHE / "language-models"),
        device=config["embedding"]["device"],
    shell:
        "python -m bridgescore.stages score_perplexity --log {log:q} --out {output:q}"
        " --model {input.model:q} --sentences {input.sentences:q}"
        " --permutations {input.permutations:q} --cache {resources.model_cache:q}"
        " --device {resources.device}"


rule measure_sample:
    """Every method's accuracy on the pairs that the language model has read."""
    input:
        sample=rules.sample.output,
        perplexity=rules.score_perplexity.output,
        scores=lambda wildcards: each(SCORES, contenders(wildcards), SEEDS[:1], wildcards.test),
    output:
        RUN / "{test}sample/{corpus}/metrics.parquet",
    log:
        LOGS / "{test}measure_sample/{corpus}.log",
    conda:
        ENVIRONMENT
    params:
        scorers=lambda wildcards: [scorer for _, scorer in contenders(wildcards)],
        resamples=config["resamples"],
    shell:
        "python -m bridgescore.stages measure_sample --log {log:q} --out {output:q}"
        " --sample {input.sample:q} --perplexity {input.perplexity:q} --scores {input.scores:q}"
        " --scorers {params.scorers} --resamples {params.resamples}"
