"""The result tables. A new one is an entry in `TABLES`, and a module if its rows are of a new kind.

The module's `build(table, files, settings)` returns a `report.rows.Content`. `files` has the paths
of the table's `data`, by their kind of artifact.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial


@dataclass(frozen=True)
class Table:
    name: str
    code: str
    data: str  # a key of `DATA` in rules/report.smk
    target: str
    title: str
    caption: str  # may hold {seeds}, {rate} and {device}
    groups: tuple[str, ...] = ()  # of the methods that it compares, in the order of its rows
    tasks: tuple[str, ...] = ()  # kinds of task, in the order of its columns
    methods: str = ".*"  # a regular expression for the rows that are kept
    shared_rule: str = ""  # tables of one rule have the same `data` and `groups`
    figures: tuple[str, ...] = ()
    digits: int = 2
    by_seed: bool = False
    by_encoder: bool = False  # the rows of one encoder stand together
    by_task: bool = False  # each task has a grid of its own

    @property
    def rule(self) -> str:
        return self.shared_rule or self.name.replace("-", "_")

    def filled_caption(self, settings: Mapping[str, object]) -> str:
        count = settings.get("seeds", 1)
        seeds = "" if count == 1 or self.by_seed else f", mean of {count} seeds"
        return self.caption.format_map({**settings, "seeds": seeds})


_EVERY_TASK = ("block", "local", "mixed")
_PERTURBATIONS = ("reversal", "insertion", "splice", "deletion", "swap", "repetition", "loop")
_BASELINES = ("trained", "untrained", "control", "bridge+classifier")
_EVERY_METHOD = ("coherence", "bridge", "classifier", "trained", "untrained")
_BUT_LOGLIK = ".*(?<!/loglik)"  # it ranks a document and its copies as SPM does

_ACCURACY = "Accuracy in %{seeds}, with a 95% interval from resampling test documents."
_CLS = "+cls is a perceptron on a score and its moving windows."
_UNIFIED = "unified is Unified Coherence on that backbone's frozen sentence vectors."
_PERTURBED = (
    f"{_ACCURACY} How often a document outranks a perturbed copy of it. A trained baseline has a "
    "ranker for block shuffles and one for local shuffles, and was not trained on these."
)
_ANSWERS = (
    "In %, with a 95% interval from resampling test questions; the mean over seeds. Accuracy: how "
    "often the machine's answer scores higher than the person's to the same question. AUROC: "
    "than a person's to any question. Matched: the longer answer has at most a fifth more words."
)
_QUESTIONS = "In %{seeds}, with a 95% interval from resampling test questions."
_RANKING = (
    "AUROC: how often a shifted question scores higher than an in-distribution one. FPR95: the "
    "shifted questions that pass when 95% of the in-distribution ones do."
)
_THRESHOLD = "The threshold is set on validation questions, for {rate:g}% of false alarms."
_UNTUNED = (
    "In %, with a 95% interval from resampling groups of {} questions. The model is not "
    "fine-tuned, and is given no template."
)
_FLAGGED = 'The column "in" holds the false alarms. Intervals resample the threshold too.'

_quick = partial(
    Table,
    code="report.tables.accuracy",
    data="within",
    target="all",
    caption=_ACCURACY,
    groups=("bridge", "untrained", "control"),
    shared_rule="tables",
)
_accuracy = partial(Table, code="report.tables.accuracy")
_ood = partial(Table, data="ood", target="ood", shared_rule="ood_tables")
_tasks = partial(Table, data="ood-tasks", target="reproduce", shared_rule="ood_tasks")
_causal = partial(Table, data="causal", target="causal", shared_rule="causal_tables")
_fast = partial(Table, data="fast", target="fast", shared_rule="fast_tables")

TABLES = [
    _quick("shuffle", title="Block and local shuffles (the paper's Table 1)",
        tasks=("block", "local")),
    _quick("mixed", title="Mixed shuffles (the paper's Table 2)", tasks=("mixed",)),
    _quick("encoders", title="Encoders under SPM (the paper's Table 4)", tasks=("block", "mixed"),
        methods=".*/spm"),
    _quick("backbones", title="Backbones under SPM (the paper's Table 9)", tasks=("block", "mixed"),
        methods=".*/spm", by_encoder=True),
    _quick("seeds", title="SPM under each seed", tasks=_EVERY_TASK, methods=".*/spm", by_seed=True),
    _accuracy("classifiers", data="within", target="reproduce",
        title="Scores with a classifier (the paper's Table 1)", caption=f"{_ACCURACY} {_CLS}",
        groups=("bridge+classifier",), tasks=("block", "local"), methods=_BUT_LOGLIK),
    _accuracy("baselines", data="trained", target="reproduce",
        title="Coherence baselines (the paper's Tables 1 and 2)",
        caption=f"{_ACCURACY} {_CLS} {_UNIFIED}", groups=_BASELINES, tasks=_EVERY_TASK,
        methods=_BUT_LOGLIK),
    _accuracy("perplexity", data="trained-sample", target="reproduce",
        title="Perplexity and every other method, on a sample",
        caption=f"{_ACCURACY} Every method is on one seeded sample of the first seed's pairs.",
        groups=_BASELINES, tasks=_EVERY_TASK, methods=_BUT_LOGLIK),
    _accuracy("transfer", data="across", target="reproduce",
        title="Out of domain (the paper's Table 5)", caption=f"{_ACCURACY} {_UNIFIED}",
        groups=("bridge", "untrained", "transferred"), tasks=("block",), methods=_BUT_LOGLIK),
    Table("detection", "report.tables.detection", "answers", "reproduce",
        "Human against machine answers (the paper's Table 3)", _ANSWERS),
    Table("detection-grid", "report.tables.detection:grid", "answers", "reproduce",
        "Covariances for human and machine answers (the paper's Tables 6 and 7)",
        "Accuracy in %, with a 95% interval from resampling test questions; the mean over seeds. "
        "A row ends with the text that fits the covariance for the human answer, and then that "
        "for the machine's. Where the two differ, the score uses the label, and is no detector.",
        shared_rule="detection"),
    Table("detectors", "report.tables.detection:sample", "answers-sample", "reproduce",
        "Detectors of machine text, on a sample (the paper's Tables 3 and 8)",
        f"{_ANSWERS} Every method is on one seeded sample."),
    Table("cost", "", "timed", "reproduce", "Cost of each detector (the paper's Table 8)",
        "For each answer, one at a time, with the models loaded and nothing cached, on device "
        "{device}. Ratio: of the time to the first row's. Passes: how often a language model "
        "reads the text; DetectGPT also writes each variant with a second model. Intervals "
        "resample the answers."),
    Table("identification", "report.tables.identification", "domains", "reproduce",
        "Domain identification",
        "The share of each domain's test documents that is taken for each domain, in %, and the "
        "mean share that is right; the mean over seeds, with a 95% interval from resampling "
        "documents. loglik takes the covariance of highest likelihood, and centroid the nearest "
        "mean embedding.", figures=("confusion", "domain-covariances")),
    _accuracy("card", data="tested", target="coherence", title="Shuffles under coherence",
        caption=_ACCURACY, groups=("coherence", "bridge", "untrained"), tasks=_EVERY_TASK,
        methods=".*/(coherence|spm|cosine)"),
    _accuracy("perturbations", data="perturbed", target="coherence",
        title="Other perturbations than shuffles", caption=_PERTURBED,
        groups=(*_EVERY_METHOD, "control"), tasks=_PERTURBATIONS),
    _accuracy("perturbations-sample", data="perturbed-sample", target="coherence",
        title="Other perturbations than shuffles: perplexity and every other method, on a sample",
        caption=_PERTURBED, groups=(*_EVERY_METHOD, "control"), tasks=_PERTURBATIONS),
    _accuracy("ablation", data="ablation", target="coherence", title="Variants of coherence",
        caption="Accuracy in %, with a 95% interval from resampling validation documents. Each "
        "is named by its backbone and what was changed, and is fitted on training documents "
        "under the first seed. Spearman: 100 times the correlation with people's ratings, on the "
        "groups that are not for testing.", tasks=(*_EVERY_TASK, *_PERTURBATIONS, "spearman")),
    Table("ratings", "report.tables.ratings", "rated", "coherence", "Agreement with people",
        "Spearman's correlation with the ratings, mean of the seeds, with a 95% interval from "
        "resampling groups of texts. Positive is agreement. Partial: with the number of words "
        "partialled out. All: every rated text; one too short for a score takes the median. "
        "Test: the groups that played no part in fitting or choosing. Sample: those that the "
        "language model read. A trained baseline has a ranker for block shuffles and one for "
        "local shuffles. Word-length is the mean number of characters, and freshness is that "
        "part of coherence alone.", groups=_EVERY_METHOD, digits=3),
    Table("confounds", "report.tables.ratings:confounds", "rated", "coherence",
        "What else the scores follow",
        "Spearman's correlations over all rated texts, mean of the seeds, with a 95% interval "
        "from resampling groups. Repetition is the share of a text that repeats its own wording, "
        "and word length its words' mean number of characters. Spearman: of the score with "
        "that; positive means that the score favours it. Partial: of the score with the ratings, "
        "with that partialled out.", groups=_EVERY_METHOD, shared_rule="ratings", digits=3),
    Table("locations", "report.tables.locations", "locations", "coherence", "Finding the break",
        "In %, mean of the seeds, with a 95% interval from resampling test documents. Located: "
        "how often the worst transition of a perturbed copy is one that the perturbation made. "
        "Flagged: how often one of those is flagged."),
    Table("calibration", "report.tables.calibration", "standard-scores", "coherence", "Calibration",
        "Unchanged test documents, by their number of sentences: coherence, and the p-value of "
        "SPM under the paper's chi-square law. In %, mean of the seeds, with a 95% interval from "
        "resampling documents. Were the values uniform, their mean would be 50, and 10 would "
        "lie below 0.1; their distance from uniform (Kolmogorov and Smirnov's) would be under "
        "136 over the root of n; and their spread as standard scores would be 100.",
        figures=("calibration",), by_task=True),
    _causal("causal-ratings", "report.tables.causal:ratings", title="Agreement with people",
        caption="Spearman's correlation with people's ratings, with a 95% interval from "
        "resampling groups of texts. Each set is scored by mixing weights that were chosen "
        "without it. All: a text that is too short for a method ranks last. Median: it takes the "
        "median instead. Scored: it is left out. Less length: all, with the number of words "
        "partialled out. Within systems: all, taken within each system's texts and averaged. The "
        "mean is over the sets that choose the weights.", digits=3),
    _causal("causal-domains", "report.tables.causal:domains",
        title="Original and perturbed prose by domain",
        caption="In percent, with a 95% interval from resampling passages. Each domain is scored "
        "by probes and a calibration that were fitted without it. Sound: the passages under the "
        "threshold. Openings: the same for their first 2, 3 and 5 sentences. AUROC: of all "
        "sound passages against all perturbed copies. Gain: a copy's coherence less its "
        "original's, times 100."),
    _causal("causal-copies", "report.tables.causal:copies", title="A text against its own copies",
        caption="How often a passage outranks its own perturbed copy, in percent, with a 95% "
        "interval from resampling passages. A tie counts half."),
    _fast("fast-ratings", "report.tables.fast:ratings", title="The fast model against people",
        caption="Spearman's correlation with people's ratings, with a 95% interval from "
        "resampling groups of texts. The columns and the mean are as for the default model.",
        digits=3),
    _fast("fast-domains", "report.tables.fast:domains",
        title="The fast model on original and perturbed prose",
        caption="In percent, with a 95% interval from resampling passages, whose sources played "
        "no part in training. Sound: the passages under the threshold. AUROC: of all sound "
        "passages against all perturbed copies."),
    _fast("fast-teacher", "report.tables.fast:teacher", title="The fast model against its teacher",
        caption="In percent, with a 95% interval from resampling passages. Difference: its "
        "coherence less the teacher's. Under a margin: the texts that a filter at 0.05 gives to "
        "the teacher, and those that it then decides as the teacher alone would."),
    Table("findings", "report.tables.findings", "findings", "causal", "The findings of explain",
        "In percent, with a 95% interval from resampling passages, on domains that played no part "
        "in fitting the classifier. Under a kind of fault: how often one that was planted is "
        "flagged at that very sentence. Right kind: of those flagged. Sound: the flagged "
        "transitions of unchanged passages. Sound texts: those passages with any flag. Marked: "
        "the AUROC for the sentences that readers marked, with an interval from resampling "
        "sources."),
    _ood("ood", "report.tables.ood:averages", title="Out-of-distribution detection",
        caption=f"{_QUESTIONS} {_RANKING} Each is the mean over the far or the near sets. A row "
        "of the paper's is for GPT2-XL under any GPT-2."),
    _ood("ood-sets", "report.tables.ood:sets", title="Out-of-distribution detection in each set",
        caption=f"{_QUESTIONS} {_RANKING}"),
    _ood("ood-seeds", "report.tables.ood:seeds",
        title="Out-of-distribution detection under each seed", caption=f"{_QUESTIONS} {_RANKING}",
        by_seed=True),
    _ood("ood-threshold", "report.tables.ood:at_threshold",
        title="Accuracy and robustness at a threshold",
        caption=f"{_QUESTIONS} {_THRESHOLD} Balanced accuracy counts in-distribution and shifted "
        "questions alike. Robustness is its standard deviation when the validation questions are "
        "resampled; lower is better. The paper names neither its model nor its threshold for "
        "this table."),
    _ood("ood-alarms", "report.tables.ood:alarms", title="Questions flagged at a threshold",
        caption=f"{_QUESTIONS} {_THRESHOLD} {_FLAGGED}"),
    _ood("ood-answers", "report.tables.ood:answers", title="The fine-tuned model's own answers",
        caption=f"{_QUESTIONS} Right is a first line that equals the set's answer, as a number or "
        "as text."),
    Table("ood-wordings", "report.tables.ood:wordings", "ood-wordings", "reproduce",
        "Out-of-distribution detection, with wordings held out",
        f"{_QUESTIONS} Questions that share a template stay in one split, and are resampled "
        f"together. {_RANKING} {_THRESHOLD} {_FLAGGED}"),
    _tasks("ood-tasks", "report.tables.ood_tasks:tasks",
        title="Out-of-distribution detection, by task",
        caption=f"{_UNTUNED.format('test')} {_RANKING} {_THRESHOLD} {_FLAGGED}"),
    _tasks("ood-task-sets", "report.tables.ood_tasks:task_sets",
        title="Out-of-distribution detection in each set of each task",
        caption=_UNTUNED.format("test")),
    _tasks("ood-validation", "report.tables.ood_tasks:choice",
        title="Out-of-distribution detection on validation questions",
        caption=f"{_UNTUNED.format('validation')} In the mean, each task counts alike, and so does "
        "each shifted set within a task."),
]  # fmt: skip

BY_NAME = {table.name: table for table in TABLES}
BY_RULE = {table.rule: [other for other in TABLES if other.rule == table.rule] for table in TABLES}
