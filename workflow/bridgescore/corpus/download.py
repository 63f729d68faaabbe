"""Fetch a file that is pinned by its sha256."""

import hashlib
import logging
from pathlib import Path

from bridgescore import __version__
from bridgescore.corpus.entries import single_file
from bridgescore.errors import InputError
from bridgescore.registry.formats import COMPRESSED
from bridgescore.store.files import atomic, sha256

_ADVICE = "If this machine cannot reach it, name a local copy with the source's `path` key."


def download(url: str, expected: str, target: Path) -> None:
    """Write `target` whole and verified, or not at all."""
    import pooch

    # Unless it is asked for the bytes as they are, a server may pack or unpack them.
    headers = {"User-Agent": f"bridgescore/{__version__}", "Accept-Encoding": "identity"}
    pooch.get_logger().setLevel(logging.WARNING)
    with atomic(target) as scratch:
        name = scratch.name
        source = pooch.create(
            scratch.parent,
            "",
            registry={name: expected.lower()},
            urls={name: url},
            retry_if_failed=3,
        )
        try:
            source.fetch(name, downloader=pooch.HTTPDownloader(headers=headers, timeout=60))
        except ValueError as error:
            raise InputError(f"{url}: wrong checksum: {error}") from error
        except OSError as error:
            raise InputError(f"{url}: download failed ({error}). {_ADVICE}") from error


def verify(path: Path, expected: str, origin: str) -> None:
    """A compressed copy of the pinned file passes too."""
    digest = sha256(path)
    if expected.lower() != digest and expected.lower() != _unpacked_sha256(path):
        raise InputError(
            f"{origin}: wrong checksum: the config expects sha256 {expected}, and the file "
            f"has {digest}. It is incomplete, or not the file that was pinned."
        )


def _unpacked_sha256(path: Path) -> str | None:
    if path.suffix.lower() not in COMPRESSED:
        return None
    with single_file(path).open() as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
