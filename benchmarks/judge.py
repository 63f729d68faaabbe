"""How well a prompted judge agrees with people, on a sample of each rated set.

`python benchmarks/judge.py RUN` reads the rated passages of a run of the preset default. The
judge's score is the log odds of "yes". CSV in the long form goes to standard output.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
import yaml

from bridgescore.arrays import Array
from bridgescore.backbone.tokens import batches
from bridgescore.coherence.causal.causal_files import listed
from bridgescore.evaluation.bootstrap import interval
from bridgescore.report.tables.causal import correlations
from bridgescore.store.files import fingerprint
from bridgescore.store.installation import presets
from runs import HEADER, row

MODEL = "google/flan-t5-base"
_PROMPT = "{}\n\nIs this text coherent and well organised? Answer yes or no."
_WORDS = 350  # that fit in its window
_TEXTS = 250  # of a set, in whole groups; all of Newsroom, which has published judges


class Judge:
    def __init__(self, precision: str, device: str = "cpu") -> None:
        self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(MODEL)
        self._model: Any = transformers.AutoModelForSeq2SeqLM.from_pretrained(
            MODEL, dtype=getattr(torch, precision)
        ).to(device)
        self._answers = [ids[0] for ids in self._tokenizer(["yes", "no"]).input_ids]

    @torch.inference_mode()
    def __call__(self, texts: Sequence[str]) -> Array:
        prompts = [_PROMPT.format(" ".join(text.split()[:_WORDS])) for text in texts]
        ids, odds = self._tokenizer(prompts, verbose=False).input_ids, np.empty(len(texts))
        for rows in batches([*map(len, ids)], 2048):
            batch = self._tokenizer.pad({"input_ids": [ids[r] for r in rows]}, return_tensors="pt")
            start = torch.zeros(len(rows), 1, dtype=torch.long, device=self._model.device)
            output = self._model(
                **batch.to(self._model.device), decoder_input_ids=start, output_hidden_states=True
            )
            # Logits in half precision would tie too often.
            yes, no = self._model.lm_head.weight[self._answers].float()
            odds[rows] = (output.decoder_hidden_states[-1][:, 0].float() @ (yes - no)).cpu().numpy()
        return odds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="such as results/default")
    parser.add_argument("--precision", default="bfloat16")
    arguments = parser.parse_args()
    judge, every = Judge(arguments.precision), []
    print(HEADER)
    for name, entry in yaml.safe_load(presets()["default"].read_bytes())["causal"]["rated"].items():
        if entry.get("mixed", True):
            texts = listed(arguments.run / f"causal/passages/rated/{name}.parquet")
            sizes = texts.group.value_counts().sort_index(
                key=lambda groups: groups.map(fingerprint)
            )
            if name != "newsroom":
                texts = texts[texts.group.isin(sizes.index[sizes.cumsum() <= _TEXTS])]
            texts = texts.assign(judge=judge([" ".join(lines) for lines in texts.sentences]))
            within = entry.get("compare_within_groups", False)
            _, values, count = next(correlations(texts, "judge", 1000, within=within))
            every.append(values)
            _show(name, values, count)
    _show("mean", np.mean(every, axis=0), len(every))


def _show(name: str, values: Array, count: int) -> None:
    names = name, "all", "judge", "spearman"
    print(row(*names, value=values[0], n=count, span=interval(values[1:])), flush=True)


if __name__ == "__main__":
    main()
