"""Turn sentences and prompts into token ids, and group them into batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from bridgescore.backbone.spec import SLOT, Prompting
from bridgescore.errors import InputError

_TOKEN_CHARACTERS = 64  # more than a token of any real text has


@dataclass(frozen=True)
class Tokens:
    ids: list[int]  # ends with the end-of-text token
    averaged: int  # how many leading tokens the mean covers
    truncated: bool


class _TextTokenizer:
    """Knows the control tokens with which a model frames text, and never reads text as one."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._control = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
        bare = self._encode(["a"])[0]
        framed = tokenizer("a")["input_ids"]
        start = next(i for i in range(len(framed)) if framed[i : i + len(bare)] == bare)
        self._prefix, self._suffix = framed[:start], framed[start + len(bare) :]

    def _bodies(self, texts: Sequence[str]) -> list[list[int]]:
        bodies = self._encode(texts)
        return [self._spelled_out(b) if self._control.intersection(b) else b for b in bodies]

    def _encode(self, texts: Sequence[str]) -> list[list[int]]:
        ids: list[list[int]] = self._tokenizer(
            list(texts), add_special_tokens=False, split_special_tokens=True, verbose=False
        )["input_ids"]
        return ids

    def _spelled_out(self, body: list[int]) -> list[int]:
        """SentencePiece finds "</s>" in its own vocabulary, whatever it is told."""
        spelled: list[int] = []
        for token in body:
            if token in self._control:
                for piece in self._encode(list(self._tokenizer.convert_ids_to_tokens(token))):
                    spelled += piece
            else:
                spelled.append(token)
        return spelled


class SentenceTokenizer(_TextTokenizer):
    def __init__(self, tokenizer: Any, max_tokens: int) -> None:
        super().__init__(tokenizer)
        # Encoders close a text themselves. For a causal model we add the token, and leave it
        # out of the mean, which is then the mean that the bare sentence would have.
        self._added = 0 if self._suffix else 1
        if self._added:
            if tokenizer.eos_token_id is None:
                raise InputError(f"{tokenizer.name_or_path}: the model has no end-of-text token")
            self._suffix = [tokenizer.eos_token_id]
        self._room = max_tokens - len(self._prefix) - len(self._suffix)

    def __call__(self, sentences: Sequence[str]) -> list[Tokens]:
        result = []
        # Tokenising megabytes only to keep their start would take gigabytes.
        longest = _TOKEN_CHARACTERS * self._room
        bodies = self._bodies([sentence[:longest] for sentence in sentences])
        for sentence, body in zip(sentences, bodies, strict=True):
            ids = self._prefix + body[: self._room] + self._suffix
            truncated = len(body) > self._room or len(sentence) > longest
            result.append(Tokens(ids, max(len(ids) - self._added, 1), truncated))
        return result


class RunningTokenizer(_TextTokenizer):
    """For pieces of running text, each of which follows a blank."""

    def __init__(self, tokenizer: Any) -> None:
        super().__init__(tokenizer)
        start = tokenizer.bos_token_id
        self.start: int = tokenizer.eos_token_id if start is None else start
        # SentencePiece adds the blank itself, and would make a token of a second one.
        blank, bare = self._encode([" a", "a"])
        self._blank = "" if len(blank) > len(bare) else " "

    def __call__(self, pieces: Sequence[str]) -> list[list[int]]:
        return self._bodies([self._blank + piece for piece in pieces]) if pieces else []

    def opening(self, text: str) -> list[int]:
        return [self.start, *self._bodies([text])[0]]

    def spelled(self, ids: Sequence[int]) -> list[str]:
        return [self._tokenizer.decode([token]) for token in ids]


class PromptTokenizer(_TextTokenizer):
    """Puts a prompt in its template, whose own control tokens count as such."""

    def __init__(self, tokenizer: Any, prompting: Prompting, window: int) -> None:
        super().__init__(tokenizer)
        before, _, after = prompting.template.partition(SLOT)
        opening = before.rstrip(" ")
        self._space = before[len(opening) :]  # it belongs to the prompt's first token
        self._before = tokenizer(opening, add_special_tokens=False)["input_ids"]
        if self._before[: len(self._prefix)] != self._prefix:
            self._before = self._prefix + self._before
        self._after = self._following(after)
        self._window = window
        self._room = window - len(self._before) - len(self._after) - prompting.new_tokens
        if self._room < 1:
            raise InputError(
                f"`template` and {prompting.new_tokens} new tokens leave no room for a prompt "
                f"in the model's {window} tokens"
            )

    def __call__(self, prompt: str) -> tuple[list[int], bool]:
        """The tokens, and whether the prompt's end was cut. The template is never cut."""
        longest = _TOKEN_CHARACTERS * self._room
        (body,) = self._bodies([self._space + prompt[:longest]])
        ids = self._before + body[: self._room] + self._after
        truncated = len(body) > self._room or len(prompt) > longest
        return ids or [self._tokenizer.eos_token_id], truncated

    def answered(self, prompt: str, answer: str) -> list[int]:
        """An example to train on."""
        ids = self(prompt)[0] + self._following(f" {answer}", split_special_tokens=True)
        return [*ids, self._tokenizer.eos_token_id][: self._window]

    def _following(self, text: str, **options: bool) -> list[int]:
        """The tokens of a text that comes after another: SentencePiece marks a text's start."""
        lead, both, alone = self._tokenizer(
            ["1", f"1{text}", text], add_special_tokens=False, verbose=False, **options
        )["input_ids"]
        return list(both[len(lead) :] if both[: len(lead)] == lead else alone)


def batches(
    lengths: Sequence[int], token_budget: int, *, equal: bool = False
) -> Iterator[list[int]]:
    """Indices in groups of like length, or of `equal` length, each within the budget once padded.

    The longest come first, so that too large a budget fails at once. A sentence that is
    longer than the budget goes alone.
    """
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    start = 0
    while start < len(order):
        longest = lengths[order[start]]
        batch = order[start : start + max(token_budget // longest, 1)]
        batch = [index for index in batch if not equal or lengths[index] == longest]
        yield batch
        start += len(batch)
