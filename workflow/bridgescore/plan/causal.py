"""The sets of passages of the target `causal`. A `use` and a name identify each."""

from bridgescore.plan.config import Config
from bridgescore.plan.experiments import Plan
from bridgescore.plan.jobs import as_json

# For each use, the key of `causal` that lists such sets.
KEYS = {"fitting": "domains", "test": "domains", "rated": "rated", "shuffled": "shuffled"}
TESTED = ("test", "rated", "shuffled")


def sets(causal: Config, *uses: str) -> dict[str, list[str]]:
    """For `expand(pattern, zip, **sets)`: every set of these uses."""
    rows = [
        (use, name)
        for use in uses
        for name, entry in causal.get(KEYS[use], {}).items()
        if use != "fitting" or entry["fitted"]
    ]
    return {"use": [use for use, _ in rows], "set": [name for _, name in rows]}


def passage_settings(plan: Plan, use: str, name: str) -> str:
    causal, key = plan.config["causal"], KEYS[use]
    settings = causal[key][name] | {"language": causal["language"]}
    settings |= {"sources": plan.sources.of(name, f"causal.{key}")}
    settings |= {"passages": causal["passages"]} if key == "domains" else {}
    return as_json(settings, ["sources", "language", "passages", "sample", "system_field"])


def rated_with(causal: Config, key: str) -> list[str]:
    """The rated sets for which a switch is on."""
    return [name for name, entry in causal.get("rated", {}).items() if entry[key]]
