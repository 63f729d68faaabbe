rule fit_covariance:
    """Estimate each domain's covariance from its training documents."""
    input:
        documents=rules.overlap.output.documents,
        trajectories=over(rules.encode.output, plan.train_on),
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
