rule segment:
    """Find sentences and their offsets; cut long texts into passages if asked."""
    input:
        rules.read.output,
    output:
        RUN / "sentences/{corpus}.parquet",
    log:
        LOGS / "segment/{corpus}.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: as_json(plan.corpora[wildcards.corpus], ["language", "passages"]),
    shell:
        "python -m bridgescore.stages segment --log {log:q} --out {output:q}"
        " --corpus {wildcards.corpus} --texts {input:q} --settings {params.settings:q}"


rule split:
    """Assign splits; mark what is too short, repeated or flawed."""
    input:
        expand(rules.segment.output, corpus=plan.corpora),
    output:
        RUN / "splits.parquet",
    log:
        LOGS / "split.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: as_json(plan.split_settings()),
    shell:
        "python -m bridgescore.stages split --log {log:q} --out {output:q}"
        " --sentences {input:q} --settings {params.settings:q}"


rule overlap:
    """Leave out what recurs in a more protected split. Every result starts from its list."""
    input:
        splits=rules.split.output,
        sentences=rules.split.input,
    output:
        documents=RUN / "documents.parquet",
        listing=RUN / "overlap.parquet",
    log:
        LOGS / "overlap.log",
    conda:
        ENVIRONMENT
    params:
        needs=lambda wildcards: as_json({name: plan.splits(name) for name in plan.corpora}),
    shell:
        "python -m bridgescore.stages overlap --log {log:q} --out {output.documents:q}"
        " --listing {output.listing:q} --splits {input.splits:q}"
        " --sentences {input.sentences:q} --needs {params.needs:q}"
