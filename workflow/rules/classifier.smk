rule train_classifier:
    """Fit the perceptrons that rank by a score and its moving windows."""
    input:
        documents=rules.overlap.output.documents,
        trajectories=over(rules.encode.output, plan.fitting),
        covariance=rules.fit_covariance.output,
    output:
        RUN / "classifiers/{backbone}/{encoder}/{score}/seed{seed}.safetensors",
    log:
        LOGS / "train_classifier/{backbone}/{encoder}/{score}/seed{seed}.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: as_json(config["classifier"], without=["models"]),
    shell:
        "python -m bridgescore.stages train_classifier --log {log:q} --out {output:q}"
        " --documents {input.documents:q} --trajectories {input.trajectories:q}"
        " --covariance {input.covariance:q} --score {wildcards.score}"
        " --settings {params.settings:q} --seed {wildcards.seed}"


rule score_classifier:
    """SPM+CLS or BBScore+CLS of each original and copy."""
    input:
        classifier=rules.train_classifier.output,
        trajectories=rules.encode.output,
        covariance=rules.fit_covariance.output,
        permutations=PERMUTATIONS,
    output:
        RUN / "{test}scores/{corpus}/{backbone}/{encoder}/{score}+cls/seed{seed}.parquet",
    log:
        LOGS / "{test}score/{corpus}/{backbone}/{encoder}/{score}+cls/seed{seed}.log",
    conda:
        ENVIRONMENT
    params:
        domain=lambda wildcards: plan.domain(wildcards.corpus),
    shell:
        "python -m bridgescore.stages score_classifier --log {log:q} --out {output:q}"
        " --classifiers {input.classifier:q} --trajectories {input.trajectories:q}"
        " --covariance {input.covariance:q} --domain {params.domain}"
        " --permutations {input.permutations:q}"
