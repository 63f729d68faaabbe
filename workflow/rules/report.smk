# The tables of registry/tables.py, the figures and the summary.

METRICS, SAMPLE_METRICS = rules.measure.output, rules.measure_sample.output
ACROSS, ANSWERED = plan.results("across"), plan.results("answers")
RATED_CORPORA = methods.sampled(plan, plan.results("rated"))
IDENTIFYING = columns([("", model) for model in plan.identifying()], SEEDS)
ANSWERS = [
    *expand(rules.pair.output, corpus=plan.tested("answers")),
    *expand(rules.score_answers.output, zip, **columns(ANSWERED, SEEDS)),
]
RATE = OOD.get("false_alarm_rate", 0)
ON_SAMPLE = {"seeds": 1, "remark": f"Perplexity is {BASELINES['language_model']['model']}'s."}
ON_QUESTIONS = {"note": OOD.get("note"), "false_alarm_rate": RATE, "rate": 100 * RATE}

# The files and settings of each `data` that a table can name. Each takes the table's `groups`.
DATA = {
    "within": lambda groups: TableData(
        expand(METRICS, zip, **columns(methods.compared(plan, groups, WITHIN, "within"))),
        CLASSIFIER_NEEDS if WITHIN else WITHIN_NEEDS,
    ),
    "trained": lambda groups: TableData(
        expand(METRICS, zip, **columns(methods.compared(plan, groups, TRAINED, "within"))),
        CLASSIFIER_NEEDS,
    ),
    "across": lambda groups: TableData(
        expand(METRICS, zip, **columns(methods.compared(plan, groups, ACROSS, "across"))),
        "an encoder whose `test_on` has another domain's corpus",
        settings={"remark": plan.training_note("across")},
    ),
    "tested": lambda groups: TableData(
        expand(METRICS, zip, **columns(methods.compared(plan, groups, TESTED))), WITHIN_NEEDS
    ),
    "perturbed": lambda groups: TableData(
        expand(METRICS, zip, **columns(methods.compared(plan, groups, TESTED), test=PERTURBED)),
        WITHIN_NEEDS,
    ),
    "trained-sample": lambda groups: TableData(
        expand(SAMPLE_METRICS, test="", corpus=methods.sampled(plan, TRAINED)),
        SAMPLE_NEEDS if TRAINED else CLASSIFIER_NEEDS,
        settings=ON_SAMPLE,
    ),
    "perturbed-sample": lambda groups: TableData(
        expand(SAMPLE_METRICS, test=PERTURBED, corpus=methods.sampled(plan, TESTED)),
        SAMPLE_NEEDS,
        settings=ON_SAMPLE,
    ),
    "ablation": lambda groups: TableData(
        expand(rules.ablate.output, zip, **columns(("", model) for model in plan.ablated())),
        WITHIN_NEEDS,
    ),
    "rated": lambda groups: TableData(
        [
            *([rules.overlap.output.documents] if plan.tested("rated") else []),
            *expand(rules.segment.output, corpus=plan.tested("rated")),
            *expand(
                SCORES,
                zip,
                **columns(methods.compared(plan, groups, plan.results("rated")), SEEDS, RATED),
            ),
            *expand(rules.sample.output, test=RATED, corpus=RATED_CORPORA),
            *expand(rules.score_perplexity.output, test=RATED, corpus=RATED_CORPORA),
        ],
        "a corpus with a `rating_field`",
        "e5-tests.md",
        ON_SAMPLE
        | {
            "within": [
                name for name in plan.corpora if plan.corpora[name].get("compare_within_groups")
            ]
        },
    ),
    "locations": lambda groups: TableData(
        expand(rules.locate.output, zip, **columns(TESTED, SEEDS)), WITHIN_NEEDS
    ),
    "standard-scores": lambda groups: TableData(
        expand(rules.rank_originals.output, zip, **columns(TESTED, SEEDS)),
        WITHIN_NEEDS,
        settings={"fitted": {model: plan.fitting(encoder_of(model)) for _, model in TESTED}},
    ),
    "answers": lambda groups: TableData(
        ANSWERS, ANSWER_NEEDS, settings={"remark": plan.training_note("answers")}
    ),
    "answers-sample": lambda groups: TableData(
        ANSWERS + expand(rules.score_detectors.output, corpus=plan.tested("answers")),
        ANSWER_NEEDS,
        settings={"remark": plan.training_note("answers")},
    ),
    "timed": lambda groups: TableData(ANSWERS, ANSWER_NEEDS),
    "domains": lambda groups: TableData(
        expand([*rules.identify.output, *rules.fit_covariance.output], zip, **IDENTIFYING),
        "an encoder that is trained on corpora of several domains",
    ),
    "ood": lambda groups: TableData(
        expand(rules.ood_score.output, by="rows", model=OOD_MODELS, seed=SEEDS),
        OOD_NEEDS,
        "tv-score.md",
        ON_QUESTIONS,
    ),
    "ood-wordings": lambda groups: TableData(
        expand(rules.ood_score.output, by="wordings", model=OOD_MODELS, seed=SEEDS),
        OOD_NEEDS,
        "tv-score.md",
        ON_QUESTIONS,
    ),
    "ood-tasks": lambda groups: TableData(
        expand(rules.ood_score.output, by=OOD_TASKS, model=OOD_MODELS, seed=SEEDS[:1]),
        "the key `ood.tasks`, which the preset ood-demo has",
        "ood-tasks.md",
        ON_QUESTIONS | {"note": "", "seeds": 1},
    ),
    "causal": lambda groups: TableData(
        (
            [*rules.causal_score.output, *expand(rules.causal_baseline.output, zip, **TESTED_SETS)]
            if CAUSAL
            else []
        ),
        CAUSAL_NEEDS,
        "coherence.md",
        {key: CAUSAL.get(key) for key in ("note", "baseline")}
        | {"mixed": MIXED, "within": causal.rated_with(CAUSAL, "compare_within_groups")},
    ),
    "fast": lambda groups: TableData(
        FAST_SCORES,
        FAST_NEEDS,
        "fast.md",
        {"note": FAST.get("note"), "mixed": MIXED}
        | {"within": causal.rated_with(CAUSAL, "compare_within_groups")},
    ),
    "findings": lambda groups: TableData(
        list(rules.findings_judge.output) if JUDGED_SETS["set"] else [],
        FINDINGS_NEEDS,
        "findings.md",
        {"note": CAUSAL.get("findings", {}).get("note")},
    ),
}
TABLES_OF = defaultdict(list)  # each target's, if the configuration has their data

