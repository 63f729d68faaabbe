rule permute:
    """Draw the test documents' shuffled copies, as index arrays that all methods share."""
    input:
        rules.overlap.output.documents,
    output:
        RUN / "permutations/{corpus}/seed{seed}.parquet",
    log:
        LOGS / "permute/{corpus}/seed{seed}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        settings=lambda wildcards: as_json(config["shuffles"]),
    shell:
        "python -m bridgescore.stages permute --log {log:q} --out {output:q}"
        " --corpus {wildcards.corpus} --documents {input:q}"
        " --settings {params.settings:q} --seed {wildcards.seed}"


rule insert:
    """Draw copies of the test documents with one sentence of another put in, as indices."""
    input:
        rules.overlap.output.documents,
    output:
        RUN / "insertions/{corpus}/seed{seed}.parquet",
    log:
        LOGS / "insert/{corpus}/seed{seed}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        settings=lambda wildcards: as_json(config["shuffles"], ["seed", "copies"]),
    shell:
        "python -m bridgescore.stages insert --log {log:q} --out {output:q}"
        " --corpus {wildcards.corpus} --documents {input:q}"
        " --settings {params.settings:q} --seed {wildcards.seed}"
