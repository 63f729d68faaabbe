# TV Score: docs/tv-score.md. The in-distribution set is split `by` rows, as in the paper, or by wordings.
# `by` may also name one of `ood.tasks`, whose sets go to a model that is not fine-tuned.

TUNED = RUN / "ood/{by}/{model}/seed{seed}"
AUTHORS_TEMPLATE = "Q:{prompt}\nA:"  # in training only; the blank comes with the question
OOD_MEMORY = memory_for(lambda wildcards: [OOD["models"][wildcards.model]])


use rule fetch_backbone as fetch_ood_model with:
    input:
        lambda wildcards: plan.sources.model_files(OOD["models"][wildcards.model]),
    output:
        RUN / "ood/backbones/{model}.json",
    log:
        LOGS / "fetch_ood_model/{model}.log",
    params:
        settings=lambda wildcards: as_json(OOD["models"][wildcards.model], NAMING),


rule ood_questions:
    """Read the sets of questions, leave out repeats, and split them."""
    input:
        lambda wildcards: plan.sources.question_files(wildcards.by),
    output:
        RUN / "ood/{by}/questions.parquet",
    log:
        LOGS / "ood_questions/{by}.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: as_json(
            OOD.get("tasks", {}).get(wildcards.by, OOD)
            | {"sets": plan.sources.questions(wildcards.by)},
            ["sets", "sample", "words"],
        ),
    shell:
        "python -m bridgescore.stages ood_questions --log {log:q} --out {output:q}"
        " --by {wildcards.by} --settings {params.settings:q}"


rule ood_tune:
    """Fine-tune a model on the training questions, and keep the epoch of least validation loss."""
    input:
        questions=rules.ood_questions.output,
        model=rules.fetch_ood_model.output,
    output:
        directory(TUNED / "tuned"),
    log:
        LOGS / "ood_tune/{by}/{model}/seed{seed}.log",
    conda:
        ENVIRONMENT
    threads: 1024
    resources:
        mem_mb=OOD_MEMORY,
        device=config["embedding"]["device"],
    params:
        prompting=lambda wildcards: as_json(OOD, ["template", "new_tokens", "averaged"]),
        settings=lambda wildcards: tuning_settings(wildcards),
    shell:
        "python -m bridgescore.stages ood_tune --log {log:q} --out {output:q}"
        " --questions {input.questions:q} --model {input.model:q} --seed {wildcards.seed}"
        " --prompting {params.prompting:q} --settings {params.settings:q}"
        " --device {resources.device}"


rule ood_verbatim:
    """The questions as their files have them, for the authors' protocol."""
    input:
        plan.sources.question_files(),
        questions=rules.ood_questions.output,
    output:
        RUN / "ood/{by}/verbatim.parquet",
    log:
        LOGS / "ood_verbatim/{by}.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: as_json({"sets": plan.sources.questions()}),
    shell:
        "python -m bridgescore.stages ood_verbatim --log {log:q} --out {output:q}"
        " --questions {input.questions:q} --settings {params.settings:q}"


use rule ood_tune as ood_tune_authors with:
    input:
        questions=rules.ood_verbatim.output,
        model=rules.fetch_ood_model.output,
    output:
        directory(TUNED / "authors-tuned"),
    log:
        LOGS / "ood_tune_authors/{by}/{model}/seed{seed}.log",
    params:
        prompting=lambda wildcards: as_json({"template": AUTHORS_TEMPLATE}),
        settings=lambda wildcards: tuning_settings(wildcards, **OOD["authors"]),


rule ood_generate:
    """Answer one set's questions, and keep each layer's mean state."""
    input:
        questions=rules.ood_questions.output,
        model=answering_model,
    output:
        TUNED / "generations/{set}.parquet",
    log:
        LOGS / "ood_generate/{by}/{model}/seed{seed}/{set}.log",
    conda:
        ENVIRONMENT
    threads: 1024
    resources:
        mem_mb=OOD_MEMORY,
        device=config["embedding"]["device"],
        token_budget=config["embedding"].get("token_budget", 1024),
    shell:
        "python -m bridgescore.stages ood_generate --log {log:q} --out {output:q}"
        " --questions {input.questions:q} --model {input.model:q} --name {wildcards.set}"
        " --device {resources.device} --token-budget {resources.token_budget}"


