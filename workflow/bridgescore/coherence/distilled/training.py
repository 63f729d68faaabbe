"""Train the student to give its teacher's values, find garbled words, and order sentences."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from bridgescore.arrays import Array
from bridgescore.coherence.distilled.batches import Batch
from bridgescore.coherence.distilled.student import (
    OUTPUTS,
    Student,
    following,
    named,
    overlaps,
    preceding,
    rarities,
)

LONGEST = 96  # tokens of a sentence, and of a row into which several are packed

_RANK = 32
_RATE, _DECAY, _WARM_UP = 2e-3, 0.05, 0.03
_TEMPERATURE = 0.07  # of the cosine between topics
_LOGGED = 100  # steps

log = logging.getLogger(__name__)


class _Network(torch.nn.Module):
    def __init__(
        self, config: Mapping[str, Any], weights: Mapping[str, Array], device: str
    ) -> None:
        super().__init__()
        self._config, self._device, width = config, device, config["hidden_size"]
        self._frozen = {name: torch.tensor(weight).to(device) for name, weight in weights.items()}
        trained = {n: w for n, w in self._frozen.items() if n.startswith("encoder.")}
        matrices = {name: weight.shape for name, weight in trained.items() if weight.ndim == 2}
        self.layers = len({name.split(".")[2] for name in trained})
        self.up = {n: torch.zeros(rows, _RANK) for n, (rows, _) in matrices.items()}
        self.down = {n: torch.randn(_RANK, size) / size**0.5 for n, (_, size) in matrices.items()}
        self.shifts = {n: torch.zeros(len(w)) for n, w in trained.items() if w.ndim == 1}
        for tensors in (self.up, self.down, self.shifts):
            tensors.update({name: torch.nn.Parameter(value) for name, value in tensors.items()})
        self._updates = torch.nn.ParameterList(
            chain(self.up.values(), self.down.values(), self.shifts.values())
        )
        self.outputs = torch.nn.Linear(2 * width, sum(OUTPUTS.values()))
        self.fault = torch.nn.Linear(width, 1)
        self.pair = torch.nn.Parameter(torch.tensor([0.5, 0.2, -0.3]))

    def forward(self, tokens: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        """Each sentence's outputs, and each token's logit of being a fault."""
        ids, places, owners = torch.tensor(_packed(tokens), device=self._device)
        mask = -1e4 * (owners[:, :, None] != owners[:, None, :])[:, None]
        table = {n: self._frozen[f"embeddings.{n}_embeddings.weight"] for n in ("word", "position")}
        states = table["word"][ids] + table["position"][places]
        states += self._frozen["embeddings.token_type_embeddings.weight"][0]
        states = self._norm(states, "embeddings")
        for name in (f"encoder.layer.{number}" for number in range(self.layers)):
            query, key, value = (
                self._linear(states, f"{name}.attention.self.{part}")
                .unflatten(2, (self._config["num_attention_heads"], -1))
                .transpose(1, 2)
                for part in ("query", "key", "value")
            )
            # On a CPU, the gradient of fused attention costs more than all the rest.
            logits = (query * query.shape[3] ** -0.5) @ key.mT
            attended = logits.add_(mask.to(logits.dtype)).softmax(dim=3) @ value
            states = self._added(states, attended.transpose(1, 2).flatten(2), f"{name}.attention")
            wide = functional.gelu(self._linear(states, f"{name}.intermediate.dense"))
            states = self._added(states, wide, name)
        owners, order = owners.flatten().sort(stable=True)
        states, owners = states.flatten(0, 1)[order[owners >= 0]].float(), owners[owners >= 0]
        sizes = owners.bincount()
        sums = states.new_zeros(len(sizes), states.shape[1]).index_add(0, owners, states)
        pooled = torch.cat([states[sizes.cumsum(0) - sizes], sums / sizes[:, None]], dim=1)
        with torch.autocast(self._device, enabled=False):
            return self.outputs(pooled), self.fault(states)[:, 0]

    def _weight(self, name: str) -> Tensor:
        if name in self.up:
            updated: Tensor = self._frozen[name] + self.up[name] @ self.down[name]
            return updated
        return self._frozen[name] + self.shifts.get(name, 0)

    def _linear(self, states: Tensor, name: str) -> Tensor:
        return functional.linear(states, *(self._weight(f"{name}.{p}") for p in ("weight", "bias")))

    def _norm(self, states: Tensor, name: str) -> Tensor:
        gain, bias = (self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return functional.layer_norm(states, gain.shape, gain, bias, self._config["layer_norm_eps"])

    def _added(self, states: Tensor, hidden: Tensor, name: str) -> Tensor:
        change = self._linear(hidden, f"{name}.output.dense")
        return self._norm(change + states.to(change.dtype), f"{name}.output")


def _packed(tokens: Sequence[Sequence[int]]) -> Any:
    """(3, rows, `LONGEST`): each token's id, its place, and its sentence or -1."""
    rows, used = np.zeros((3, len(tokens), LONGEST), np.int64), np.zeros(len(tokens), int)
    rows[2] = -1
    for number in sorted(range(len(tokens)), key=lambda number: -len(tokens[number])):
        size = len(tokens[number])
        row = int(np.argmax(used + size <= LONGEST))
        rows[:, row, used[row] : used[row] + size] = tokens[number], range(size), [number] * size
        used[row] += size
    return rows[:, used > 0]


