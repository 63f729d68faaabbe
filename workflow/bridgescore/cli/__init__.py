"""The `bridgescore` command. Each subcommand is a module, imported only when it is run."""

import atexit
import gc
import importlib
import os
import sys
from collections.abc import Sequence

from bridgescore.cli import console
from bridgescore.cli.arguments import parsed
from bridgescore.errors import InputError
from bridgescore.threads import limit_threads


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    atexit.register(gc.freeze)  # collecting the libraries' objects at exit takes up to a second
    console.start()
    try:
        if words[:1] == ["run"] and words[1:] not in (["-h"], ["--help"]):
            from bridgescore.cli.run import run

            return run(words[1:])  # argparse would take Snakemake's flags for its own
        module, arguments = parsed(words)
        limit_threads()
        # numpy's products here are tiny, and its idle threads would spin against torch's.
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        status: int = importlib.import_module(f"bridgescore.cli.{module}").run(arguments)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError) as error:
        console.log.error("%s", error)
        return 1
    except KeyboardInterrupt:
        return 130
