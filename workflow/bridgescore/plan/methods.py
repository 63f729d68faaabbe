"""Which methods a table compares on which corpora."""

from collections.abc import Iterable, Iterator, Sequence

from bridgescore.plan.config import section
from bridgescore.plan.experiments import Pairs, Plan, Setting, backbone_of, encoder_of
from bridgescore.registry.methods import METHODS, Method


def compared(
    plan: Plan, groups: Sequence[str], results: Pairs, setting: Setting | None = None
) -> Pairs:
    """Each corpus of `results` with each scorer of these groups, in the order of a table's rows.

    With a `setting`, a baseline that is trained is kept only where it is in that setting too.
    """
    pairs = [
        (corpus, scorer)
        for group in groups
        for corpus, scorer in _of_group(plan, group, results, setting)
    ]
    return sorted(dict.fromkeys(pairs), key=lambda pair: list(plan.corpora).index(pair[0]))


def on_trained_domains(plan: Plan) -> Pairs:
    """The results on corpora that have a classifier, and that are of the baselines' own domains."""
    results = plan.results("within")
    classified = dict(compared(plan, ["classifier"], results))
    return [(c, m) for c, m in results if c in classified and plan.setting(c, None) == "within"]


def sampled(plan: Plan, pairs: Pairs) -> list[str]:
    """Their corpora of which the language model reads a sample."""
    wanted = plan.config["baselines"]["sample"].get("corpora", plan.corpora)
    return [corpus for corpus in dict(pairs) if corpus in wanted]


def timed(plan: Plan) -> Pairs:
    """The first model of each backbone that scores answers: the backbone is nearly all the cost."""
    firsts: dict[str, tuple[str, str]] = {}
    for corpus, model in plan.results("answers"):
        firsts.setdefault(backbone_of(model), (corpus, model))
    return list(firsts.values())


def _of_group(
    plan: Plan, group: str, results: Pairs, setting: Setting | None
) -> Iterator[tuple[str, str]]:
    """In the group "bridge+x", each model that has a method of x stands just before that method."""
    with_model, _, group = group.rpartition("+")
    for method in (method for method in METHODS if group in method.groups):
        baseline = method.training_rule and not method.per_model
        for corpus, wildcards in _uses(plan, method, results):
            if baseline and setting not in (None, plan.setting(corpus, None)):
                continue
            if with_model:
                yield corpus, "{backbone}/{encoder}".format(**wildcards)
            for variant in method.variants or [""]:
                yield corpus, method.scorer.format(score=variant, **wildcards)


def _uses(plan: Plan, method: Method, results: Pairs) -> Iterable[tuple[str, dict[str, str]]]:
    """Each corpus on which a method is tested, with the backbone and encoder that it rests on."""
    settings = section(plan.config, method.section)
    if "coherence" in method.needs:
        results = [(c, plan.coherence_of(model)) for c, model in results if model in plan.saved()]
    elif method.training_rule and method.per_backbone:
        results = [(c, f"{backbone}/") for c, backbone in plan.embedded() if c in dict(results)]
    return [
        (corpus, {"backbone": backbone_of(model), "encoder": encoder_of(model)})
        for corpus, model in results
        if model in settings.get("models", [model])
        and backbone_of(model) in settings.get("backbones", [backbone_of(model)])
    ]
