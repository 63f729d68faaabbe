"""The Python interface."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal

from bridgescore.coherence.interface import Assessment
from bridgescore.corpus import readers
from bridgescore.corpus.source import ReadOptions, Text
from bridgescore.errors import InputError
from bridgescore.registry import formats
from bridgescore.scoring import arguments, assessed
from bridgescore.scoring.arguments import Device, Input, PathLike, Precision
from bridgescore.scoring.documents import MAX_CHARACTERS, Document, processed
from bridgescore.scoring.model import Model, chosen
from bridgescore.scoring.results import Accuracy, Comparison, Explanation, Score, SystemScore


class Scorer:
    """Scores the coherence of documents. Make one with `Scorer.load` or `Scorer.fit`.

    A document is a string, a list of sentences, a mapping with `text` or `sentences` and perhaps
    an `id`, or an item from `bridgescore.read`. One that cannot be scored gets a `reason`, and
    raises nothing. With `markdown=True`, headings, code, tables and link targets in a string are
    not sentences. With `progress=True`, a counter shows on standard error.

    A file, model or setting at fault raises `InputError`.
    """

    def __init__(self, _model: Model, _device: str, _backbone: Path | None = None) -> None:
        self._model, self._assessor = _model, _model.assessor(_device, _backbone)

    @classmethod
    def load(
        cls,
        path: PathLike | None = None,
        *,
        backbone: PathLike | None = None,
        device: Device = "auto",
        precision: Precision | None = None,
    ) -> "Scorer":
        """A shipped English model, "default", "fast" or "e5"; or a folder from `fit` or a run.

        The model's backbone is downloaded on first use. Where the hub is out of reach, give a
        folder with a copy of it as `backbone`. `precision` is by default the one that the model
        was fitted with; "int8" is faster on a CPU and "float16" on a GPU, and both move scores.
        """
        copy = None if backbone is None else Path(backbone).expanduser()
        loaded = chosen(None if path is None else Path(path), copy).at(precision)
        return cls(loaded, arguments.device(device), copy)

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
        from bridgescore.scoring import fitting  # here and below: a score starts without these

        fitted = fitting.fit(
            arguments.grouped(arguments.texts(texts, markdown), groups),
            backbone=None if backbone is None else os.fspath(backbone),
            revision=revision,
            pooling=pooling,
            language=language,
            device=arguments.device(device),
            precision=precision,
            progress=progress,
            design=model,
        )
        return cls(fitted, device)

    def save(self, path: PathLike) -> None:
        """Write the model, less its backbone, to a folder, in place of any that it holds."""
        self._model.save(Path(path).expanduser())

    @property
    def signature(self) -> str:
        """The version, model hash, backbone revision and segmenter, to cite."""
        return self._model.signature

    @property
    def accuracy(self) -> list[Accuracy]:
        """What `fit` measured on held-out documents. A pipeline's model has tables instead."""
        return list(self._model.accuracy)

    def score(
        self,
        texts: Iterable[Input],
        *,
        markdown: bool = False,
        progress: bool = False,
        workers: int = 1,
    ) -> list[Score]:
        """A result for each document, in order. A lone string is one document.

        Several `workers` are processes that share the cores, each with a copy of the model.
        """
        return list(self.stream(texts, markdown=markdown, progress=progress, workers=workers))

    def stream(
        self,
        texts: Iterable[Input],
        *,
        markdown: bool = False,
        progress: bool = False,
        workers: int = 1,
    ) -> Iterator[Score]:
        """As `score`, but a batch at a time, in flat memory."""
        if workers != 1:
            from bridgescore.scoring.workers import in_processes

            sources = arguments.texts(texts, markdown)
            size = self._assessor.batch_sentences
            return in_processes(self.score, sources, workers, size, progress=progress)
        return (
            assessed.score(self._model, *pair) for pair in self._assessed(texts, markdown, progress)
        )

    def explain(self, text: Input, *, markdown: bool = False) -> Explanation:
        """One document's score, its findings, and how weak each transition is."""
        (explanation,) = self.explanations([text], markdown=markdown)
        return explanation

    def explanations(
        self, texts: Iterable[Input], *, markdown: bool = False, progress: bool = False
    ) -> Iterator[Explanation]:
        """As `explain`, for many documents, a batch at a time."""
        sources, assessor = arguments.texts(texts, markdown), self._model.explaining(self._assessor)
        pairs = processed(sources, self._model.language, assessor, progress=progress)
        return (assessed.explanation(self._model, *pair) for pair in pairs)

    def rank(
        self,
        systems: Mapping[str, Iterable[Input]],
        *,
        pair_field: str | None = None,
        markdown: bool = False,
        progress: bool = False,
    ) -> list[SystemScore]:
        """A row for each system, best first. `systems` has the outputs of each under its name.

        Outputs are paired by their key `pair_field`, such as "prompt"; or else by their ids; or
        else by position, if every system has as many. An output with no score counts as 0.
        """
        from bridgescore.scoring import ranking

        if not isinstance(systems, Mapping):
            raise TypeError("expected a mapping from each system's name to its outputs")
        outputs = {
            str(name): list(arguments.texts(texts, markdown, group_field=pair_field))
            for name, texts in systems.items()
        }
        prompts = ranking.prompts(outputs, pair_field)  # a fault here does not wait for scores
        scored = {
            name: [
                (assessed.score(self._model, document, assessment), document.words)
                for document, assessment in self._assessed(texts, False, progress)
            ]
            for name, texts in outputs.items()
        }
        return ranking.rank(scored, prompts)

    def compare(
        self,
        a: Iterable[Input],
        b: Iterable[Input],
        *,
        pair_by: Literal["auto", "id", "position"] = "auto",
        markdown: bool = False,
        progress: bool = False,
        names: tuple[str, str] = ("A", "B"),
    ) -> Comparison:
        """Two systems' means, with a paired test. `auto` pairs by id if both sides have ids.

        An error calls the systems by their `names`.
        """
        from bridgescore.scoring import comparison

        sides = [list(arguments.texts(side, markdown)) for side in (a, b)]
        # The pairing is settled first, so that a fault in it does not wait for the scores.
        ids = [[None if text.numbered else str(text.id) for text in side] for side in sides]
        rows = comparison.pairing(ids, pair_by, names)
        return comparison.compare([self.score(side, progress=progress) for side in sides], rows)

    def _assessed(
        self, texts: Iterable[Input], markdown: bool, progress: bool
    ) -> Iterator[tuple[Document, Assessment | None]]:
        sources = arguments.texts(texts, markdown)
        return processed(sources, self._model.language, self._assessor, progress=progress)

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
    if format not in formats.NAMES:
        raise InputError(f"`format` is {format!r}, and must be one of {', '.join(formats.NAMES)}")
    options = ReadOptions(
        format,
        text_field=text_field,
        id_field=id_field,
        encoding=encoding,
        max_characters=MAX_CHARACTERS,
    )
    return readers.read(Path(path).expanduser(), options)
