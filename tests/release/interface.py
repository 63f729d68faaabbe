"""The public interface of whichever bridgescore is imported, as plain values."""

import argparse
import dataclasses
import inspect
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import bridgescore
from bridgescore.cli import main

ROOT = Path(bridgescore.__file__).parents[2]
COMMANDS = "score", "explain", "compare", "fit", "ood fit", "ood score", "audit"


def python_names():
    """The fields of each result class, and the parameters of each function and method."""
    names = {}
    for name in bridgescore.__all__:
        value = getattr(bridgescore, name)
        if inspect.isfunction(value):
            names[name] = _parameters(value)
            continue
        fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else []
        names[name] = [field.name for field in fields]
        for member in vars(value):
            if not member.startswith("_") and member not in names[name]:
                attribute = getattr(value, member)
                names[f"{name}.{member}"] = _parameters(attribute) if callable(attribute) else []
    return names


def _parameters(function):
    return [
        f"{parameter.kind.name} {parameter.replace(annotation=parameter.empty)}"
        for parameter in inspect.signature(function).parameters.values()
    ]


def flags():
    """Each flag of each command with its default, and with each of its choices."""
    listed = set()
    for command in COMMANDS:
        stop = mock.patch.object(
            argparse.ArgumentParser, "parse_intermixed_args", autospec=True, side_effect=LookupError
        )
        with stop as parse, mock.patch("bridgescore.cli.console.start"):
            try:
                main(command.split())
            except LookupError:
                parser = parse.call_args.args[0]
        for action in parser._actions:
            for flag in action.option_strings or [action.dest]:
                listed.add(f"{command} {flag} default={action.default} required={action.required}")
                listed.update(f"{command} {flag} {choice}" for choice in action.choices or [])
    return sorted(listed)


def config_keys(schema):
    """The path of each key with its default, and with each value that it lists."""

    def walk(node, path):
        node = schema["$defs"].get(node.get("$ref", "").rpartition("/")[2], {}) | node
        yield path
        if "default" in node:
            yield f"{path} default={json.dumps(node['default'], sort_keys=True)}"
        yield from (f"{path} {value}" for value in node.get("enum", []))
        for key, child in node.get("properties", {}).items():
            yield from walk(child, f"{path}.{key}")
        for key in ("items", "additionalProperties"):
            if isinstance(node.get(key), dict):
                yield from walk(node[key], f"{path}.*")
        for branch in node.get("allOf", []):
            yield from walk(
                branch["then"], f"{path}[{branch['if']['properties']['kind']['const']}]"
            )

    return sorted(set(walk(schema, "")))


def rules():
    """Each rule's output patterns and command."""
    with tempfile.TemporaryDirectory() as folder:
        text = (ROOT / "Snakefile").read_text().replace('"workflow/', f'"{ROOT}/workflow/')
        text += "\nimport json\nprint('RULES', json.dumps({rule.name: "
        text += "[list(map(str, rule.output)), rule.shellcmd] for rule in workflow.rules}))\n"
        for name in ("workflow", "envs", "config.yaml"):
            Path(folder, name).symlink_to(ROOT / name)
        Path(folder, "Snakefile").write_text(text)
        command = [sys.executable, "-m", "snakemake", "--list-rules"]
        printed = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    listed = json.loads(re.search("^RULES (.*)", printed.stdout + printed.stderr, re.M)[1])
    return {
        name: {
            "outputs": [re.sub(r"\{(\w+),.*?\}", r"{\1}", path) for path in paths],
            "shell": shell,
        }
        for name, (paths, shell) in listed.items()
    }
