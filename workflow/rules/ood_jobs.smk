# The inputs and settings that the rules of ood.smk give a job, by its wildcards.


def answering_model(wildcards):
    source = rules.fetch_ood_model if wildcards.by in OOD_TASKS else rules.ood_tune
    return expand(source.output, **wildcards)


def tuning_settings(wildcards, **changed):
    keys = ["learning_rate", "epochs", "batch_size", "mixed_precision", "lora_rank"]
    return as_json(OOD | OOD["models"][wildcards.model] | changed, keys)


def of_each_set(pattern, wildcards, shifts=("in", "near", "far")):
    sets = plan.sources.sets(wildcards.by)
    return expand(pattern, set=[n for n in sets if sets[n]["shift"] in shifts], **wildcards)
