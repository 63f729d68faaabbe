# The model that reads in context: docs/coherence.md. A `use` and a `set` name a list of passages.

FITTED_SETS = causal.sets(CAUSAL, "fitting")
TESTED_SETS = causal.sets(CAUSAL, *causal.TESTED)
PLANTED_SETS = causal.sets(CAUSAL, "planted-fitting")
JUDGED_SETS = causal.sets(CAUSAL, "planted-test", "marked")
MIXED = causal.rated_with(CAUSAL, "mixed")


use rule fetch_backbone as fetch_causal_backbone with:
    input:
        lambda wildcards: plan.sources.model_files(CAUSAL["backbone"]),
    output:
        RUN / "causal/backbone.json",
    log:
        LOGS / "fetch_causal_backbone.log",
    params:
        settings=lambda wildcards: as_json(CAUSAL["backbone"], NAMING),


rule causal_list:
    """Choose a set's passages, find their sentences, and make their perturbed copies."""
    input:
        lambda wildcards: plan.sources.files(wildcards.set, f"causal.{causal.KEYS[wildcards.use]}"),
    output:
        RUN / "causal/passages/{use,(?!generated/)[^/]+}/{set}.parquet",
    log:
        LOGS / "causal_list/{use}/{set}.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: causal.passage_settings(plan, wildcards.use, wildcards.set),
    shell:
        "python -m bridgescore.stages causal_list --log {log:q} --out {output:q}"
        " --use {wildcards.use} --name {wildcards.set} --settings {params.settings:q}"


rule causal_read:
    """The costly part: read each sentence alone and in its context."""
    input:
        passages=rules.causal_list.output,
        backbone=rules.fetch_causal_backbone.output,
    output:
        RUN / "causal/readings/{use}/{set}.parquet",
    log:
        LOGS / "causal_read/{use}/{set}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory_for(lambda wildcards: [CAUSAL["backbone"]]),
        device=config["embedding"]["device"],
    params:
        settings=lambda wildcards: causal.reading_settings(CAUSAL, wildcards.use),
    shell:
        "python -m bridgescore.stages causal_read --log {log:q} --out {output:q}"
        " --passages {input.passages:q} --backbone {input.backbone:q}"
        " --settings {params.settings:q} --device {resources.device}"


rule causal_probes:
    """Fit the probes on all fitted domains, and without each quarter of them."""
    input:
        required(CAUSAL, CAUSAL_NEEDS, "coherence.md"),
        passages=expand(rules.causal_list.output, zip, **FITTED_SETS),
        readings=expand(rules.causal_read.output, zip, **FITTED_SETS),
    output:
        RUN / "causal/probes.safetensors",
    log:
        LOGS / "causal_probes.log",
    conda:
        ENVIRONMENT
    shell:
        "python -m bridgescore.stages causal_probes --log {log:q} --out {output:q}"
        " --passages {input.passages:q} --readings {input.readings:q}"


rule causal_values:
    """Apply the probes to each sentence of a set."""
    input:
        passages=rules.causal_list.output,
        readings=rules.causal_read.output,
        probes=rules.causal_probes.output,
    output:
        RUN / "causal/values/{use}/{set}.parquet",
    log:
        LOGS / "causal_values/{use}/{set}.log",
    conda:
        ENVIRONMENT
    shell:
        "python -m bridgescore.stages causal_values --log {log:q} --out {output:q}"
        " --passages {input.passages:q} --readings {input.readings:q} --probes {input.probes:q}"


rule causal_mix:
    """Choose the mixing weights with all rated sets, and without each."""
    input:
        fitting=expand(rules.causal_values.output, zip, **FITTED_SETS),
        passages=expand(rules.causal_list.output, use="rated", set=MIXED),
        values=expand(rules.causal_values.output, use="rated", set=MIXED),
    output:
        RUN / "causal/mixing.safetensors",
    log:
        LOGS / "causal_mix.log",
    conda:
        ENVIRONMENT
    params:
        within=[
            name for name in causal.rated_with(CAUSAL, "compare_within_groups") if name in MIXED
        ],
    shell:
        "python -m bridgescore.stages causal_mix --log {log:q} --out {output:q}"
        " --fitting {input.fitting:q} --passages {input.passages:q} --values {input.values:q}"
        " --within {params.within}"


