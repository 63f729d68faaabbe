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
    params:
        settings=lambda wildcards: as_json(config["shuffles"]),
    shell:
        "python -m bridgescore.stages permute --log {log:q} --out {output:q}"
        " --corpus {wildcards.corpus} --documents {input:q}"
        " --settings {params.settings:q} --seed {wildcards.seed}"


rule perturb:
    """Draw the test documents' reversed, spliced, repetitive and otherwise damaged copies."""
    input:
        rules.overlap.output.documents,
    output:
        RUN / PERTURBED / "permutations/{corpus}/seed{seed}.parquet",
    log:
        LOGS / "perturb/{corpus}/seed{seed}.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: as_json(config["perturbations"]),
    shell:
        "python -m bridgescore.stages perturb --log {log:q} --out {output:q}"
        " --corpus {wildcards.corpus} --documents {input:q}"
        " --settings {params.settings:q} --seed {wildcards.seed}"


rule list_rated:
    """List a rated corpus's documents as originals with no copies, for the same scorers."""
    input:
        rules.overlap.output.documents,
    output:
        RUN / RATED / "permutations/{corpus}/seed{seed}.parquet",
    log:
        LOGS / "list_rated/{corpus}/seed{seed}.log",
    conda:
        ENVIRONMENT
    shell:
        "python -m bridgescore.stages list_rated --log {log:q} --out {output:q}"
        " --corpus {wildcards.corpus} --documents {input:q} --seed {wildcards.seed}"
