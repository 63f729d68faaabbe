import os

from bridgescore.threads import limit_threads


def test_a_library_keeps_a_lower_number_of_threads_and_never_a_higher_one(monkeypatch):
    asked = {"OMP_NUM_THREADS": "4", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "64"}
    monkeypatch.setattr(os, "environ", asked)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: range(8), raising=False)
    limit_threads()
    limits = {name.removesuffix("_NUM_THREADS"): value for name, value in asked.items()}
    assert limits == {"OMP": "4", "OPENBLAS": "1", "MKL": "4", "RAYON": "4"}
