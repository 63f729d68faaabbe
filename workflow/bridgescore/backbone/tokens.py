"""Turn sentences and prompts into token ids, and group them into batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from tokenizers import Tokenizer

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
        self._control = _control(tokenizer)
        bare = self._encode(["a"])[0]
        framed = tokenizer("a")["input_ids"]
        start = next(i for i in range(len(framed)) if framed[i : i + len(bare)] == bare)
        self._prefix, self._suffix = framed[:start], framed[start + len(bare) :]

    def _bodies(self, texts: Sequence[str]) -> list[list[int]]:
        return _as_text(texts, self._encode, self._control, self._tokenizer.convert_ids_to_tokens)

    def _encode(self, texts: Sequence[str]) -> list[list[int]]:
        ids: list[list[int]] = self._tokenizer(
            list(texts), add_special_tokens=False, split_special_tokens=True, verbose=False
        )["input_ids"]
        return ids


def _control(tokenizer: Any) -> set[int]:
    return set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}


def _as_text(
    texts: Sequence[str],
    encode: Callable[[Sequence[str]], list[list[int]]],
    control: set[int],
    name_of: Callable[[int], str],
) -> list[list[int]]:
    """SentencePiece finds "</s>" in its own vocabulary, whatever it is told."""

    def spelled_out(token: int) -> Iterable[int]:
        return chain(*encode(list(name_of(token)))) if token in control else [token]

    return [
        [*chain(*map(spelled_out, ids))] if control.intersection(ids) else ids
        for ids in encode(texts)
    ]


def text_tokenizer(definition: str) -> Any:
    """From a `tokenizer.json`. It neither pads nor cuts, and takes no text for a control token."""
    tokenizer = Tokenizer.from_str(definition)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer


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


class RunningTokenizer:
    """For pieces of running text, each of which follows a blank. Needs no transformers."""

    def __init__(self, definition: str, start: int, control: list[int]) -> None:
        self.arguments = {"definition": definition, "start": start, "control": control}
        self._tokenizer, self.start, self._control = text_tokenizer(definition), start, set(control)
        # SentencePiece adds the blank itself, and would make a token of a second one.
        blank, bare = self._encode([" a", "a"])
        self._blank = "" if len(blank) > len(bare) else " "

    @classmethod
    def of(cls, tokenizer: Any) -> "RunningTokenizer":
        """From one of transformers."""
        if not tokenizer.is_fast:
            raise InputError(f"{tokenizer.name_or_path}: the model has no tokenizer.json")
        start = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
        return cls(tokenizer.backend_tokenizer.to_str(), start, sorted(_control(tokenizer)))

    def __call__(self, pieces: Sequence[str]) -> list[list[int]]:
        return self._bodies([self._blank + piece for piece in pieces])

    def opening(self, text: str) -> list[int]:
        return [self.start, *self._bodies([text])[0]]

    def spelled(self, ids: Sequence[int]) -> list[str]:
        return [self._tokenizer.decode([token], skip_special_tokens=False) for token in ids]

    def _bodies(self, texts: Sequence[str]) -> list[list[int]]:
        return _as_text(texts, self._encode, self._control, self._tokenizer.id_to_token)

    def _encode(self, texts: Sequence[str]) -> list[list[int]]:
        encodings = self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        return [encoding.ids for encoding in encodings]


class FramingTokenizer:
    """For sentences between an encoder's two control tokens. Needs no transformers."""

    def __init__(self, definition: str, max_tokens: int) -> None:
        self._tokenizer, self._room = text_tokenizer(definition), max_tokens

    def __call__(self, sentences: Sequence[str]) -> list[Tokens]:
        longest = _TOKEN_CHARACTERS * self._room
        encodings = self._tokenizer.encode_batch_fast([text[:longest] for text in sentences])
        result = []
        for sentence, (*body, end) in zip(sentences, (e.ids for e in encodings), strict=True):
            ids = [*body[: self._room - 1], end]
            result.append(Tokens(ids, len(ids), len(body) >= self._room or len(sentence) > longest))
        return result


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
