"""Check a configuration against its schema, and fill in the defaults."""

import contextlib
import copy
import difflib
import functools
import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from bridgescore.errors import InputError
from bridgescore.registry import formats
from bridgescore.registry.methods import METHODS

Config = dict[str, Any]


def load(given: Mapping[str, Any], base: Path, schema_file: Path) -> Config:
    """The file `base`, with each top-level key of `given` in place of its own.

    Keys are replaced whole, so that a preset's corpora do not join those of the demo.
    """
    schema = full_schema(schema_file)
    config: Config = _completed(_read(base) | dict(given), schema, schema["$defs"])
    errors = Draft202012Validator(schema).iter_errors(config)
    refuse(sorted({line for error in errors for line in _explained(error)}))
    return config


def full_schema(schema_file: Path) -> Config:
    """With what the registry adds: the formats, and the names and settings of the methods."""
    schema = _read(schema_file)
    keys, definitions = schema["properties"], schema["$defs"]
    definitions["source"]["properties"]["format"]["enum"] = formats.NAMES
    general = [entry.name for entry in formats.FORMATS if not entry.dataset]
    for place in (keys["filter"], definitions["questions"], definitions["prompts"]):
        place["properties"]["format"]["enum"] = ["auto", *general]
    taken = [method.name for method in METHODS if method.per_backbone]
    keys["encoders"]["propertyNames"]["not"]["enum"] = taken
    for method in (method for method in METHODS if method.section):
        parent = schema
        for key in method.section[:-1]:
            parent = parent["properties"][key]
        closed = {"type": "object", "additionalProperties": False, "default": {}}
        parent["properties"][method.section[-1]] = closed | {"properties": dict(method.schema)}
    return schema


def section(config: Config, path: Sequence[str]) -> Config:
    """The settings at a path of keys. An empty path has none."""
    return functools.reduce(operator.getitem, path, config) if path else {}


def refuse(problems: list[str]) -> None:
    if problems:
        raise InputError("\n  ".join(["the configuration cannot be used:", *problems]))


def _read(path: Path) -> Config:
    try:
        content = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not valid YAML: {error}") from error
    if not isinstance(content, dict):
        raise InputError(f"{path}: expected keys and values")
    return content


def _completed(value: Any, schema: Config, definitions: Config) -> Any:
    """A copy with defaults filled in, and with numbers where the schema wants them."""
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]] | schema
    if isinstance(value, list):
        return [_completed(item, schema.get("items", {}), definitions) for item in value]
    if not isinstance(value, Mapping):
        return _typed(value, schema.get("type", []))
    for branch in schema.get("allOf", []):
        if Draft202012Validator(branch["if"]).is_valid(dict(value)):
            schema = branch["then"]
    known = schema.get("properties", {})
    defaults = {
        key: copy.deepcopy(child["default"]) for key, child in known.items() if "default" in child
    }
    present = {
        str(key): item for key, item in value.items() if item is not None or key not in known
    }
    others = schema.get("additionalProperties") or {}
    return {
        key: _completed(item, known.get(key, others), definitions)
        for key, item in (defaults | present).items()
    }


def _typed(value: Any, wanted: str | list[str]) -> Any:
    """YAML reads 1e-4 as text, and `--config` reads every nested value so."""
    if "boolean" in wanted and isinstance(value, str):
        return {"true": True, "false": False}.get(value.lower(), value)
    if "string" in wanted and type(value) is int:
        return str(value)
    if ("integer" in wanted or "number" in wanted) and type(value) in (str, float):
        with contextlib.suppress(ValueError):
            number = float(value)
            if not math.isfinite(number):
                return str(value)
            return int(number) if "integer" in wanted and number.is_integer() else number
    return value


def _explained(error: ValidationError) -> Iterator[str]:
    place = ".".join(map(str, error.absolute_path))
    schema: Any = error.schema
    instance: Any = error.instance
    if error.validator == "additionalProperties":
        known = sorted(schema["properties"])
        for key in set(instance) - set(known):
            close = difflib.get_close_matches(key, known, n=1)
            hint = f"did you mean '{close[0]}'?" if close else f"the keys are {', '.join(known)}"
            yield f"{place}.{key}".lstrip(".") + f": unknown key; {hint}"
    elif error.validator == "pattern":
        yield f"{place}: {instance!r} is not {schema['description']}"
    elif error.validator == "not":
        yield f"{place}: {instance!r} is taken: {schema['not']['description']}"
    else:
        yield f"{place or 'top level'}: {error.message}"