rule findings_fit:
    """Fit the classifier that `explain` uses, on passages with planted faults."""
    input:
        required(PLANTED_SETS["set"], FINDINGS_NEEDS, "findings.md"),
        passages=expand(rules.causal_list.output, zip, **PLANTED_SETS),
        readings=expand(rules.causal_read.output, zip, **PLANTED_SETS),
        backbone=rules.fetch_causal_backbone.output,
    output:
        RUN / "causal/classifier.safetensors",
    log:
        LOGS / "findings_fit.log",
    conda:
        ENVIRONMENT
    shell:
        "python -m bridgescore.stages findings_fit --log {log:q} --out {output:q}"
        " --passages {input.passages:q} --readings {input.readings:q} --backbone {input.backbone:q}"


rule causal_model:
    """Calibrate the model, and write a folder that `--model` loads."""
    input:
        passages=rules.causal_probes.input.passages,
        readings=rules.causal_probes.input.readings,
        values=rules.causal_mix.input.fitting,
        probes=rules.causal_probes.output,
        mixing=rules.causal_mix.output,
        backbone=rules.fetch_causal_backbone.output,
        classifier=rules.findings_fit.output if PLANTED_SETS["set"] else [],
    output:
        RUN / "causal/model/model.json",
        RUN / "causal/model/coherence.safetensors",
        RUN / "causal/model/encoder.safetensors",
        [RUN / "causal/model/findings.safetensors"] if PLANTED_SETS["set"] else [],
    log:
        LOGS / "causal_model.log",
    conda:
        ENVIRONMENT
    params:
        language=CAUSAL.get("language"),
        folder=output_folder,
    shell:
        "python -m bridgescore.stages causal_model --log {log:q} --out {params.folder:q}"
        " --passages {input.passages:q} --readings {input.readings:q} --values {input.values:q}"
        " --probes {input.probes:q} --mixing {input.mixing:q} --backbone {input.backbone:q}"
        " --language {params.language} --classifier {input.classifier:q}"


rule causal_score:
    """Score each tested set with a model that was fitted without it."""
    input:
        fitting=rules.causal_mix.input.fitting,
        passages=expand(rules.causal_list.output, zip, **TESTED_SETS),
        values=expand(rules.causal_values.output, zip, **TESTED_SETS),
        probes=rules.causal_probes.output,
        mixing=rules.causal_mix.output,
    output:
        RUN / "causal/scores.parquet",
    log:
        LOGS / "causal_score.log",
    conda:
        ENVIRONMENT
    shell:
        "python -m bridgescore.stages causal_score --log {log:q} --out {output:q}"
        " --fitting {input.fitting:q} --passages {input.passages:q} --values {input.values:q}"
        " --probes {input.probes:q} --mixing {input.mixing:q}"


rule causal_baseline:
    """Score a set with the saved model that the new one is compared with."""
    input:
        lambda wildcards: plan.sources.model_files({"model": model_folder(CAUSAL["baseline"])}),
        passages=rules.causal_list.output,
    output:
        RUN / "causal/baseline/{use}/{set}.parquet",
    log:
        LOGS / "causal_baseline/{use}/{set}.log",
    conda:
        ENVIRONMENT
    resources:
        device=config["embedding"]["device"],
    params:
        model=CAUSAL.get("baseline"),
    shell:
        "python -m bridgescore.stages causal_baseline --log {log:q} --out {output:q}"
        " --passages {input.passages:q} --model={params.model:q} --device {resources.device}"


rule findings_judge:
    """Run that classifier on the domains that it has not seen, and on what readers marked."""
    input:
        passages=expand(rules.causal_list.output, zip, **JUDGED_SETS),
        readings=expand(rules.causal_read.output, zip, **JUDGED_SETS),
        classifier=(
            SHIPPED["default"] / "findings.safetensors"
            if config["test_shipped"]
            else rules.findings_fit.output
        ),
        backbone=rules.fetch_causal_backbone.output,
    output:
        RUN / "causal/findings.parquet",
    log:
        LOGS / "findings_judge.log",
    conda:
        ENVIRONMENT
    shell:
        "python -m bridgescore.stages findings_judge --log {log:q} --out {output:q}"
        " --passages {input.passages:q} --readings {input.readings:q}"
        " --classifier {input.classifier:q} --backbone {input.backbone:q}"
