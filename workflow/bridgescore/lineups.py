"""Which scorers meet on which corpora in each table.

The Snakefile imports this, so it may use only what Snakemake itself depends on.
"""

from bridgescore.config import Config
from bridgescore.plan import Plan, Setting, backbone_of

Lineup = list[tuple[str, str]]  # a corpus, and a scorer that is tested on it

CLASSIFIED = ("spm", "bbscore")


def plain(plan: Plan, setting: Setting = "within") -> Lineup:
    """The models, and the baselines that need no training."""
    results = plan.results(setting)
    cosines = [(corpus, f"{backbone_of(model)}/cosine") for corpus, model in results]
    return _by_corpus(plan, [*results, *cosines, *((corpus, "length") for corpus, _ in results)])


def classifiers(plan: Plan, config: Config) -> Lineup:
    models = config["classifier"].get("models", plan.models)
    return [
        (corpus, scorer)
        for corpus, model in plan.results("within")
        if model in models
        for scorer in (model, *(f"{model}/{score}+cls" for score in CLASSIFIED))
    ]


def baselines(plan: Plan, config: Config) -> Lineup:
    """Everything that is quick enough for all pairs, on the trained baselines' own domains."""
    ours = classifiers(plan, config)
    corpora = [corpus for corpus, _ in ours if plan.setting(corpus, None) == "within"]
    trained = [*((corpus, "entity-grid") for corpus in corpora), *_unified(plan, config, corpora)]
    untrained = [pair for pair in plain(plan) if pair not in plan.results("within")]
    return _by_corpus(plan, [pair for pair in (*trained, *untrained, *ours) if pair[0] in corpora])


def transfer(plan: Plan, config: Config) -> Lineup:
    corpora = [c for c in plan.tested("across") if plan.setting(c, None) == "across"]
    unified = _unified(plan, config, corpora)
    return _by_corpus(plan, [*(p for p in plain(plan, "across") if p[1] != "length"), *unified])


def coherence(plan: Plan, results: Lineup) -> Lineup:
    """The `coherence` of each saved model among these."""
    saved = [(corpus, model) for corpus, model in results if model in plan.saved()]
    return [(corpus, f"{plan.coherence_of(model)}/coherence") for corpus, model in saved]


def card(plan: Plan) -> Lineup:
    """`coherence`, and what needs no more training than the models."""
    ours = coherence(plan, plan.results("within", "across"))
    others = [pair for pair in (*plain(plan), *plain(plan, "across")) if pair[1] != "length"]
    return _by_corpus(plan, [*ours, *others])


def every_method(plan: Plan, config: Config, results: Lineup) -> Lineup:
    """These models' scores and every baseline, for the tests that go beyond shuffles."""
    corpora = list(dict(results))
    classified = [(c, m) for c, m in results if m in config["classifier"].get("models", [m])]
    return _by_corpus(
        plan,
        [
            *coherence(plan, results),
            *results,
            *((c, f"{model}/{score}+cls") for c, model in classified for score in CLASSIFIED),
            *((corpus, "entity-grid") for corpus in corpora),
            *_unified(plan, config, corpora),
            *((corpus, f"{backbone_of(model)}/cosine") for corpus, model in results),
            *((corpus, "length") for corpus in corpora if not plan.rated(corpus)),
        ],
    )


def sampled(lineup: Lineup, config: Config) -> list[str]:
    """Its corpora of which the language model reads a sample."""
    return [c for c in dict(lineup) if c in config["baselines"]["sample"].get("corpora", [c])]


def timed(plan: Plan) -> Lineup:
    """The first model of each backbone that scores answers: the backbone is nearly all the cost."""
    firsts: dict[str, tuple[str, str]] = {}
    for corpus, model in plan.results("answers"):
        firsts.setdefault(backbone_of(model), (corpus, model))
    return list(firsts.values())


def _unified(plan: Plan, config: Config, corpora: list[str]) -> Lineup:
    backbones = config["baselines"]["unified"].get("backbones", config["backbones"])
    return [(c, f"{b}/unified") for c, b in plan.embedded() if c in corpora and b in backbones]


def _by_corpus(plan: Plan, lineup: Lineup) -> Lineup:
    return sorted(dict.fromkeys(lineup), key=lambda pair: list(plan.corpora).index(pair[0]))
