rule pair:
    """One human and one machine answer to each question; mark like lengths, and the sample."""
    input:
        documents=rules.overlap.output.documents,
        sentences=rules.segment.output,
    output:
        RUN / "answers/{corpus}/pairs.parquet",
    log:
        LOGS / "pair/{corpus}.log",
    conda:
        ENVIRONMENT
    params:
        sample=BASELINES["sample"]["questions"],
    shell:
        "python -m bridgescore.stages pair --log {log:q} --out {output:q}"
        " --documents {input.documents:q} --sentences {input.sentences:q} --sample {params.sample}"


rule score_answers:
    """SPM and BBScore of each test answer, under the training, human and machine covariances."""
    input:
        pairs=rules.pair.output,
        trajectories=rules.encode.output,
        covariance=rules.fit_covariance.output,
    output:
        RUN / "answers/{corpus}/{backbone}/{encoder}/seed{seed}.parquet",
    log:
        LOGS / "score_answers/{corpus}/{backbone}/{encoder}/seed{seed}.log",
    conda:
        ENVIRONMENT
    params:
        shrinkage=config["shrinkage"],
    shell:
        "python -m bridgescore.stages score_answers --log {log:q} --out {output:q}"
        " --pairs {input.pairs:q} --trajectories {input.trajectories:q}"
        " --covariance {input.covariance:q} --shrinkage {params.shrinkage}"


rule score_detectors:
    """Baselines: log-likelihood, DetectGPT and Fast-DetectGPT on the sampled answers."""
    input:
        pairs=rules.pair.output,
        sentences=rules.segment.output,
        model=expand(rules.fetch_baseline_model.output, use="language_model"),
        mask_model=expand(rules.fetch_baseline_model.output, use="mask_model"),
    output:
        RUN / "answers/{corpus}/detectors.parquet",
    log:
        LOGS / "score_detectors/{corpus}.log",
    conda:
        ENVIRONMENT
    threads: 1024
    resources:
        model_cache=str(CACHE / "language-models"),
        device=config["embedding"]["device"],
    params:
        perturbations=BASELINES["perturbations"],
    shell:
        "python -m bridgescore.stages score_detectors --log {log:q} --out {output:q}"
        " --pairs {input.pairs:q} --sentences {input.sentences:q} --model {input.model:q}"
        " --mask-model {input.mask_model:q} --perturbations {params.perturbations}"
        " --cache {resources.model_cache:q} --device {resources.device}"


rule detection:
    """Human against machine answers on all test pairs, and the grid of covariances."""
    input:
        required(ANSWERED, ANSWER_NEEDS),
        pairs=expand(rules.pair.output, corpus=plan.tested("answers")),
        scores=each(rules.score_answers.output, ANSWERED),
    output:
        table_files("detection", "detection-grid"),
    log:
        LOGS / "detection.log",
    conda:
        ENVIRONMENT
    params:
        settings=table_settings(ANSWERED, remark=plan.training_note("answers")),
        folder=output_folder,
    shell:
        "python -m bridgescore.stages detection --log {log:q} --out {params.folder:q}"
        " --pairs {input.pairs:q} --scores {input.scores:q} --settings {params.settings:q}"


rule detectors:
    """The same on a sample, with the detectors that ask a language model."""
    input:
        required(ANSWERED, ANSWER_NEEDS),
        pairs=rules.detection.input.pairs,
        scores=rules.detection.input.scores,
        detectors=expand(rules.score_detectors.output, corpus=plan.tested("answers")),
    output:
        table_files("detectors"),
    log:
        LOGS / "detectors.log",
    conda:
        ENVIRONMENT
    params:
        settings=table_settings(ANSWERED, remark=plan.training_note("answers")),
        folder=output_folder,
    shell:
        "python -m bridgescore.stages detectors --log {log:q} --out {params.folder:q}"
        " --pairs {input.pairs:q} --scores {input.scores:q} --detectors {input.detectors:q}"
        " --settings {params.settings:q}"


rule cost:
    """What each detector spends on an answer, side by side and with no cache."""
    input:
        required(ANSWERED, ANSWER_NEEDS),
        pairs=rules.detection.input.pairs[:1],
        sentences=expand(rules.segment.output, corpus=plan.tested("answers")[:1]),
        encoders=each(rules.train.output.encoder, TIMED, SEEDS[:1]),
        covariances=each(rules.fit_covariance.output, TIMED, SEEDS[:1]),
        model=expand(rules.fetch_baseline_model.output, use="language_model"),
        mask_model=expand(rules.fetch_baseline_model.output, use="mask_model"),
    output:
        table_files("cost"),
    log:
        LOGS / "cost.log",
    conda:
        ENVIRONMENT
    threads: 1024  # for torch; numpy gets one, as its idle threads would spin against these
    resources:
        device=config["embedding"]["device"],
    params:
        settings=table_settings(
            models=[model for _, model in TIMED], perturbations=BASELINES["perturbations"]
        ),
        folder=output_folder,
    shell:
        "OPENBLAS_NUM_THREADS=1"
        " python -m bridgescore.stages cost --log {log:q} --out {params.folder:q}"
        " --pairs {input.pairs:q} --sentences {input.sentences:q} --encoders {input.encoders:q}"
        " --covariances {input.covariances:q} --model {input.model:q}"
        " --mask-model {input.mask_model:q} --settings {params.settings:q}"
        " --device {resources.device}"
