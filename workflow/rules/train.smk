# Encoders, covariances and `coherence`, and the model folders that hold them.


rule train:
    """Fit an encoder, with its settings and epoch chosen on validation documents."""
    input:
        documents=rules.overlap.output.documents,
        training=lambda wildcards: expand(
            rules.collect.output, corpus=plan.train_on(wildcards.encoder), **wildcards
        ),
        validation=lambda wildcards: expand(
            rules.collect.output, corpus=plan.choose_on(wildcards.encoder), **wildcards
        ),
    output:
        encoder=MODEL / "encoder.safetensors",
        curves=MODEL / "curves.parquet",
    log:
        LOGS / "train/{backbone}/{encoder}/seed{seed}.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: as_json(config["encoders"][wildcards.encoder], without=USES),
        tasks=lambda wildcards: plan.selection(wildcards.encoder),
        shrinkage=config["shrinkage"],
    shell:
        "python -m bridgescore.stages train --log {log:q} --out {output.encoder:q}"
        " --curves {output.curves:q} --documents {input.documents:q}"
        " --training {input.training:q} --validation {input.validation:q}"
        " --settings {params.settings:q} --tasks {params.tasks}"
        " --shrinkage {params.shrinkage} --seed {wildcards.seed}"


rule encode:
    """Map a corpus's embeddings to trajectories."""
    input:
        embeddings=rules.collect.output,
        encoder=rules.train.output.encoder,
    output:
        RUN / "trajectories/{corpus}/{backbone}/{encoder}/seed{seed}.parquet",
    log:
        LOGS / "encode/{corpus}/{backbone}/{encoder}/seed{seed}.log",
    conda:
        ENVIRONMENT
    shell:
        "python -m bridgescore.stages encode --log {log:q} --out {output:q}"
        " --corpus {wildcards.corpus} --embeddings {input.embeddings:q}"
        " --encoder {input.encoder:q}"


rule fit_covariance:
    """Estimate each domain's covariance from its training documents."""
    input:
        documents=rules.overlap.output.documents,
        trajectories=lambda wildcards: expand(
            rules.encode.output, corpus=plan.train_on(wildcards.encoder), **wildcards
        ),
    output:
        MODEL / "covariance.parquet",
    log:
        LOGS / "fit_covariance/{backbone}/{encoder}/seed{seed}.log",
    conda:
        ENVIRONMENT
    params:
        shrinkage=config["shrinkage"],
    shell:
        "python -m bridgescore.stages fit_covariance --log {log:q} --out {output:q}"
        " --documents {input.documents:q} --trajectories {input.trajectories:q}"
        " --shrinkage {params.shrinkage}"


rule fit_coherence:
    """Fit `coherence` to documents and their perturbed copies, and calibrate it across five folds."""
    input:
        documents=rules.overlap.output.documents,
        embeddings=lambda wildcards: expand(
            rules.collect.output, corpus=plan.fitting(wildcards.encoder), **wildcards
        ),
        sentences=lambda wildcards: expand(
            rules.segment.output, corpus=plan.fitting(wildcards.encoder), **wildcards
        ),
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
        coherence=lambda wildcards: expand(
            rules.fit_coherence.output,
            backbone=wildcards.backbone,
            encoder=encoder_of(plan.coherence_of(f"{wildcards.backbone}/{wildcards.encoder}")),
            seed=wildcards.seed,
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
