rule identify:
    """The likelihood of each test document under each domain's covariance."""
    input:
        documents=rules.overlap.output.documents,
        trajectories=over(rules.encode.output, plan.identified),
        embeddings=over(rules.collect.output, plan.identified),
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


rule identification:
    """Which domain each test document is taken for: the table, and the confusion matrices."""
    input:
        required(IDENTIFYING, "an encoder that is trained on corpora of several domains"),
        scores=each(rules.identify.output, IDENTIFYING),
        covariances=each(rules.fit_covariance.output, IDENTIFYING),
    output:
        table_files("identification"),
        figure_files("confusion"),
        figure_files("domain-covariances"),
    log:
        LOGS / "identification.log",
    conda:
        ENVIRONMENT
    params:
        settings=table_settings(IDENTIFYING),
        folder=lambda wildcards, output: Path(output[0]).parents[1],
    shell:
        "python -m bridgescore.stages identification --log {log:q} --out {params.folder:q}"
        " --scores {input.scores:q} --covariances {input.covariances:q}"
        " --settings {params.settings:q}"
