rule fit_coherence:
    """Fit `coherence` to sound documents and damaged copies, and calibrate it across five folds."""
    input:
        documents=rules.overlap.output.documents,
        embeddings=over(rules.collect.output, plan.fitting),
        sentences=over(rules.segment.output, plan.fitting),
    output:
        RUN / "coherence/{backbone}/{encoder}/seed{seed}.safetensors",
    log:
        LOGS / "fit_coherence/{backbone}/{encoder}/seed{seed}.log",
    conda:
        ENVIRONMENT
    params:
        train_on=lambda wildcards: plan.train_on(wildcards.encoder),
    shell:
        "python -m bridgescore.stages fit_coherence --log {log:q} --out {output:q}"
        " --documents {input.documents:q} --embeddings {input.embeddings:q}"
        " --sentences {input.sentences:q} --train-on {params.train_on} --seed {wildcards.seed}"


rule save_model:
    """Finish a model directory that `--model` loads."""
    input:
        encoder=rules.train.output.encoder,
        covariance=rules.fit_covariance.output,
        coherence=lambda wildcards: each(
            rules.fit_coherence.output,
            [(None, plan.coherence_of(f"{wildcards.backbone}/{wildcards.encoder}"))],
            [wildcards.seed],
        ),
        backbone=rules.fetch_backbone.output,
    output:
        description=MODEL / "model.json",
        coherence=MODEL / "coherence.safetensors",
    log:
        LOGS / "save_model/{backbone}/{encoder}/seed{seed}.log",
    conda:
        ENVIRONMENT
    params:
        language=lambda wildcards: plan.language(wildcards.encoder),
    shell:
        "python -m bridgescore.stages save_model --log {log:q} --out {output.coherence:q}"
        " --description {output.description:q} --encoder {input.encoder:q}"
        " --covariance {input.covariance:q} --coherence {input.coherence:q}"
        " --backbone {input.backbone:q} --language {params.language}"


rule score_coherence:
    """The `coherence` that `bridgescore score` would give each original and copy."""
    input:
        coherence=rules.fit_coherence.output,
        sentences=rules.segment.output,
        embeddings=rules.collect.output,
        permutations=PERMUTATIONS,
    output:
        RUN / "{test}scores/{corpus}/{backbone}/{encoder}/coherence/seed{seed}.parquet",
    log:
        LOGS / "{test}score/{corpus}/{backbone}/{encoder}/coherence/seed{seed}.log",
    conda:
        ENVIRONMENT
    shell:
        "python -m bridgescore.stages score_coherence --log {log:q} --out {output:q}"
        " --coherence {input.coherence:q} --sentences {input.sentences:q}"
        " --embeddings {input.embeddings:q} --permutations {input.permutations:q}"