def _losses(network: _Network, batch: Batch, outputs: Tensor, faults: Tensor) -> dict[str, Tensor]:
    def tensor(values: Any) -> Tensor:
        return torch.tensor(np.asarray(values, np.float32), device=outputs.device)

    binary = functional.binary_cross_entropy_with_logits
    every, count = named(outputs), batch.passages[-1].stop
    labels, taught = tensor([*chain(*batch.faults)]), len(batch.faults)
    values = torch.stack([every["fluency"], every["log_probability"]], dim=1)[taught:]
    own = {name: column[:count] for name, column in every.items()}
    owner = tensor([number for number, span in enumerate(batch.passages) for _ in span])
    gaps = tensor(np.arange(count) - np.arange(count)[:, None])
    together = (owner[:, None] == owner) & (gaps != 0)
    follows = together & (gaps == 1)
    unit = functional.normalize(own["topic"], dim=1)
    cosines = unit @ unit.T
    lexical = torch.block_diag(
        *(tensor(overlaps(rarities([batch.tokens[at] for at in span]))) for span in batch.passages)
    )
    nexts = following(own, lexical, cosines, network.pair)
    return {
        "teacher": functional.smooth_l1_loss(values, tensor(batch.targets)),
        "faults": 8 * binary(faults[: len(labels)], labels),
        "intact": binary(every["intact"][:taught], (tensor(range(taught)) < count).float()),
        "topic": _contrast(cosines / _TEMPERATURE, follows, follows | (owner[:, None] != owner))
        / 2,
        "next": _contrast(nexts, follows, together),
        "pairs": binary(nexts[together], follows[together].float()),
        "ahead": binary(preceding(own)[together], (gaps > 0)[together].float()),
    }


def _contrast(logits: Tensor, right: Tensor, candidates: Tensor) -> Tensor:
    """The loss of choosing the right column in each row, and the right row in each column."""
    masked = logits.masked_fill(~candidates, -1e4)
    return -(masked.log_softmax(dim=0) + masked.log_softmax(dim=1))[right].mean() / 2


def fit(
    config: Mapping[str, Any],
    weights: Mapping[str, Array],
    batches: Iterable[Batch],
    steps: int,
    precision: str,
    device: str,
) -> Student:
    torch.manual_seed(0)
    network = _Network(config, weights, device).to(device)
    optimizer = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
    )
    recent = []
    for step, batch in enumerate(islice(batches, steps), 1):
        with torch.autocast(device, torch.bfloat16, enabled=precision == "bfloat16"):
            results = network(batch.tokens)
        losses = _losses(network, batch, *results)
        optimizer.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
        schedule.step()
        recent.append([loss.item() for loss in losses.values()])
        if step % _LOGGED == 0:
            means = zip(losses, np.mean(recent[-_LOGGED:], axis=0), strict=True)
            log.info("step %d: %s", step, ", ".join(f"{name} {mean:.3f}" for name, mean in means))

    def stored(tensor: Tensor) -> Array:
        return tensor.detach().half().cpu().numpy()

    up, down, shifts = (
        {name: stored(tensor) for name, tensor in tensors.items()}
        for tensors in (network.up, network.down, network.shifts)
    )
    rest = network.outputs.weight.T, network.outputs.bias, network.pair
    return Student(up, down, shifts, *map(stored, rest))
