import hashlib
import lzma

import pytest

from bridgescore.corpus.download import download, verify
from bridgescore.errors import InputError


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr("pooch.core.time.sleep", lambda seconds: None)


def fetch(host, folder, sha256=None):
    download(host.url, sha256 or host.sha256, folder / "corpus")


def test_passing_faults_are_retried(host, tmp_path):
    host.faults = [503, "cut"]
    fetch(host, tmp_path)
    assert host.requests == 3
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [host.body]


@pytest.mark.parametrize(
    ("faults", "cause", "requests"),
    [
        (["cut"] * 4, "5000 bytes read, 5000 more expected", 4),
        (["cut without length"] * 4, "wrong checksum", 4),
        ([404] * 4, r"404.*local copy", 4),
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
