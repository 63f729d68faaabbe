"""What a run's tables, figures and summaries are. The Snakefile imports this."""

from dataclasses import dataclass

_EVERY_TASK = ("block", "local", "mixed")
_PERTURBATIONS = ("reversal", "insertion", "splice", "deletion", "swap", "repetition", "loop")
_DAMAGED = (
    "How often a document outranks a damaged copy of it. A trained baseline has a ranker for block "
    "shuffles and one for local shuffles, and was not trained on these."
)
_CLS = "+cls is a perceptron on a score and its moving windows."
_UNIFIED = "unified is Unified Coherence on that backbone's frozen sentence vectors."
_BUT_LOGLIK = ".*(?<!/loglik)"  # it ranks a document and its copies as SPM does


@dataclass(frozen=True)
class Table:
    """A table of shuffles."""

    title: str
    tasks: tuple[str, ...]  # kinds of task, in the order of the columns
    methods: str = ".*"  # a regular expression
    by_seed: bool = False
    by_encoder: bool = False  # the rows of one encoder stand together
    remark: str = ""
    split: str = "test"


TABLES = {
    "shuffle": Table("Block and local shuffles (the paper's Table 1)", ("block", "local")),
    "mixed": Table("Mixed shuffles (the paper's Table 2)", ("mixed",)),
    "encoders": Table("Encoders under SPM (the paper's Table 4)", ("block", "mixed"), ".*/spm"),
    "backbones": Table(
        "Backbones under SPM (the paper's Table 9)", ("block", "mixed"), ".*/spm", by_encoder=True
    ),
    "seeds": Table("SPM under each seed", _EVERY_TASK, ".*/spm", by_seed=True),
    "classifiers": Table(
        "Scores with a classifier (the paper's Table 1)",
        ("block", "local"),
        _BUT_LOGLIK,
        remark=_CLS,
    ),
    "baselines": Table(
        "Coherence baselines (the paper's Tables 1 and 2)",
        _EVERY_TASK,
        _BUT_LOGLIK,
        remark=f"{_CLS} {_UNIFIED}",
    ),
    "perplexity": Table(
        "Perplexity and every other method, on a sample",
        _EVERY_TASK,
        _BUT_LOGLIK,
        remark="Every method is on one seeded sample of the first seed's pairs.",
    ),
    "card": Table("Shuffles under coherence", _EVERY_TASK, ".*/(coherence|spm|cosine)"),
    "ablation": Table(
        "Variants of coherence",
        (*_EVERY_TASK, *_PERTURBATIONS, "spearman"),
        remark=(
            "Each is named by its backbone and what was changed, and is fitted on training "
            "documents under the first seed. Spearman: 100 times the correlation with people's "
            "ratings, on the groups that are not for testing."
        ),
        split="validation",
    ),
    "perturbations": Table("Other damage than shuffles", _PERTURBATIONS, remark=_DAMAGED),
    "perturbations-sample": Table(
        "Other damage than shuffles: perplexity and every other method, on a sample",
        _PERTURBATIONS,
        remark=_DAMAGED,
    ),
    "transfer": Table(
        "Out of domain (the paper's Table 5)", ("block",), _BUT_LOGLIK, remark=_UNIFIED
    ),
}
QUICK_TABLES = ("shuffle", "mixed", "encoders", "backbones", "seeds")  # the rest are opt-in

# Each is a module of `report.figures`, and has a caption in workflow/captions.
FIGURES = ("scheme", "covariances", "windows", "distributions", "length", "trajectories", "curves")

SUMMARIES = ("coverage", "excluded", "overlap", "truncated", "choices")

OOD_TABLES = ("ood", "ood-sets", "ood-seeds", "ood-threshold", "ood-alarms", "ood-answers")
OOD_FIGURES = ("layer-changes", "ood-distributions")
OOD_SUMMARIES = ("ood-coverage", "ood-repeats", "ood-choices")
