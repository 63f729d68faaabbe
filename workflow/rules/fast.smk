# The model that is distilled from the default one: docs/fast.md.

FAST = CAUSAL.get("fast", {})
DISTILLING_SETS = causal.sets(CAUSAL, "distilling")


use rule fetch_backbone as fetch_fast_model with:
    input:
        lambda wildcards: plan.sources.model_files(FAST[wildcards.role]),
    output:
        RUN / "fast/{role,backbone|generator}.json",
    log:
        LOGS / "fetch_fast_model/{role}.log",
    params:
        settings=lambda wildcards: as_json(FAST[wildcards.role], NAMING),


rule fast_generate:
    """Let a language model continue the first sentences of training passages."""
    input:
        required(FAST, FAST_NEEDS, "fast.md"),
        passages=expand(rules.causal_list.output, zip, **DISTILLING_SETS),
        generator=RUN / "fast/generator.json",
    output:
        RUN / "causal/passages/generated/text.parquet",
    log:
        LOGS / "fast_generate.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory_for(lambda wildcards: [FAST.get("generator", {})]),
        device=config["embedding"]["device"],
    params:
        settings=lambda wildcards: causal.fast_settings(
            CAUSAL, "generated", "training_precision", "language"
        ),
    shell:
        "python -m bridgescore.stages fast_generate --log {log:q} --out {output:q}"
        " --passages {input.passages:q} --generator {input.generator:q}"
        " --settings {params.settings:q} --device {resources.device}"


rule fast_teach:
    """The costly part: the teacher's values for each sentence of a set."""
    input:
        lambda wildcards: (
            plan.sources.model_files({"model": model_folder(FAST["teacher"])}) if FAST else []
        ),
        passages=RUN / "causal/passages/{use}/{set}.parquet",
    output:
        RUN / "fast/teacher/{use}/{set}.parquet",
    log:
        LOGS / "fast_teach/{use}/{set}.log",
    conda:
        ENVIRONMENT
    resources:
        device=config["embedding"]["device"],
    params:
        settings=lambda wildcards: causal.fast_settings(CAUSAL, "teacher", "precision", "labelled"),
    shell:
        "python -m bridgescore.stages fast_teach --log {log:q} --out {output:q}"
        " --passages {input.passages:q} --settings {params.settings:q} --device {resources.device}"


rule fast_train:
    """Train the student on those values, and on prose that no teacher has read."""
    input:
        passages=[*rules.fast_generate.input.passages, *rules.fast_generate.output],
        prose=expand(rules.causal_list.output, zip, **causal.sets(CAUSAL, "prose")),
        teacher=[
            *expand(rules.fast_teach.output, zip, **DISTILLING_SETS),
            *expand(rules.fast_teach.output, use="generated", set="text"),
        ],
        backbone=RUN / "fast/backbone.json",
    output:
        RUN / "fast/student.safetensors",
    log:
        LOGS / "fast_train.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=memory_for(lambda wildcards: [FAST.get("backbone", {})]),
        device=config["embedding"]["device"],
    params:
        settings=lambda wildcards: causal.fast_settings(
            CAUSAL, "layers", "steps", "training_precision"
        ),
    shell:
        "python -m bridgescore.stages fast_train --log {log:q} --out {output:q}"
        " --passages {input.passages:q} --prose {input.prose:q} --teacher {input.teacher:q}"
        " --backbone {input.backbone:q} --settings {params.settings:q} --device {resources.device}"


rule fast_model:
    """Fit the head on texts that the student has not seen, calibrate, and write a model's folder."""
    input:
        passages=[
            *expand(rules.causal_list.output, zip, **FITTED_SETS),
            *rules.fast_generate.output,
        ],
        teacher=[
            *expand(rules.fast_teach.output, zip, **FITTED_SETS),
            *expand(rules.fast_teach.output, use="generated", set="text"),
        ],
        student=rules.fast_train.output,
        backbone=RUN / "fast/backbone.json",
    output:
        RUN / "fast/model/model.json",
        RUN / "fast/model/coherence.safetensors",
        RUN / "fast/model/encoder.safetensors",
    log:
        LOGS / "fast_model.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: causal.fast_settings(CAUSAL, "teacher", "language"),
        folder=output_folder,
    shell:
        "python -m bridgescore.stages fast_model --log {log:q} --out {params.folder:q}"
        " --passages {input.passages:q} --teacher {input.teacher:q} --student-file {input.student:q}"
        " --backbone {input.backbone:q} --settings {params.settings:q}"


STUDENT = rules.fast_model.output
if config["test_shipped"]:
    STUDENT = plan.sources.model_files({"model": SHIPPED["fast"]})


rule fast_score:
    """Score a tested set with the student, or with its teacher."""
    input:
        lambda wildcards: STUDENT if wildcards.role == "student" else [],
        passages=rules.causal_list.output,
    output:
        RUN / "fast/scores/{role,student|teacher}/{use}/{set}.parquet",
    log:
        LOGS / "fast_score/{role}/{use}/{set}.log",
    conda:
        ENVIRONMENT
    resources:
        device=config["embedding"]["device"],
    params:
        settings=lambda wildcards, input: (
            as_json({"student": str(Path(input[0]).parent)})
            if wildcards.role == "student"
            else causal.fast_settings(CAUSAL, "teacher", "precision")
        ),
    shell:
        "python -m bridgescore.stages fast_score --log {log:q} --out {output:q}"
        " --passages {input.passages:q} --role {wildcards.role} --settings {params.settings:q}"
        " --device {resources.device}"


FAST_SCORES = expand(rules.fast_score.output, zip, **FAST_SCORED)
