rule tables:
    """The paper's tables, as long CSV, Markdown and LaTeX."""
    input:
        each(rules.measure.output, lineups.plain(plan), [None]),
        required(WITHIN, WITHIN_NEEDS),
    output:
        table_files(*QUICK_TABLES),
    log:
        LOGS / "tables.log",
    conda:
        ENVIRONMENT
    params:
        settings=table_settings(tables=QUICK_TABLES),
        folder=output_folder,
    shell:
        "python -m bridgescore.stages tables --log {log:q} --out {params.folder:q}"
        " --metrics {input:q} --settings {params.settings:q}"


rule figures:
    """The figures of each corpus and backbone, as PDF and PNG."""
    input:
        required(WITHIN, WITHIN_NEEDS),
        scores=drawn(rules.score.output),
        trajectories=drawn(rules.encode.output),
        permutations=drawn(rules.permute.output),
        covariances=drawn(rules.fit_covariance.output),
        curves=drawn(rules.train.output.curves),
    output:
        [
            file
            for corpus, backbone in dict.fromkeys((c, backbone_of(m)) for c, m in WITHIN)
            for name in FIGURES
            for file in figure_files(name, corpus, backbone)
        ],
    log:
        LOGS / "figures.log",
    conda:
        ENVIRONMENT
    params:
        settings=figure_settings,
        folder=lambda wildcards, output: Path(output[0]).parents[2],
    shell:
        "python -m bridgescore.stages figures --log {log:q} --out {params.folder:q}"
        " --scores {input.scores:q} --trajectories {input.trajectories:q}"
        " --permutations {input.permutations:q} --covariances {input.covariances:q}"
        " --curves {input.curves:q} --settings {params.settings:q}"


rule timing:
    """SPM's time against a document's length, beside that of the paper's dense formula."""
    output:
        figure_files("timing"),
        RUN / "tables/timing.csv",
    log:
        LOGS / "timing.log",
    conda:
        ENVIRONMENT
    threads: 1024  # so that no other job disturbs it; it uses one, as numpy's and scipy's collide
    params:
        folder=lambda wildcards, output: Path(output[0]).parents[1],
    shell:
        "OMP_NUM_THREADS=1 python -m bridgescore.stages timing --log {log:q} --out {params.folder:q}"


rule summary:
    """Which documents were used, left out or cut, and which settings were chosen."""
    input:
        required(WITHIN, WITHIN_NEEDS),
        documents=rules.overlap.output.documents,
        overlap=rules.overlap.output.listing,
        permutations=expand(
            rules.permute.output, corpus=plan.tested("within", "across"), seed=SEEDS
        ),
        embeddings=each(rules.collect.output, plan.embedded(), [None]),
        curves=each(rules.train.output.curves, EVERY_MODEL),
    output:
        [captioned(RUN / f"summary/{name}.csv", name, "Summary", list=name) for name in SUMMARIES],
    log:
        LOGS / "summary.log",
    conda:
        ENVIRONMENT
    params:
        folder=output_folder,
    shell:
        "python -m bridgescore.stages summary --log {log:q} --out {params.folder:q}"
        " --documents {input.documents:q} --permutations {input.permutations:q}"
        " --embeddings {input.embeddings:q} --curves {input.curves:q}"
        " --overlap {input.overlap:q}"
