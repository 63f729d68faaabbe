import hashlib
import lzma

import pytest

from bridgescore.corpus.download import download, verify
from bridgescore.errors import InputError


def fetch(host, folder, sha256=None):
    download(host.url, sha256 or host.sha256, folder / "corpus", attempts=3, pause=0)


def test_passing_faults_are_retried(host, tmp_path):
    host.faults = [503, "cut"]
    fetch(host, tmp_path)
    assert host.requests == 3
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [host.body]


@pytest.mark.parametrize(
    ("faults", "cause", "requests"),
    [
        (["cut"] * 3, "cut off after 5000 of 10000 bytes", 3),
        (["cut without length"], "wrong checksum", 1),
        ([404], r"404.*local copy", 1),
    ],
)
def test_a_failed_download_names_its_cause_and_leaves_nothing(
    host, tmp_path, faults, cause, requests
):
    host.faults = list(faults)
    with pytest.raises(InputError, match=f"{host.url}.*{cause}"):
        fetch(host, tmp_path)
    assert host.requests == requests
    assert list(tmp_path.iterdir()) == []


def test_a_wrong_checksum_names_both_sums(host, tmp_path):
    with pytest.raises(InputError, match=f"{'0' * 64}.*{host.sha256}"):
        fetch(host, tmp_path, "0" * 64)
    assert list(tmp_path.iterdir()) == []


def test_a_compressed_copy_is_checked_by_its_content(tmp_path):
    (tmp_path / "a.xz").write_bytes(lzma.compress(b"text"))
    verify(tmp_path / "a.xz", hashlib.sha256(b"text").hexdigest(), "a")
    with pytest.raises(InputError, match="wrong checksum"):
        verify(tmp_path / "a.xz", hashlib.sha256(b"other").hexdigest(), "a")
