"""Fetch a file that is pinned by its sha256."""

import hashlib
import logging
import shutil
import time
import urllib.error
import urllib.request
from http.client import HTTPException
from pathlib import Path

from bridgescore import __version__
from bridgescore.corpus.entries import single_file
from bridgescore.errors import InputError
from bridgescore.files import COMPRESSED, atomic, sha256

_WORTH_RETRYING = {408, 425, 429, 500, 502, 503, 504}
_ADVICE = "If this machine cannot reach it, name a local copy with the source's `path` key."

log = logging.getLogger(__name__)


def download(
    url: str, expected: str, target: Path, *, attempts: int = 4, pause: float = 1.0
) -> None:
    """Write `target` whole and verified, or not at all. Pauses double between attempts."""
    for attempt in range(1, attempts + 1):
        try:
            with atomic(target) as scratch:
                _transfer(url, scratch)
                verify(scratch, expected, url)
            return
        except (OSError, HTTPException) as error:
            final = isinstance(error, urllib.error.HTTPError) and error.code not in _WORTH_RETRYING
            if final or attempt == attempts:
                raise InputError(
                    f"{url}: download failed at attempt {attempt} ({error}). {_ADVICE}"
                ) from error
            log.warning("%s: attempt %d failed (%s); trying again", url, attempt, error)
            time.sleep(pause * 2 ** (attempt - 1))


def verify(path: Path, expected: str, origin: str) -> None:
    """A compressed copy of the pinned file passes too."""
    found = sha256(path)
    if expected.lower() != found and expected.lower() != _unpacked_sha256(path):
        raise InputError(
            f"{origin}: wrong checksum: the config expects sha256 {expected}, and the file "
            f"has {found}. It is incomplete, or not the file that was pinned."
        )


def _unpacked_sha256(path: Path) -> str | None:
    if path.suffix.lower() not in COMPRESSED:
        return None
    with single_file(path).open() as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _transfer(url: str, path: Path) -> None:
    request = urllib.request.Request(url, headers={"User-Agent": f"bridgescore/{__version__}"})
    with urllib.request.urlopen(request, timeout=60) as response, path.open("wb") as stream:
        shutil.copyfileobj(response, stream)
        promised = response.headers.get("Content-Length", "")
        if promised.isdigit() and stream.tell() < int(promised):
            raise ConnectionError(f"cut off after {stream.tell()} of {promised} bytes")
