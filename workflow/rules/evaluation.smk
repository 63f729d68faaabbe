# Accuracy, on all copies and on the sample that perplexity reads; and further tests of `coherence`.


rule measure:
    """Accuracy on each task, with intervals from a bootstrap over documents."""
    input:
        expand(SCORES, seed=SEEDS, allow_missing=True),
    output:
        RUN / "{test}metrics/{corpus}/{scorer}.parquet",
    log:
        LOGS / "{test}measure/{corpus}/{scorer}.log",
    conda:
        ENVIRONMENT
    params:
        resamples=config["resamples"],
    shell:
        "python -m bridgescore.stages measure --log {log:q} --out {output:q}"
        " --corpus {wildcards.corpus} --scorer {wildcards.scorer}"
        " --scores {input:q} --resamples {params.resamples}"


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
        mem_mb=memory_for(lambda wildcards: [BASELINES["language_model"]]),
        model_cache=str(CACHE / "language-models"),
        device=config["embedding"]["device"],
    shell:
        "python -m bridgescore.stages score_perplexity --log {log:q} --out {output:q}"
        " --model {input.model:q} --sentences {input.sentences:q}"
        " --permutations {input.permutations:q} --cache {resources.model_cache:q}"
        " --device {resources.device}"


# The methods that are set beside perplexity, for each `test`.
SAMPLED = {
    "": methods.compared(plan, BY_NAME["perplexity"].groups, TRAINED, "within"),
    PERTURBED: methods.compared(plan, BY_NAME["perturbations-sample"].groups, TESTED),
}


rule measure_sample:
    """Every method's accuracy on the pairs that the language model has read."""
    input:
        sample=rules.sample.output,
        perplexity=rules.score_perplexity.output,
        scores=lambda wildcards: expand(
            SCORES,
            scorer=[
                scorer for corpus, scorer in SAMPLED[wildcards.test] if corpus == wildcards.corpus
            ],
            seed=SEEDS[0],
            **wildcards,
        ),
    output:
        RUN / "{test}sample/{corpus}/metrics.parquet",
    log:
        LOGS / "{test}measure_sample/{corpus}.log",
    conda:
        ENVIRONMENT
    params:
        resamples=config["resamples"],
    shell:
        "python -m bridgescore.stages measure_sample --log {log:q} --out {output:q}"
        " --sample {input.sample:q} --perplexity {input.perplexity:q} --scores {input.scores:q}"
        " --resamples {params.resamples}"


rule locate:
    """Whether the worst transition of each copy is one that its perturbation made."""
    input:
        model=rules.save_model.output.description,
        sentences=rules.segment.output,
        embeddings=rules.collect.output,
        permutations=rules.perturb.output,
    output:
        RUN / PERTURBED / "locations/{corpus}/{backbone}/{encoder}/seed{seed}.parquet",
    log:
        LOGS / "locate/{corpus}/{backbone}/{encoder}/seed{seed}.log",
    conda:
        ENVIRONMENT
    shell:
        "python -m bridgescore.stages locate --log {log:q} --out {output:q}"
        " --model {input.model:q} --sentences {input.sentences:q}"
        " --embeddings {input.embeddings:q} --permutations {input.permutations:q}"


rule rank_originals:
    """Where each test document stands, by `coherence` and by the paper's chi-square law."""
    input:
        model=rules.save_model.output.description,
        covariance=rules.fit_covariance.output,
        documents=rules.overlap.output.documents,
        sentences=rules.segment.output,
        embeddings=rules.collect.output,
    output:
        RUN / "standings/{corpus}/{backbone}/{encoder}/seed{seed}.parquet",
    log:
        LOGS / "rank_originals/{corpus}/{backbone}/{encoder}/seed{seed}.log",
    conda:
        ENVIRONMENT
    shell:
        "python -m bridgescore.stages rank_originals --log {log:q} --out {output:q}"
        " --model {input.model:q} --covariance {input.covariance:q}"
        " --documents {input.documents:q} --sentences {input.sentences:q}"
        " --embeddings {input.embeddings:q}"


rule ablate:
    """Fit variants of `coherence` to training documents, and score validation documents."""
    input:
        documents=rules.overlap.output.documents,
        embeddings=lambda wildcards: expand(
            rules.collect.output, corpus=plan.ablated_on(wildcards.encoder), **wildcards
        ),
        sentences=lambda wildcards: expand(
            rules.segment.output, corpus=plan.ablated_on(wildcards.encoder), **wildcards
        ),
    output:
        RUN / "ablation/{backbone}/{encoder}.parquet",
    log:
        LOGS / "ablate/{backbone}/{encoder}.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: as_json(
            {
                "backbone": wildcards.backbone,
                "every_variant": f"{wildcards.backbone}/{wildcards.encoder}" == plan.ablated()[0],
                "train_on": plan.train_on(wildcards.encoder),
                "seed": SEEDS[0],
                "resamples": config["resamples"],
            }
        ),
    shell:
        "python -m bridgescore.stages ablate --log {log:q} --out {output:q}"
        " --documents {input.documents:q} --embeddings {input.embeddings:q}"
        " --sentences {input.sentences:q} --settings {params.settings:q}"