rule ood_dropout:
    """Baseline: read one set's answers again, several times, with dropout on."""
    input:
        generations=rules.ood_generate.output,
        model=answering_model,
    output:
        TUNED / "dropout/{set}.parquet",
    log:
        LOGS / "ood_dropout/{by}/{model}/seed{seed}/{set}.log",
    conda:
        ENVIRONMENT
    threads: 1024
    resources:
        mem_mb=OOD_MEMORY,
        device=config["embedding"]["device"],
    params:
        settings=lambda wildcards: as_json(OOD, ["dropout_passes", "mixed_precision"]),
    shell:
        "python -m bridgescore.stages ood_dropout --log {log:q} --out {output:q}"
        " --generations {input.generations:q} --model {input.model:q} --seed {wildcards.seed}"
        " --settings {params.settings:q} --device {resources.device}"


rule ood_authors:
    """TV Score under its authors' protocol: no template, and the last checkpoint."""
    input:
        questions=rules.ood_verbatim.output,
        model=(rules.ood_tune_authors if "authors" in OOD else rules.ood_tune).output,
    output:
        TUNED / "authors.parquet",
    log:
        LOGS / "ood_authors/{by}/{model}/seed{seed}.log",
    conda:
        ENVIRONMENT
    threads: 1024
    resources:
        mem_mb=OOD_MEMORY,
        device=config["embedding"]["device"],
        token_budget=config["embedding"].get("token_budget", 1024),
    shell:
        "python -m bridgescore.stages ood_authors --log {log:q} --out {output:q}"
        " --questions {input.questions:q} --model {input.model:q}"
        " --device {resources.device} --token-budget {resources.token_budget}"


rule ood_fit:
    """Each method's Gaussians, from the states of the training questions."""
    input:
        lambda wildcards: of_each_set(rules.ood_generate.output, wildcards, ["in"]),
    output:
        TUNED / "gaussians.safetensors",
    log:
        LOGS / "ood_fit/{by}/{model}/seed{seed}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=OOD_MEMORY,
    params:
        settings=lambda wildcards: as_json(OOD, ["shrinkage"]),
    shell:
        "python -m bridgescore.stages ood_fit --log {log:q} --out {output:q}"
        " --generations {input:q} --settings {params.settings:q}"


rule ood_score:
    """Every method's score of every question that was not trained on."""
    input:
        gaussians=rules.ood_fit.output,
        generations=lambda wildcards: of_each_set(rules.ood_generate.output, wildcards),
        entropies=lambda wildcards: (
            of_each_set(rules.ood_dropout.output, wildcards)
            if OOD["dropout_passes"] and wildcards.by != "wordings"
            else []
        ),
        authors=lambda wildcards: (
            expand(rules.ood_authors.output, **wildcards) if wildcards.by == "rows" else []
        ),
    output:
        TUNED / "scores.parquet",
    log:
        LOGS / "ood_score/{by}/{model}/seed{seed}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=OOD_MEMORY,
    shell:
        "python -m bridgescore.stages ood_score --log {log:q} --out {output:q}"
        " --gaussians {input.gaussians:q} --generations {input.generations:q}"
        " --entropies {input.entropies:q} --authors {input.authors:q}"


rule ood_figures:
    """The change from layer to layer, and the distributions of scores, for the first seed."""
    input:
        expand(rules.ood_score.output, by="rows", seed=SEEDS[0], allow_missing=True),
    output:
        [file for name in OOD_FIGURES for file in figure_files(name, "ood", "{model}")],
    log:
        LOGS / "ood_figures/{model}.log",
    conda:
        ENVIRONMENT
    params:
        title=f"{{model}}, seed {SEEDS[0]}",
        settings=lambda wildcards: as_json(OOD, ["note"]),
        folder=output_folder,
    shell:
        "python -m bridgescore.stages ood_figures --log {log:q} --out {params.folder:q}"
        " --scores {input:q} --title {params.title:q} --settings {params.settings:q}"


rule ood_summary:
    """Which questions were used or left out, and which epoch and order of DiSmo were chosen."""
    input:
        required(OOD, OOD_NEEDS, "tv-score.md"),
        questions=expand(rules.ood_questions.output, by="rows") if OOD else [],
        models=expand(rules.ood_tune.output, by="rows", model=OOD_MODELS, seed=SEEDS),
        scores=expand(rules.ood_score.output, by="rows", model=OOD_MODELS, seed=SEEDS),
    output:
        [
            captioned(RUN / f"summary/{name}.csv", name, "Summary", list=name)
            for name in OOD_SUMMARIES
        ],
    log:
        LOGS / "ood_summary.log",
    conda:
        ENVIRONMENT
    params:
        folder=output_folder,
    shell:
        "python -m bridgescore.stages ood_summary --log {log:q} --out {params.folder:q}"
        " --questions {input.questions:q} --models {input.models:q} --scores {input.scores:q}"
