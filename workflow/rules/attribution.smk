# Who wrote a text, and which domain it is from.

DETECTORS_MEMORY = memory_for(lambda _: [BASELINES["language_model"], BASELINES["mask_model"]])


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
        mem_mb=DETECTORS_MEMORY,
        model_cache=str(CACHE / "language-models"),
        device=config["embedding"]["device"],
    params:
        perturbations=BASELINES["perturbations"],
    shell:
        "python -m bridgescore.stages score_detectors --log {log:q} --out {output:q}"
        " --pairs {input.pairs:q} --sentences {input.sentences:q} --model {input.model:q}"
        " --mask-model {input.mask_model:q} --perturbations {params.perturbations}"
        " --cache {resources.model_cache:q} --device {resources.device}"


rule cost:
    """What each detector spends on an answer, side by side and with no cache."""
    input:
        required(plan.results("answers"), ANSWER_NEEDS),
        pairs=expand(rules.pair.output, corpus=plan.tested("answers")[:1]),
        sentences=expand(rules.segment.output, corpus=plan.tested("answers")[:1]),
        encoders=expand(rules.train.output.encoder, zip, **columns(methods.timed(plan), SEEDS[:1])),
        covariances=expand(
            rules.fit_covariance.output, zip, **columns(methods.timed(plan), SEEDS[:1])
        ),
        model=expand(rules.fetch_baseline_model.output, use="language_model"),
        mask_model=expand(rules.fetch_baseline_model.output, use="mask_model"),
    output:
        table_files(BY_NAME["cost"], config["embedding"]),
    log:
        LOGS / "cost.log",
    conda:
        ENVIRONMENT
    threads: 1024  # for torch; numpy gets one, as its idle threads would spin against these
    resources:
        mem_mb=DETECTORS_MEMORY,
        device=config["embedding"]["device"],
    params:
        settings=lambda wildcards: as_json(
            config | BASELINES, ["resamples", "note", "perturbations"]
        ),
        folder=output_folder,
    shell:
        "OPENBLAS_NUM_THREADS=1"
        " python -m bridgescore.stages cost --log {log:q} --out {params.folder:q}"
        " --pairs {input.pairs:q} --sentences {input.sentences:q} --encoders {input.encoders:q}"
        " --covariances {input.covariances:q} --model {input.model:q}"
        " --mask-model {input.mask_model:q} --settings {params.settings:q}"
        " --device {resources.device}"


rule identify:
    """The likelihood of each test document under each domain's covariance."""
    input:
        documents=rules.overlap.output.documents,
        trajectories=lambda wildcards: expand(
            rules.encode.output, corpus=plan.identified(wildcards.encoder), **wildcards
        ),
        embeddings=lambda wildcards: expand(
            rules.collect.output, corpus=plan.identified(wildcards.encoder), **wildcards
        ),
        covariance=rules.fit_covariance.output,
    output:
        RUN / "domains/{backbone}/{encoder}/seed{seed}.parquet",
    log:
        LOGS / "identify/{backbone}/{encoder}/seed{seed}.log",
    conda:
        ENVIRONMENT
    shell:
        "python -m bridgescore.stages identify --log {log:q} --out {output:q}"
        " --documents {input.documents:q} --trajectories {input.trajectories:q}"
        " --embeddings {input.embeddings:q} --covariance {input.covariance:q}"
