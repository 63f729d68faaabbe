import multiprocessing
import os

from bridgescore.plan.filtering import threads
from bridgescore.threads import available_threads, limit_threads


def test_a_library_keeps_a_lower_number_of_threads_and_never_a_higher_one(monkeypatch):
    asked = {"OMP_NUM_THREADS": "4", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "64"}
    monkeypatch.setattr(os, "environ", asked)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: range(8), raising=False)
    limit_threads()
    limits = {name.removesuffix("_NUM_THREADS"): value for name, value in asked.items()}
    assert limits == {"OMP": "4", "OPENBLAS": "1", "MKL": "4", "RAYON": "4"}


def test_a_worker_of_a_pool_takes_one_core_unless_it_is_told_otherwise(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: range(8), raising=False)
    monkeypatch.setattr(multiprocessing, "parent_process", lambda: None)
    assert available_threads() == 8
    monkeypatch.setattr(multiprocessing, "parent_process", object)
    assert available_threads() == 1
    os.environ["OMP_NUM_THREADS"] = "3"
    assert available_threads() == 3


def test_shards_share_the_cores_but_take_turns_on_a_gpu():
    assert [threads(8, shards, "cpu") for shards in (1, 3, 8, 100)] == [8, 2, 1, 1]
    assert threads(8, 100, "cuda") == 8
