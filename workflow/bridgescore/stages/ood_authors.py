"""TV Score under its authors' protocol, with and without the blank that gives the label away."""

import logging
from pathlib import Path
from typing import Any

import numpy as np

from bridgescore.backbone.spec import BackboneSpec, Prompting
from bridgescore.corpus import configured
from bridgescore.corpus.segmentation import encodable
from bridgescore.ood.layer_scores import Fitted
from bridgescore.ood.ood_files import LAST, LOSSES
from bridgescore.progress import progress
from bridgescore.registry.ood_methods import METHODS
from bridgescore.store import artifacts, records

_METHOD = "tv-authors"
# The authors end each answer with this. It is plain text, so a model goes on for all six steps.
_END_MARK = r"<\s>"

log = logging.getLogger(__name__)


def ood_verbatim(*, questions: Path, settings: dict[str, Any], out: Path) -> None:
    """The same table, but with the questions as their files have them, and the authors' answers."""
    table = artifacts.read_frame(questions, "questions")
    table = table[table.split.isin(["train", "validation", "test"])]
    in_files = {
        (source["name"], row): encodable(text.text)
        for source in settings["sets"]
        for row, text in enumerate(configured.texts(source))
    }
    verbatim = [in_files[key] for key in zip(table["set"], table.row, strict=True)]
    table = table.assign(question=verbatim, answer=table.answer + _END_MARK)
    inputs = [questions, *map(configured.path_of, settings["sets"])]
    artifacts.write_table(out, table, records.provenance("questions", inputs))


def ood_authors(*, questions: Path, model: Path, device: str, token_budget: int, out: Path) -> None:
    """The verbatim questions, and the last checkpoint -> `tv-authors` of each."""
    from bridgescore.backbone.generation import Generator

    table = artifacts.read_frame(questions, "questions")
    verbatim, stripped = list(table.question), [text.strip() for text in table.question]
    scores: dict[str, Any] = {"leading-blank": [float(not text[0].isspace()) for text in verbatim]}

    folder, epoch = _checkpoint(model)
    steps = Prompting(new_tokens=Prompting.averaged)
    answerer = Generator(
        BackboneSpec(str(folder), ""), steps, device=device, token_budget=token_budget
    )
    if (
        answerer.model.config.get_text_config().num_hidden_layers + 1
        < METHODS[_METHOD].fewest_layers
    ):
        log.warning("%s is left out, as the model has too few layers for it", _METHOD)
    else:
        distinct = list(dict.fromkeys([*verbatim, *stripped]))
        with progress(len(distinct), _METHOD, "question") as bar:
            generations = dict(zip(distinct, answerer.generate(distinct, bar.update), strict=True))
        for name, asked in ((_METHOD, verbatim), (f"{_METHOD}-stripped", stripped)):
            states = np.stack([generations[text].authors_states for text in asked])
            scores[name] = Fitted.fit(_METHOD, states[table.split == "train"]).scores(states)
    record = records.provenance("authors-scores", [questions, model], epoch=epoch)
    artifacts.write_table(out, table[["set", "row", "split"]].assign(**scores), record)


def _checkpoint(tuned: Path) -> tuple[Path, int]:
    """The latest that was kept, and its epoch."""
    losses = artifacts.read_frame(tuned / LOSSES, "losses")
    chosen, last = int(losses.epoch[losses.chosen].item()), int(losses.epoch.max())
    if (tuned / LAST).is_dir():
        return tuned / LAST, last
    if chosen < last:  # the first release kept no other
        log.warning("%s has only epoch %d of %d; delete it to have the last", tuned, chosen, last)
    return tuned, chosen
