"""The sets of passages of the target `causal`. A `use` and a name identify each."""

from bridgescore.plan.config import Config, refuse
from bridgescore.plan.experiments import Plan
from bridgescore.plan.jobs import as_json

# For each use, the key of `causal` that lists such sets.
KEYS = {"fitting": "domains", "test": "domains", "rated": "rated", "shuffled": "shuffled"}
FINDINGS = {"planted-fitting": "domains", "planted-test": "domains", "marked": "marked"}
KEYS |= FINDINGS | {"distilling": "domains", "prose": "prose"}
TESTED = ("test", "rated", "shuffled")


def sets(causal: Config, *uses: str) -> dict[str, list[str]]:
    """For `expand(pattern, zip, **sets)`: every set of these uses."""
    rows = [
        (use, name)
        for use in uses
        for name, entry in causal.get(KEYS[use], {}).items()
        if _serves(causal, use, name, entry)
    ]
    return {"use": [use for use, _ in rows], "set": [name for _, name in rows]}


def _serves(causal: Config, use: str, name: str, entry: Config) -> bool:
    if use in FINDINGS and "findings" not in causal:
        return False
    if use.startswith("planted"):
        is_trained = entry["fitted"] and name not in causal["findings"]["held_out"]
        return bool(is_trained == (use == "planted-fitting"))
    return use not in ("fitting", "distilling") or entry["fitted"]


def reading_settings(causal: Config, use: str) -> str:
    own = causal["findings"] | {"rereads": True} if use in FINDINGS else {}
    return as_json(causal | own, ["precision", "language", "rereads"])


def passage_settings(plan: Plan, use: str, name: str) -> str:
    causal, key = plan.config["causal"], KEYS[use]
    settings = causal[key][name] | {"language": causal["language"]}
    settings |= {"sources": plan.sources.of(name, f"causal.{key}")}
    if key == "domains":
        settings |= {"passages": (causal["findings"] if use in FINDINGS else causal)["passages"]}
    if use == "distilling":
        settings |= {"labelled": causal["fast"]["passages"]["labelled"]}
    wanted = ["sources", "language", "passages", "sample", "system_field", "marks_field"]
    return as_json(settings, [*wanted, "labelled"])


def rated_with(causal: Config, key: str) -> list[str]:
    """The rated sets for which a switch is on."""
    return [name for name, entry in causal.get("rated", {}).items() if entry[key]]


def fast_settings(causal: Config, *keys: str) -> str:
    """Of those under `causal.fast` and its `passages`."""
    fast = {"language": causal["language"]} | causal["fast"]
    return as_json(fast | fast["passages"], keys)


def fast_scores(causal: Config) -> dict[str, list[str]]:
    """As `sets`, with a `role`: the student scores every tested set, and the teacher some."""
    if "fast" not in causal:
        return {"role": [], "use": [], "set": []}
    own, compared = (
        sets(causal, "test", "rated"),
        causal["fast"]["compared"] or [*causal["domains"]],
    )
    if unknown := [name for name in compared if name not in causal["domains"]]:
        refuse([f"causal.fast.compared: no domain is named '{name}'" for name in unknown])
    return {
        "role": ["student"] * len(own["set"]) + ["teacher"] * len(compared),
        "use": own["use"] + ["test"] * len(compared),
        "set": own["set"] + compared,
    }