for name, tables in BY_RULE.items():
    data = DATA[tables[0].data](tables[0].groups)
    settings = {"seeds": len(SEEDS), "resamples": config["resamples"], "note": config["note"]}
    settings |= data.settings or {}
    if data.files:
        TABLES_OF[tables[0].target] += [RUN / f"tables/{table.name}.csv" for table in tables]
    if tables[0].code:

        rule:
            """Tables, as long CSV, Markdown and LaTeX."""
            name:
                name
            input:
                data.files,
                required(data.files, data.needs, data.page),
            output:
                [file for table in tables for file in table_files(table, settings)],
            log:
                LOGS / f"{name}.log",
            conda:
                ENVIRONMENT
            params:
                names=[table.name for table in tables],
                settings=lambda wildcards, settings=settings: as_json(settings),
                folder=output_folder,
            shell:
                "python -m bridgescore.stages tables --log {log:q} --out {params.folder:q}"
                " --names {params.names} --files {input:q} --settings {params.settings:q}"


rule figures:
    """The figures of each corpus and backbone, as PDF and PNG."""
    input:
        required(WITHIN, WITHIN_NEEDS),
        scores=expand(rules.score.output, zip, **columns(WITHIN, SEEDS[:1])),
        trajectories=expand(rules.encode.output, zip, **columns(WITHIN, SEEDS[:1])),
        permutations=expand(rules.permute.output, zip, **columns(WITHIN, SEEDS[:1])),
        covariances=expand(rules.fit_covariance.output, zip, **columns(WITHIN, SEEDS[:1])),
        curves=expand(rules.train.output.curves, zip, **columns(WITHIN, SEEDS[:1])),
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
        settings=lambda wildcards: as_json(
            {
                "domains": {corpus: plan.domain(corpus) for corpus, _ in WITHIN},
                "note": config["note"],
            }
        ),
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
        embeddings=expand(rules.collect.output, zip, **columns(plan.embedded())),
        curves=expand(
            rules.train.output.curves,
            zip,
            **columns([("", model) for model in plan.models], SEEDS),
        ),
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
