"""A stream of texts -> the same stream with each prompt's states, in bounded memory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from bridgescore.arrays import Array
from bridgescore.backbone.spec import BackboneSpec, Prompting
from bridgescore.corpus.segmentation import encodable
from bridgescore.corpus.source import Text
from bridgescore.progress import counter
from bridgescore.scoring.documents import Texts, batches, placed, refusal

if TYPE_CHECKING:
    from bridgescore.backbone.generation import Generator

_BATCH_PROMPTS = 128
_LARGEST = 1e30  # no model's state is near it, and its square is finite


@dataclass(frozen=True)
class Prompt:
    source: Text
    reason: str | None = None  # why it has no states
    states: Array | None = None  # (layers, hidden)
    truncated: bool = False

    def with_states(self, states: Array) -> "Prompt":
        if np.all(np.abs(states, dtype=np.float64) < _LARGEST):
            return replace(self, states=states)
        return replace(self, reason=placed("not finite: a state is NaN or infinite", self.source))


@dataclass
class Asking:
    """Puts prompts to one model, which is loaded when a prompt first needs it."""

    spec: BackboneSpec
    prompting: Prompting
    side: str  # whose states are kept, as a method names it
    device: str

    @cached_property
    def _generator(self) -> "Generator":
        from bridgescore.backbone.generation import Generator

        return Generator(self.spec, self.prompting, device=self.device)

    def __getstate__(self) -> dict[str, object]:
        """A copy for another process loads its own model."""
        return {key: value for key, value in vars(self).items() if key != "_generator"}

    def __call__(self, texts: Texts, *, progress: bool) -> Iterator[Prompt]:
        with counter("prompts", shown=progress) as bar:
            for batch in batches(texts, _checked, lambda prompts: len(prompts) == _BATCH_PROMPTS):
                prompts = self._answered(batch, bar.update)
                bar.clear()  # results may go to the same terminal
                yield from prompts

    def _answered(self, prompts: list[Prompt], advance: Callable[[int], object]) -> list[Prompt]:
        distinct = list(
            dict.fromkeys(wording(prompt.source) for prompt in prompts if not prompt.reason)
        )
        if not distinct:
            return prompts
        generations = dict(zip(distinct, self._generator.generate(distinct, advance), strict=True))

        def filled(prompt: Prompt) -> Prompt:
            generation = generations[wording(prompt.source)]
            states = getattr(generation, f"{self.side}_states")
            return replace(prompt, truncated=generation.truncated).with_states(states)

        return [prompt if prompt.reason else filled(prompt) for prompt in prompts]


def wording(source: Text) -> str:
    """What the model is given, which does not depend on how the file was saved."""
    return encodable(source.text).replace("\r\n", "\n").replace("\r", "\n").strip()


def _checked(source: Text) -> Prompt:
    empty = None if source.text.strip() else placed("empty: no text", source)
    return Prompt(source, refusal(source) or empty)
