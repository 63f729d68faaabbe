"""Time a configuration's embedding against everything else, side by side in one run.

It starts from an empty embedding cache in a temporary folder. Each backbone and encoder then
runs alone, from raw corpus to figures, with only that cache kept. CSV goes to standard output.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from bridgescore.errors import InputError
from bridgescore.plan.config import Config, load
from bridgescore.plan.experiments import Plan, backbone_of, encoder_of
from runs import ROOT, timed

_TARGETS = "tables", "figures", "summary"


def in_domain(config: Config, backbone: str) -> Config:
    """The backbone alone, with the encoders and corpora of its tests within a domain."""
    plan, used = Plan(config), set()
    encoders: Config = {}
    for corpus, model in plan.results("within"):
        if backbone_of(model) == backbone:
            name = encoder_of(model)
            alone = config["encoders"][name] | {"backbones": [backbone], "test_on": []}
            encoders[name] = encoders.get(name) or alone
            encoders[name]["test_on"].append(corpus)
            used |= {corpus, *plan.fitting(name), *plan.choose_on(name)}
    corpora = {
        c: corpus | {"backbones": [backbone]} for c, corpus in plan.corpora.items() if c in used
    }
    chosen = {"backbones": {backbone: config["backbones"][backbone]}, "encoders": encoders}
    return config | chosen | {"corpora": corpora, "classifier": {}, "baselines": {}}


def benchmark(config: Config, backbone: str, scratch: Path, cores: int) -> None:
    narrowed = in_domain(config, backbone)
    timed(scratch / backbone, narrowed, cores, "fetch")
    embedding = timed(scratch / backbone, narrowed, cores, "embeddings")

    def row(name: str, phase: str, seconds: float) -> None:
        print(f"{name},{phase},{seconds:.1f},{seconds / embedding:.3f}", flush=True)

    row(backbone, "embedding", embedding)
    for name, encoder in narrowed["encoders"].items():
        model = f"{backbone}/{name}"
        alone = scratch / model, narrowed | {"encoders": {name: encoder}}, cores
        row(model, "everything else", timed(*alone, *_TARGETS))
        row(model, "redraw", timed(*alone, "tables", "figures", "--force"))
        row(model, "second run", timed(*alone, *_TARGETS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("configfile", type=Path)
    parser.add_argument("--data-dir", type=Path, default=Path())
    parser.add_argument("--backbone", action="append", help="default: all")
    parser.add_argument("--cores", type=int, default=2)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        places = {"data_dir": str(arguments.data_dir.resolve()), "cache_dir": f"{scratch}/.cache"}
        config = load(places, arguments.configfile, ROOT / "workflow/schemas/config.schema.yaml")
        print("configuration,phase,seconds,ratio_to_embedding")
        for backbone in arguments.backbone or config["backbones"]:
            benchmark(config, backbone, Path(scratch), arguments.cores)


if __name__ == "__main__":
    try:
        main()
    except (InputError, OSError) as error:
        sys.exit(str(error))
