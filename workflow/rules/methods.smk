# A rule that scores with each method of registry/methods.py, and one that trains it if need be.

NEEDED = {
    "sentences": rules.segment.output,
    "entities": rules.parse.output,
    "embeddings": rules.collect.output,
    "trajectories": rules.encode.output,
    "covariance": rules.fit_covariance.output,
    "coherence": rules.fit_coherence.output,
}


def add_training_rule(method, weights):
    """Snakemake evaluates a `shell` again when its job runs, so each method needs its own scope."""

    rule:
        """Train a method's rankers."""
        name:
            method.training_rule
        input:
            unpack(
                lambda wildcards: {
                    need: expand(
                        NEEDED[need], corpus=plan.fitting(wildcards.get("encoder")), **wildcards
                    )
                    for need in method.needs
                }
            ),
            documents=rules.overlap.output.documents,
        output:
            weights,
        log:
            LOGS.joinpath(
                method.training_rule, *re.findall(r"{\w+}", str(weights.parent)), "seed{seed}.log"
            ),
        conda:
            ENVIRONMENT
        params:
            settings=lambda wildcards: jobs.method_settings(config, method),
        shell:
            jobs.training_command(method)


def add_scoring_rule(method, weights):
    params = {
        "domain": lambda wildcards: plan.domain(wildcards.corpus),
        "settings": lambda wildcards: jobs.method_settings(config, method),
    }

    rule:
        """A method's scores of each original and copy."""
        name:
            method.rule
        input:
            **{need: NEEDED[need] for need in method.needs},
            ranker=weights if method.training_rule else [],
            permutations=PERMUTATIONS,
        output:
            RUN / "{test}scores/{corpus}" / method.scorer / "seed{seed}.parquet",
        log:
            LOGS / "{test}score/{corpus}" / method.scorer / "seed{seed}.log",
        conda:
            ENVIRONMENT
        params:
            **{name: params[name] for name in jobs.scoring_params(method)},
        shell:
            jobs.scoring_command(method)


for method in METHODS:
    weights = RUN / (method.weights or f"baselines/{method.scorer}") / "seed{seed}.safetensors"
    if method.training_rule:
        add_training_rule(method, weights)
    if method.module:
        add_scoring_rule(method, weights)
