# From sources to documents, with their splits, perturbed copies and parses.


rule download:
    """Fetch a source that is pinned by URL and sha256."""
    output:
        CACHE / "downloads/{sha256}/{name}",
    log:
        CACHE / "logs/download/{sha256}/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        url=lambda wildcards, output: plan.sources.url(Path(output[0])),
    shell:
        "python -m bridgescore.stages download --log {log:q} --out {output:q}"
        " --url {params.url:q} --sha256 {wildcards.sha256}"


rule read:
    """Read a corpus's sources, in whatever format, into one table."""
    input:
        lambda wildcards: plan.sources.files(wildcards.corpus),
    output:
        RUN / "texts/{corpus}.parquet",
    log:
        LOGS / "read/{corpus}.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: as_json({"sources": plan.sources.of(wildcards.corpus)}),
    shell:
        "python -m bridgescore.stages read --log {log:q} --out {output:q}"
        " --settings {params.settings:q}"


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
    """Draw the test documents' reversed, spliced, repetitive and otherwise perturbed copies."""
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


rule parse:
    """Find the nouns of each sentence and their grammatical roles."""
    input:
        sentences=rules.segment.output,
        parser=plan.sources.parser(),
    output:
        RUN / "entities/{corpus}.parquet",
    log:
        LOGS / "parse/{corpus}.log",
    conda:
        str(ROOT / "envs/parser.yaml")
    shell:
        "python -m bridgescore.stages parse --log {log:q} --out {output:q}"
        " --sentences {input.sentences:q} --parser {input.parser:q}"
