# The opt-in tables of shuffles. Each is the rule `tables` with other contenders.


use rule tables as classifiers with:
    input:
        each(rules.measure.output, lineups.classifiers(plan, config), [None]),
        required(lineups.classifiers(plan, config), CLASSIFIER_NEEDS),
    output:
        table_files("classifiers"),
    log:
        LOGS / "classifiers.log",
    params:
        settings=table_settings(tables=["classifiers"]),
        folder=output_folder,


use rule tables as baselines with:
    input:
        each(rules.measure.output, CONTENDERS, [None]),
        required(CONTENDERS, CLASSIFIER_NEEDS),
    output:
        table_files("baselines"),
    log:
        LOGS / "baselines.log",
    params:
        settings=table_settings(tables=["baselines"]),
        folder=output_folder,


use rule tables as perplexity with:
    input:
        expand(rules.measure_sample.output, test="", corpus=lineups.sampled(CONTENDERS, config)),
        required(CONTENDERS, CLASSIFIER_NEEDS),
        required(lineups.sampled(CONTENDERS, config) or not CONTENDERS, SAMPLE_NEEDS),
    output:
        table_files("perplexity"),
    log:
        LOGS / "perplexity.log",
    params:
        settings=table_settings(tables=["perplexity"], remark=PERPLEXITY),
        folder=output_folder,


use rule tables as transfer with:
    input:
        each(rules.measure.output, lineups.transfer(plan, config), [None]),
        required(plan.results("across"), "an encoder whose `test_on` has another domain's corpus"),
    output:
        table_files("transfer"),
    log:
        LOGS / "transfer.log",
    params:
        settings=table_settings(tables=["transfer"], remark=plan.training_note("across")),
        folder=output_folder,
