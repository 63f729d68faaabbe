"""Save a dataclass of arrays, and of mappings and dataclasses of them, as one file of tensors."""

import hashlib
from collections.abc import Mapping
from dataclasses import Field, fields, is_dataclass
from pathlib import Path
from typing import Any, ClassVar, Self, get_args, get_origin

import numpy as np

from bridgescore.arrays import Array
from bridgescore.store import records


class Stored:
    """A tensor's key is the path of its field. A field that was renamed has its `key` as metadata.

    The hash follows the sorted keys, so a changed key would change every model's signature.
    """

    KIND: ClassVar[str]

    @property
    def sha256(self) -> str:
        digest = hashlib.sha256()
        for _, values in sorted(_flat("", self).items()):
            digest.update(values.tobytes())
        return digest.hexdigest()

    def save(self, path: Path, record: records.Record) -> None:
        records.write_tensors(path, _flat("", self), record)

    @classmethod
    def load(cls, path: Path) -> tuple[Self, records.Record]:
        tensors, record = records.read_tensors(path, cls.KIND)
        try:
            return _built("", cls, tensors), record
        except KeyError as error:
            raise records.damaged(path, ValueError(f"it lacks {error}")) from error


def _key(field: "Field[Any]") -> str:
    return str(field.metadata.get("key", field.name))


def _flat(path: str, value: Any) -> dict[str, Array]:
    if is_dataclass(value):
        value = {_key(field): getattr(value, field.name) for field in fields(value)}
    if not isinstance(value, Mapping):
        return {path[:-1]: np.atleast_1d(value)}
    parts = (_flat(f"{path}{name}/", item) for name, item in value.items())
    return {key: array for part in parts for key, array in part.items()}


def _built(path: str, kind: Any, tensors: Mapping[str, Array]) -> Any:
    if get_origin(kind) is Mapping:
        names = {key[len(path) :].partition("/")[0] for key in tensors if key.startswith(path)}
        return {n: _built(f"{path}{n}/", get_args(kind)[1], tensors) for n in sorted(names)}
    if kind is Array or kind is float:
        return tensors[path[:-1]] if kind is Array else float(tensors[path[:-1]][0])
    return kind(*(_built(f"{path}{_key(field)}/", field.type, tensors) for field in fields(kind)))
