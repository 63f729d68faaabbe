"""The Python interface."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from bridgescore import given
from bridgescore.corpus import readers
from bridgescore.corpus.source import ReadOptions, Text
from bridgescore.errors import InputError
from bridgescore.given import Device, Input, PathLike, Precision
from bridgescore.scoring import comparison, fitting
from bridgescore.scoring.documents import MAX_CHARACTERS
from bridgescore.scoring.engine import Engine
from bridgescore.scoring.model import chosen
from bridgescore.scoring.results import Accuracy, Comparison, Explanation, Score


class Scorer:
    """Scores the coherence of documents. Make one with `Scorer.load` or `Scorer.fit`.

    A document is a string, a list of sentences, a mapping with `text` or `sentences` and perhaps
    an `id`, or an item from `bridgescore.read`. One that cannot be scored gets a `reason`, and
    raises nothing. With `markdown=True`, headings, code, tables and link targets in a string are
    not sentences. With `progress=True`, a counter shows on standard error.

    A file, model or setting at fault raises `InputError`.
    """

    def __init__(self, _engine: Engine) -> None:
        self._engine = _engine

    @classmethod
    def load(
        cls,
        path: PathLike | None = None,
        *,
        backbone: PathLike | None = None,
        device: Device = "auto",
        precision: Precision | None = None,
    ) -> "Scorer":
        """A shipped English model, "default" or "e5"; or a folder from `save`, `fit` or a run.

        The model's backbone is downloaded on first use. Where the hub is out of reach, give a
        folder with a copy of it as `backbone`. `precision` is by default the one that the model
        was fitted with; "int8" is faster on a CPU and "float16" on a GPU, and both move scores.
        """
        copy = None if backbone is None else Path(backbone).expanduser()
        loaded = chosen(None if path is None else Path(path), copy)
        return cls(Engine(loaded, backbone=copy, device=given.device(device), precision=precision))

    @classmethod
    def fit(
        cls,
        texts: Iterable[Input],
        *,
        groups: Iterable[object] | None = None,
        backbone: PathLike | None = None,
        revision: str | None = None,
        pooling: Literal["mean", "eot"] = "mean",
        language: str | None = None,
        markdown: bool = False,
        device: Device = "auto",
        precision: Precision = "float32",
        progress: bool = False,
        model: Literal["default", "e5"] | None = None,
    ) -> "Scorer":
        """A model for the domain of a few hundred well-written documents, read once.

        `groups` has a value for each document, such as its author or prompt; documents with
        equal values are fitted on or held out together. `backbone` is a Hugging Face name or a
        folder, and by default a small model for the `language`, which by default is detected.
        `model` names the shipped model whose design to follow; by default the backbone decides.
        See `accuracy` before trusting the result.
        """
        fitted = fitting.fit(
            given.grouped(given.texts(texts, markdown), groups),
            backbone=None if backbone is None else os.fspath(backbone),
            revision=revision,
            pooling=pooling,
            language=language,
            device=given.device(device),
            precision=precision,
            progress=progress,
            design=model,
        )
        return cls(Engine(fitted, device=device))

    def save(self, path: PathLike) -> None:
        """Write the model, less its backbone, to a folder, in place of any that it holds."""
        self._engine.model.save(Path(path).expanduser())

    @property
    def signature(self) -> str:
        """The version, model hash, backbone revision and segmenter, to cite."""
        return self._engine.model.signature

    @property
    def accuracy(self) -> list[Accuracy]:
        """What `fit` measured on held-out documents. A pipeline's model has tables instead."""
        return list(self._engine.model.accuracy)

    def score(
        self, texts: Iterable[Input], *, markdown: bool = False, progress: bool = False
    ) -> list[Score]:
        """A result for each document, in order. A lone string is one document."""
        return list(self.stream(texts, markdown=markdown, progress=progress))

    def stream(
        self, texts: Iterable[Input], *, markdown: bool = False, progress: bool = False
    ) -> Iterator[Score]:
        """As `score`, but a batch at a time, in flat memory."""
        documents = self._engine.documents(given.texts(texts, markdown), progress=progress)
        return map(self._engine.score, documents)

    def explain(self, text: Input, *, markdown: bool = False) -> Explanation:
        """One document's score, and how weak each transition is."""
        (document,) = self._engine.documents(given.texts([text], markdown))
        return self._engine.explain(document)

    def compare(
        self,
        a: Iterable[Input],
        b: Iterable[Input],
        *,
        pair_by: Literal["auto", "id", "position"] = "auto",
        markdown: bool = False,
        progress: bool = False,
    ) -> Comparison:
        """Two systems' means, with a paired test. `auto` pairs by id if both sides have ids."""
        sides = [list(given.texts(side, markdown)) for side in (a, b)]
        return comparison.compare_texts(self._engine, sides, "AB", pair_by, progress=progress)

    def __repr__(self) -> str:
        return f"<Scorer {self.signature}>"


def read(
    path: PathLike,
    *,
    format: str = "auto",
    text_field: str | None = None,
    id_field: str | None = None,
    encoding: str | None = None,
) -> Iterator[Text]:
    """Stream the documents of a file, folder or archive as the command reads them.

    Each has an `id` and a `text`, and can be given to a `Scorer`.
    """
    if format not in ("auto", *readers.READERS):
        raise InputError(f"`format` is {format!r}, and must be one of {', '.join(readers.READERS)}")
    options = ReadOptions(
        format,
        text_field=text_field,
        id_field=id_field,
        encoding=encoding,
        max_characters=MAX_CHARACTERS,
    )
    return readers.read(Path(path).expanduser(), options)
