rule score:
    """SPM, the log-likelihood and BBScore of each original and copy."""
    input:
        trajectories=rules.encode.output,
        covariance=rules.fit_covariance.output,
        permutations=PERMUTATIONS,
    output:
        RUN / "{test}scores/{corpus}/{backbone}/{encoder}/seed{seed}.parquet",
    log:
        LOGS / "{test}score/{corpus}/{backbone}/{encoder}/seed{seed}.log",
    conda:
        ENVIRONMENT
    params:
        domain=lambda wildcards: plan.domain(wildcards.corpus),
    shell:
        "python -m bridgescore.stages score --log {log:q} --out {output:q}"
        " --trajectories {input.trajectories:q} --covariance {input.covariance:q}"
        " --domain {params.domain} --permutations {input.permutations:q}"


rule score_cosine:
    """Baseline: the cosine of neighbouring sentences."""
    input:
        embeddings=rules.collect.output,
        permutations=PERMUTATIONS,
    output:
        RUN / "{test}scores/{corpus}/{backbone}/cosine/seed{seed}.parquet",
    log:
        LOGS / "{test}score/{corpus}/{backbone}/cosine/seed{seed}.log",
    conda:
        ENVIRONMENT
    shell:
        "python -m bridgescore.stages score_cosine --log {log:q} --out {output:q}"
        " --embeddings {input.embeddings:q} --permutations {input.permutations:q}"


rule score_length:
    """Baseline: the number of sentences."""
    input:
        PERMUTATIONS,
    output:
        RUN / "{test}scores/{corpus}/length/seed{seed}.parquet",
    log:
        LOGS / "{test}score/{corpus}/length/seed{seed}.log",
    conda:
        ENVIRONMENT
    shell:
        "python -m bridgescore.stages score_length --log {log:q} --out {output:q}"
        " --permutations {input:q}"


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
