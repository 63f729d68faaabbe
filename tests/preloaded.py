"""Run a workflow's jobs as forks of a process that has imported the large libraries.

On a tiny corpus, those imports take longer than all of the work. Only other people's libraries are
preloaded, so each job still imports the package from where its rule says.
"""

import atexit
import functools
import json
import os
import shlex
import socket
import subprocess
import sys

LIBRARIES = """matplotlib.figure pandas pyarrow.parquet scipy.stats sklearn.linear_model
sklearn.neural_network torch transformers.models.auto.modeling_auto transformers.modeling_utils
transformers.models.auto.tokenization_auto transformers.modeling_layers""".split()


@functools.cache
def started(**environment):
    """The variables that make bash send `python -m MODULE` to a server with this environment."""
    import tempfile

    address = f"{tempfile.mkdtemp()}/socket"
    listener = socket.create_server(address, family=socket.AF_UNIX)
    server = subprocess.Popen(
        [sys.executable, "-P", __file__, str(listener.fileno())],
        env=os.environ | {"OMP_NUM_THREADS": "1"} | environment,
        pass_fds=[listener.fileno()],
    )
    listener.close()
    atexit.register(server.kill)
    client = shlex.join([sys.executable, "-I", "-S", __file__, address])
    return {"BASH_FUNC_python%%": f'() {{ {client} "$@"; }}'}


def _ask(address, _, *words):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address)
        socket.send_fds(connection, [b"."], [0, 1, 2])
        connection.sendall(
            json.dumps([words, os.environ["PWD"], dict(os.environ)]).encode() + b"\n"
        )
        return int(connection.recv(8) or 1)


def _serve(descriptor):
    import gc
    import importlib
    import signal

    listener = socket.socket(fileno=int(descriptor))
    for name in LIBRARIES:
        importlib.import_module(name)
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        with listener.accept()[0] as connection:
            if not os.fork():
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                _run(connection)


def _run(connection):
    import runpy

    for target, descriptor in enumerate(socket.recv_fds(connection, 1, 3)[1]):
        os.dup2(descriptor, target)
    sys.argv, folder, environment = json.loads(connection.makefile().readline())
    os.chdir(folder)
    os.environ.update(environment, OMP_NUM_THREADS="1")
    sys.path.insert(0, environment["PYTHONPATH"])
    try:
        runpy.run_module(sys.argv[0], run_name="__main__")
    except SystemExit as end:
        sys.stdout.flush()
        connection.sendall(b"1" if end.code else b"0")
        os._exit(0)


if __name__ == "__main__":
    sys.exit(_ask(*sys.argv[1:]) if sys.argv[2:] else _serve(sys.argv[1]))
