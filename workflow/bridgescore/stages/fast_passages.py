"""What the fast model learns from: generated text, and its teacher's values for each sentence."""

from itertools import cycle, islice, zip_longest
from pathlib import Path
from typing import Any

import pyarrow as pa

from bridgescore.backbone.spec import BackboneSpec
from bridgescore.coherence.causal import examples
from bridgescore.coherence.causal.causal_files import named, read_copies, read_originals
from bridgescore.coherence.causal.model import CausalCoherence
from bridgescore.coherence.causal.reading import FEWEST_SENTENCES, Reader
from bridgescore.corpus.sentences import all_sentences
from bridgescore.errors import InputError
from bridgescore.evaluation.rewrites import copies
from bridgescore.scoring.model import Model, chosen
from bridgescore.stages.causal_passages import SCHEMA
from bridgescore.store import artifacts, records

_PROMPT_WORDS = 24  # at most


def fast_generate(
    *, passages: list[Path], generator: Path, settings: dict[str, Any], device: str, out: Path
) -> None:
    """The first sentences of training passages -> passages that a language model wrote on."""
    from bridgescore.backbone.sampling import continued

    openers = [
        [first for first, *_ in read_originals(path) if len(first.split()) <= _PROMPT_WORDS]
        for path in passages
    ]
    turns = filter(None, (opener for turn in zip_longest(*openers) for opener in turn))
    prompts = list(islice(cycle(turns), settings["generated"]))
    if not prompts:
        raise InputError(
            "causal.domains: `causal.passages` takes all of their text, and leaves none to train "
            "the fast model on"
        )
    fetched = records.read_json(generator, "backbone")
    spec = BackboneSpec(
        fetched["model"], fetched["revision"], precision=settings["training_precision"]
    )
    rows = []
    for number, text in enumerate(continued(spec, prompts, device)):
        found = all_sentences(" ".join(text.split()), "plain", settings["language"], str(out))
        if len(whole := [sentence.text for sentence in found[:-1]]) >= FEWEST_SENTENCES:
            rows.append({"passage": number} | copies(whole, [], [], testing=False)[0]._asdict())
    inputs = [*passages, generator]
    record = records.provenance("passages", inputs, use="generated", name="text", **settings)
    artifacts.write_rows(out, rows, SCHEMA, record)


def fast_teach(*, passages: Path, settings: dict[str, Any], device: str, out: Path) -> None:
    """A set's passages and a saved causal model -> that model's values for each sentence."""
    teacher, coherence = causal_teacher(settings)
    use, name = named(passages, "passages")
    listed = [
        (number, copy)
        for number, copy in read_copies(passages)
        if len(copy.sentences) >= FEWEST_SENTENCES
        and (use != "distilling" or number < settings["labelled"])
    ]
    reader = Reader(teacher.backbone, teacher.language, device)
    readings = reader([copy.sentences for _, copy in listed], {})
    rows = [
        {"passage": example.passage, "perturbation": example.perturbation}
        | coherence.probes(example.features)
        for example in examples.read(name, listed, readings)
    ]
    record = records.provenance("sentence-values", [passages], use=use, name=name, **settings)
    artifacts.write_table(
        out, pa.Table.from_pylist(rows), record | {"signature": teacher.signature}
    )


def causal_teacher(settings: dict[str, Any]) -> tuple[Model, CausalCoherence]:
    teacher = chosen(settings["teacher"], None).at(settings.get("precision"))
    if not isinstance(teacher.coherence, CausalCoherence):
        raise InputError(f"causal.fast.teacher: {settings['teacher']} is not a causal model")
    return teacher, teacher.coherence
