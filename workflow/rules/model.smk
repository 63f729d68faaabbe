rule calibrate:
    """Finish a model directory that `--model` loads, calibrated on validation documents."""
    input:
        documents=rules.overlap.output.documents,
        trajectories=over(rules.encode.output, plan.fitting),
        encoder=rules.train.output.encoder,
        covariance=rules.fit_covariance.output,
        backbone=rules.fetch_backbone.output,
    output:
        MODEL / "model.json",
    log:
        LOGS / "calibrate/{backbone}/{encoder}/seed{seed}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        language=lambda wildcards: plan.language(wildcards.encoder),
    shell:
        "python -m bridgescore.stages calibrate --log {log:q} --out {output:q}"
        " --documents {input.documents:q} --trajectories {input.trajectories:q}"
        " --encoder {input.encoder:q} --covariance {input.covariance:q}"
        " --backbone {input.backbone:q} --language {params.language}"


rule score_model:
    """What `bridgescore score` would give each original and copy."""
    input:
        model=rules.calibrate.output,
        sentences=rules.segment.output,
        embeddings=rules.embed.output,
        permutations=rules.permute.output,
    output:
        RUN / "card/{corpus}/{backbone}/{encoder}/seed{seed}/scores.parquet",
    log:
        LOGS / "score_model/{corpus}/{backbone}/{encoder}/seed{seed}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=30,
    shell:
        "python -m bridgescore.stages score_model --log {log:q} --out {output:q}"
        " --model {input.model:q} --sentences {input.sentences:q}"
        " --embeddings {input.embeddings:q} --permutations {input.permutations:q}"


rule locate:
    """The worst transition of each copy with an inserted sentence, by SPM and by cosine."""
    input:
        model=rules.calibrate.output,
        embeddings=rules.embed.output,
        insertions=rules.insert.output,
    output:
        RUN / "card/{corpus}/{backbone}/{encoder}/seed{seed}/locations.parquet",
    log:
        LOGS / "locate/{corpus}/{backbone}/{encoder}/seed{seed}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=30,
    shell:
        "python -m bridgescore.stages locate --log {log:q} --out {output:q}"
        " --model {input.model:q} --embeddings {input.embeddings:q}"
        " --insertions {input.insertions:q}"


rule card:
    """Each saved model's accuracy and calibration by corpus."""
    input:
        required(WITHIN, WITHIN_NEEDS),
        scores=each(rules.score_model.output, WITHIN),
        locations=each(rules.locate.output, WITHIN),
    output:
        [RUN / f"tables/card.{kind}" for kind in ("csv", "md", "tex")],
    log:
        LOGS / "card.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        settings=table_settings(WITHIN),
        folder=output_folder,
    shell:
        "python -m bridgescore.stages card --log {log:q} --out {params.folder:q}"
        " --scores {input.scores:q} --locations {input.locations:q} --settings {params.settings:q}"
