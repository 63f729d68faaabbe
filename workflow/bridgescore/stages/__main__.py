"""`python -m bridgescore.stages STAGE --log FILE ...`: the flags are the stage's arguments."""

import argparse
import atexit
import gc
import inspect
import json
import logging
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import UnionType
from typing import Any, Literal, get_args, get_origin

from bridgescore.backbone.devices import require_allotted_gpu
from bridgescore.errors import InputError
from bridgescore.registry.code import imported
from bridgescore.registry.methods import METHODS, NEEDS
from bridgescore.threads import limit_threads

log = logging.getLogger("bridgescore")


def _stage(name: str) -> Callable[..., None]:
    """The function of that name in this folder, or else a method's rule."""
    for method in (method for method in METHODS if method.module):
        if name in (method.rule, method.training_rule):
            generic = imported(
                "stages.methods", "score_method" if name == method.rule else "train_method"
            )
            return partial(generic, method)
    for path in Path(__file__).parent.glob("*.py"):
        if f"\ndef {name}(" in path.read_text("utf-8"):  # importing them all would take seconds
            return partial(imported(f"stages.{path.stem}", name))
    sys.exit(f"no stage is named '{name}'")


def _parser(name: str, stage: Callable[..., None]) -> argparse.ArgumentParser:
    """A flag for each parameter, and for `**needs` one for each thing that a method can need."""
    parser = argparse.ArgumentParser(
        prog=f"python -m bridgescore.stages {name}", argument_default=argparse.SUPPRESS
    )
    parser.add_argument("--log", type=Path, required=True)
    for parameter in inspect.signature(stage).parameters.values():
        kind, is_needs = parameter.annotation, parameter.kind is parameter.VAR_KEYWORD
        kind = get_args(kind)[0] if get_origin(kind) is UnionType else kind
        options: dict[str, Any] = {
            "type": {dict: json.loads, Literal: str}.get(get_origin(kind), kind)
        }
        if get_origin(kind) is list:
            options = {"type": get_args(kind)[0], "nargs": "*"}
        required = parameter.default is parameter.empty and not is_needs
        for flag in NEEDS if is_needs else [parameter.name]:
            parser.add_argument("--" + flag.replace("_", "-"), required=required, **options)
    return parser


def _start_log(path: Path) -> None:
    """Everything goes to the log; warnings and errors go to the terminal as well."""
    logging.raiseExceptions = False  # on a full disk, the terminal still gets the message
    path.parent.mkdir(parents=True, exist_ok=True)
    file = logging.FileHandler(path, "w", encoding="utf-8", errors="backslashreplace")
    file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    terminal = logging.StreamHandler()
    terminal.setFormatter(logging.Formatter("%(levelname)s: %(message)s"))
    terminal.setLevel(logging.WARNING)
    log.handlers, log.propagate = [file, terminal], False
    log.setLevel(logging.INFO)


def main(name: str, *flags: str) -> int:
    start = time.monotonic()
    atexit.register(gc.freeze)  # collecting the libraries' objects at exit takes up to a second
    limit_threads()  # before the stage imports numpy or torch
    run = _stage(name)
    from bridgescore.store.receipts import receipt

    arguments = vars(_parser(name, run).parse_args(flags))
    log_file = arguments.pop("log")
    try:
        _start_log(log_file)
        log.info("%s %s", name, " ".join(flags))
        require_allotted_gpu(arguments.get("device", "cpu"))
        with receipt(name, log_file, arguments, start):
            run(**arguments)
    except (InputError, OSError) as error:
        log.error("%s", error)
        return 1
    except KeyboardInterrupt:
        return 130
    except Exception:
        log.exception("this is a fault in bridgescore; please report it with this log")
        return 1
    log.info("done")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
