rule train:
    """Fit an encoder, with its settings and epoch chosen on validation documents."""
    input:
        documents=rules.overlap.output.documents,
        training=over(rules.collect.output, plan.train_on),
        validation=over(rules.collect.output, plan.choose_on),
    output:
        encoder=MODEL / "encoder.safetensors",
        curves=MODEL / "curves.parquet",
    log:
        LOGS / "train/{backbone}/{encoder}/seed{seed}.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: as_json(config["encoders"][wildcards.encoder], without=USES),
        tasks=lambda wildcards: plan.selection(wildcards.encoder),
        shrinkage=config["shrinkage"],
    shell:
        "python -m bridgescore.stages train --log {log:q} --out {output.encoder:q}"
        " --curves {output.curves:q} --documents {input.documents:q}"
        " --training {input.training:q} --validation {input.validation:q}"
        " --settings {params.settings:q} --tasks {params.tasks}"
        " --shrinkage {params.shrinkage} --seed {wildcards.seed}"


rule encode:
    """Map a corpus's embeddings to trajectories."""
    input:
        embeddings=rules.collect.output,
        encoder=rules.train.output.encoder,
    output:
        RUN / "trajectories/{corpus}/{backbone}/{encoder}/seed{seed}.parquet",
    log:
        LOGS / "encode/{corpus}/{backbone}/{encoder}/seed{seed}.log",
    conda:
        ENVIRONMENT
    shell:
        "python -m bridgescore.stages encode --log {log:q} --out {output:q}"
        " --corpus {wildcards.corpus} --embeddings {input.embeddings:q}"
        " --encoder {input.encoder:q}"
