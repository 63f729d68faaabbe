"""`python -m bridgescore.stages STAGE --log FILE ...`: the flags are the stage's arguments."""

import argparse
import importlib
import inspect
import json
import logging
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import get_args, get_origin

from bridgescore.errors import InputError
from bridgescore.threads import limit_threads

log = logging.getLogger("bridgescore")


def _parser(name: str, run: Callable[..., None]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python -m bridgescore.stages {name}")
    parser.add_argument("--log", type=Path, required=True)
    for parameter in inspect.signature(run).parameters.values():
        flag, kind = "--" + parameter.name.replace("_", "-"), parameter.annotation
        if get_origin(kind) is list:
            parser.add_argument(flag, type=get_args(kind)[0], nargs="*", required=True)
        else:
            convert = json.loads if get_origin(kind) is dict else kind
            parser.add_argument(flag, type=convert, required=True)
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
    limit_threads()  # before the stage imports numpy or torch
    run = importlib.import_module(f"bridgescore.stages.{name}").run
    from bridgescore.audit.receipts import receipt

    arguments = vars(_parser(name, run).parse_args(flags))
    log_file = arguments.pop("log")
    try:
        _start_log(log_file)
        log.info("%s %s", name, " ".join(flags))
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
