# Whether `coherence` can be relied on: shuffles, other damage, people's ratings, and calibration.


use rule tables as card with:
    input:
        each(rules.measure.output, lineups.card(plan), [None]),
        required(JUDGED, WITHIN_NEEDS),
    output:
        table_files("card"),
    log:
        LOGS / "card.log",
    params:
        settings=table_settings(tables=["card"]),
        folder=output_folder,


use rule tables as perturbations with:
    input:
        each(rules.measure.output, EVERY_METHOD, [None], PERTURBED),
        required(JUDGED, WITHIN_NEEDS),
    output:
        table_files("perturbations"),
    log:
        LOGS / "perturbations.log",
    params:
        settings=table_settings(tables=["perturbations"]),
        folder=output_folder,


use rule tables as perturbations_sample with:
    input:
        expand(
            rules.measure_sample.output,
            test=PERTURBED,
            corpus=lineups.sampled(EVERY_METHOD, config),
        ),
        required(lineups.sampled(EVERY_METHOD, config), SAMPLE_NEEDS),
    output:
        table_files("perturbations-sample"),
    log:
        LOGS / "perturbations_sample.log",
    params:
        settings=table_settings(tables=["perturbations-sample"], remark=PERPLEXITY),
        folder=output_folder,


rule ratings:
    """Every method's agreement with people's ratings, also with length partialled out."""
    input:
        required(RATERS, "a corpus with a `rating_field`", "e5-tests.md"),
        documents=rules.overlap.output.documents,
        sentences=expand(rules.segment.output, corpus=plan.tested("rated")),
        scores=each(SCORES, RATERS, test=RATED),
        samples=expand(rules.sample.output, test=RATED, corpus=lineups.sampled(RATERS, config)),
        perplexities=expand(
            rules.score_perplexity.output, test=RATED, corpus=lineups.sampled(RATERS, config)
        ),
    output:
        table_files("ratings", "confounds"),
    log:
        LOGS / "ratings.log",
    conda:
        ENVIRONMENT
    params:
        settings=table_settings(
            RATERS,
            within=[
                name for name, own in plan.corpora.items() if own.get("compare_within_groups")
            ],
            remark=PERPLEXITY,
        ),
        folder=output_folder,
    shell:
        "python -m bridgescore.stages ratings --log {log:q} --out {params.folder:q}"
        " --documents {input.documents:q} --sentences {input.sentences:q}"
        " --scores {input.scores:q} --samples {input.samples:q}"
        " --perplexities {input.perplexities:q} --settings {params.settings:q}"


rule locate:
    """Whether the worst transition of each damaged copy is one that the damage made."""
    input:
        model=rules.save_model.output.description,
        sentences=rules.segment.output,
        embeddings=rules.collect.output,
        permutations=rules.perturb.output,
    output:
        RUN / PERTURBED / "locations/{corpus}/{backbone}/{encoder}/seed{seed}.parquet",
    log:
        LOGS / "locate/{corpus}/{backbone}/{encoder}/seed{seed}.log",
    conda:
        ENVIRONMENT
    shell:
        "python -m bridgescore.stages locate --log {log:q} --out {output:q}"
        " --model {input.model:q} --sentences {input.sentences:q}"
        " --embeddings {input.embeddings:q} --permutations {input.permutations:q}"


rule locations:
    """How often each saved model finds the break."""
    input:
        each(rules.locate.output, JUDGED),
        required(JUDGED, WITHIN_NEEDS),
    output:
        table_files("locations"),
    log:
        LOGS / "locations.log",
    conda:
        ENVIRONMENT
    params:
        settings=table_settings(JUDGED),
        folder=output_folder,
    shell:
        "python -m bridgescore.stages locations --log {log:q} --out {params.folder:q}"
        " --locations {input:q} --settings {params.settings:q}"


rule rank_originals:
    """Where each test document stands, by `coherence` and by the paper's chi-square law."""
    input:
        model=rules.save_model.output.description,
        covariance=rules.fit_covariance.output,
        documents=rules.overlap.output.documents,
        sentences=rules.segment.output,
        embeddings=rules.collect.output,
    output:
        RUN / "standings/{corpus}/{backbone}/{encoder}/seed{seed}.parquet",
    log:
        LOGS / "rank_originals/{corpus}/{backbone}/{encoder}/seed{seed}.log",
    conda:
        ENVIRONMENT
    shell:
        "python -m bridgescore.stages rank_originals --log {log:q} --out {output:q}"
        " --model {input.model:q} --covariance {input.covariance:q}"
        " --documents {input.documents:q} --sentences {input.sentences:q}"
        " --embeddings {input.embeddings:q}"


rule calibration:
    """How near to uniform the test documents' values are, and how often a transition is flagged."""
    input:
        each(rules.rank_originals.output, JUDGED),
        required(JUDGED, WITHIN_NEEDS),
    output:
        table_files("calibration"),
        figure_files("calibration"),
    log:
        LOGS / "calibration.log",
    conda:
        ENVIRONMENT
    params:
        settings=table_settings(
            JUDGED, fitted={model: plan.fitting(encoder_of(model)) for _, model in JUDGED}
        ),
        folder=lambda wildcards, output: Path(output[0]).parents[1],
    shell:
        "python -m bridgescore.stages calibration --log {log:q} --out {params.folder:q}"
        " --standings {input:q} --settings {params.settings:q}"


rule ablate:
    """Fit variants of `coherence` to training documents, and score validation documents."""
    input:
        documents=rules.overlap.output.documents,
        embeddings=over(rules.collect.output, plan.ablated_on),
        sentences=over(rules.segment.output, plan.ablated_on),
    output:
        RUN / "ablation/{backbone}/{encoder}.parquet",
    log:
        LOGS / "ablate/{backbone}/{encoder}.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: as_json(
            {
                "backbone": wildcards.backbone,
                "every_variant": f"{wildcards.backbone}/{wildcards.encoder}" == ABLATED[0][1],
                "train_on": plan.train_on(wildcards.encoder),
                "seed": SEEDS[0],
                "resamples": config["resamples"],
            }
        ),
    shell:
        "python -m bridgescore.stages ablate --log {log:q} --out {output:q}"
        " --documents {input.documents:q} --embeddings {input.embeddings:q}"
        " --sentences {input.sentences:q} --settings {params.settings:q}"


use rule tables as ablation with:
    input:
        each(rules.ablate.output, ABLATED, [None]),
        required(ABLATED, WITHIN_NEEDS),
    output:
        table_files("ablation"),
    log:
        LOGS / "ablation.log",
    params:
        settings=table_settings(tables=["ablation"]),
        folder=output_folder,
