"""The methods that the pipeline compares. A new one is a module and an entry in `METHODS`.

A module that is not trained has `score(orders, **needs)`. It returns an array for each of its
`scores`, with a value for each row of `orders`. A module that is trained has `document(**needs)`,
and the `fit` and `scorer` that `evaluation/ranking.py` describes.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from bridgescore.errors import InputError

# The first four have an item for each sentence of a document. The others are fitted on a corpus.
Need = Literal["sentences", "entities", "embeddings", "trajectories", "covariance", "coherence"]
NEEDS: tuple[Need, ...] = get_args(Need)

Direction = Literal[1, -1]
HIGHER: Direction = 1  # is more coherent. A direction is never flipped to suit a result.
LOWER: Direction = -1

# The scores of a trained method. Of shuffles, each is judged on the kind that trained it.
RANKERS = {"block_ranker": "block", "local_ranker": "local"}
_RANKED = dict.fromkeys(RANKERS, HIGHER)

# Each `kind` of encoder, and the module with its `fit`. Its settings are in config.schema.yaml.
ENCODERS = {
    "cl": "bridge.contrastive",
    "sp": "bridge.stochastic",
    "linear": "bridge.linear",
    "authors": "bridge.authors",
}


@dataclass(frozen=True)
class Method:
    name: str  # in paths and tables; `{score}` stands for each of the `variants`
    module: str  # empty if its rule is written by hand
    rule: str
    needs: tuple[Need, ...]
    scores: Mapping[str, Direction]
    groups: tuple[str, ...]  # a table compares the methods of some groups
    variants: tuple[str, ...] = ()
    training_rule: str = ""
    weights: str = ""  # their folder, if it is not baselines/<scorer>
    section: tuple[str, ...] = ()  # the path of its settings in the configuration
    # Of each setting; $defs are those of config.schema.yaml.
    schema: Mapping[str, Any] = field(default_factory=dict)

    @property
    def per_model(self) -> bool:
        return bool({"trajectories", "covariance", "coherence"} & set(self.needs))

    @property
    def per_backbone(self) -> bool:
        return "embeddings" in self.needs and not self.per_model

    @property
    def scorer(self) -> str:
        """The pattern of its folder under scores/<corpus>, and of its name in a table."""
        parts = "{backbone}/{encoder}" * self.per_model, "{backbone}" * self.per_backbone, self.name
        return "/".join(filter(None, parts))


def setting(kind: str, default: object) -> dict[str, Any]:
    return {"$ref": f"#/$defs/{kind}", "default": default}


_NAMES = {"$ref": "#/$defs/names", "minItems": 1}
_PARSER = {
    "url": "https://conda.anaconda.org/conda-forge/noarch/"
    "spacy-model-en_core_web_sm-3.8.0-pyhd8ed1ab_0.conda",
    "sha256": "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
}

METHODS = [
    Method(
        "",
        "baselines.bridge_scores",
        rule="score",
        needs=("trajectories", "covariance"),
        scores={"spm": LOWER, "loglik": HIGHER, "bbscore": LOWER},
        groups=("bridge",),
    ),
    Method(
        "coherence",
        "coherence.features.model",
        rule="score_coherence",
        needs=("coherence", "sentences", "embeddings"),
        scores={"coherence": HIGHER},
        groups=("coherence",),
    ),
    Method(
        "{score}+cls",
        "baselines.classifier",
        rule="score_classifier",
        needs=("trajectories", "covariance"),
        scores=_RANKED,
        groups=("classifier",),
        variants=("spm", "bbscore"),
        training_rule="train_classifier",
        weights="classifiers/{backbone}/{encoder}/{score}",
        section=("classifier",),
        schema={
            "models": _NAMES,
            "windows": setting("sizes", [1, 2, 3, 5, 10]),
            "block_layers": setting("widths", [2048, 512]),
            "local_layers": setting("widths", [512, 1024]),
            "learning_rate": setting("rates", 3e-4),
            "epochs": setting("count", 6),
        },
    ),
    Method(
        "entity-grid",
        "baselines.entity_grid",
        rule="score_grid",
        needs=("entities",),
        scores=_RANKED,
        groups=("trained",),
        training_rule="train_grid",
        section=("baselines", "entity_grid"),
        schema={
            "parser": setting("file", _PARSER),
            "history": setting("histories", [1, 2]),
            "salience": setting("counts", [2, 4]),
            "ridge": setting("rates", [1e-4, 1e-2]),
        },
    ),
    Method(
        "unified",
        "baselines.unified",
        rule="score_unified",
        needs=("embeddings",),
        scores=_RANKED,
        groups=("trained", "transferred"),
        training_rule="train_unified",
        section=("baselines", "unified"),
        schema={
            "backbones": _NAMES,
            "width": setting("counts", 64),
            "dropout": setting("shares", 0.3),
            "learning_rate": setting("rates", 1e-3),
            "epochs": setting("count", 10),
        },
    ),
    Method(
        "cosine",
        "baselines.cosine",
        "score_cosine",
        ("embeddings",),
        {"cosine": HIGHER},
        ("untrained",),
    ),
    Method("length", "baselines.length", "score_length", (), {"length": LOWER}, ("control",)),
    Method("perplexity", "", "score_perplexity", ("sentences",), {"perplexity": LOWER}, ()),
]


def direction(score: str) -> Direction:
    """The sign that makes higher more coherent."""
    signs = {method.scores[score] for method in METHODS if score in method.scores}
    if len(signs) != 1:
        raise InputError(f"the score '{score}' needs one direction in registry/methods.py")
    return signs.pop()


def unjudged(score: str) -> tuple[str, ...]:
    """The kinds of shuffle that are another ranker's."""
    return tuple(kind for kind in RANKERS.values() if kind != RANKERS.get(score, kind))
