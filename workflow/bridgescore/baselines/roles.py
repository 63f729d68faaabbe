"""The entities of a sentence and their grammatical roles, from a spaCy dependency parse."""

import io
import tarfile
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import pyarrow as pa

from bridgescore.errors import InputError, first_line

ROLES = "-XOS"  # absent, other, object, subject: in rising order of rank

_SUBJECTS = {"nsubj"}
_OBJECTS = {"dobj", "obj", "iobj", "dative", "nsubjpass", "nsubj:pass"}
_SHARES_ITS_HEADS_ROLE = {"compound", "flat", "conj", "appos"}


def roles(tokens: Any) -> dict[str, str]:
    """Each noun's lemma, with its highest role. The subject of a passive counts as an object."""
    entities: dict[str, str] = {}
    for token in tokens:
        if token.pos_ not in ("NOUN", "PROPN"):
            continue
        head = token
        while head.dep_ in _SHARES_ITS_HEADS_ROLE:
            head = head.head
        role = "S" if head.dep_ in _SUBJECTS else "O" if head.dep_ in _OBJECTS else "X"
        entity = (token.lemma_ or token.text).casefold()
        entities[entity] = max(role, entities.get(entity, "-"), key=ROLES.index)
    return entities


def load_parser(path: Path) -> Any:
    """From a spaCy model's folder, or from its conda package. No code of the package is run."""
    try:
        import spacy
    except ImportError as error:
        raise InputError(
            "the Entity Grid needs spaCy: install bridgescore with the extra [parser], or run "
            "with --use-conda"
        ) from error
    try:
        with tempfile.TemporaryDirectory() as scratch:
            folder = path if path.is_dir() else _unpacked(path, Path(scratch))
            configs = sorted(folder.rglob("config.cfg"))
            if not configs:
                raise ValueError("it holds no config.cfg")
            parser = spacy.load(configs[0].parent, exclude=["ner"])
    except (OSError, ValueError, zipfile.BadZipFile, tarfile.TarError) as error:
        cause = first_line(error)
        raise InputError(f"{path}: not a spaCy model's folder or .conda file ({cause})") from error
    if "parser" not in parser.pipe_names:
        raise InputError(f"{path}: this spaCy model has no dependency parser")
    return parser


def _unpacked(package: Path, folder: Path) -> Path:
    with zipfile.ZipFile(package) as archive:
        for name in archive.namelist():
            if name.startswith("pkg-"):
                content = pa.CompressedInputStream(pa.BufferReader(archive.read(name)), "zstd")
                with tarfile.open(fileobj=io.BytesIO(content.read())) as files:
                    files.extractall(folder, filter="data")
    return folder
