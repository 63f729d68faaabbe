import functools
import hashlib
import os
import shutil
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import settings

from bridgescore import Scorer
from bridgescore.backbone.converted import VARIABLE
from bridgescore.cli import main
from bridgescore.corpus.readers import read
from bridgescore.corpus.source import ReadOptions
from samples import SMOL

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


class Host:
    """A local HTTP server for one file. `faults` are what the next requests meet, in turn."""

    def __init__(self):
        self.body, self.faults, self.requests = b"x" * 10_000, [], 0
        host = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                host.requests += 1
                fault = host.faults.pop(0) if host.faults else None
                if isinstance(fault, int):
                    self.send_error(fault)
                    return
                self.send_response(200)
                if fault != "cut without length":
                    self.send_header("Content-Length", str(len(host.body)))
                self.end_headers()
                self.wfile.write(host.body[: len(host.body) // 2] if fault else host.body)

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.address}/corpus.jsonl.gz"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def sha256(self):
        return hashlib.sha256(self.body).hexdigest()

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def pytest_configure(config):
    """Converted test models stay out of the user's cache. Parallel workers inherit the folder."""
    if VARIABLE not in os.environ:
        os.environ[VARIABLE] = folder = tempfile.mkdtemp(prefix="bridgescore-")
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


def pytest_collection_modifyitems(items):
    """The longest files start first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.path.parent.name != "workflow")


@pytest.fixture(scope="module")
def module_host():
    server = Host()
    yield server
    server.close()


@pytest.fixture
def host():
    server = Host()
    yield server
    server.close()


@pytest.fixture(scope="session")
def scorer(shared_network):
    return Scorer.load(device="cpu")


@pytest.fixture(scope="session")
def e5():
    return Scorer.load("e5", device="cpu")


@pytest.fixture(scope="session")
def shared_network():
    """From now on, the default backbone is loaded once for each precision."""
    from bridgescore.coherence.causal import network

    loading = network.Network
    cached = functools.lru_cache(2)(loading)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            network,
            "Network",
            lambda spec, *rest: (cached if spec.model == SMOL else loading)(spec, *rest),
        )
        yield


@pytest.fixture
def command(tmp_path, monkeypatch, capsys, shared_network):
    """Runs a subcommand within this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", dict(os.environ))

    def run(line, status=0):
        assert main(line.split()) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def texts(tmp_path):
    """Writes a file, and reads its texts."""

    def written(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read(tmp_path / name, ReadOptions(**options)))

    return written
