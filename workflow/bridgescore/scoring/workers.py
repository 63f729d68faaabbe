"""Score batches in several processes, since segmenting and the like can use only one core each."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context

from bridgescore.corpus.source import Text
from bridgescore.errors import InputError
from bridgescore.progress import counter
from bridgescore.scoring.documents import PAUSE, Texts
from bridgescore.scoring.results import Score
from bridgescore.threads import available_threads, limit_threads

Scoring = Callable[[list[Text]], list[Score]]

_SENTENCE = 130  # characters, roughly
_DOCUMENTS = 256  # in a batch, at most

_scoring: list[Scoring] = []  # of a worker


def in_processes(
    score: Scoring, texts: Texts, workers: int, batch_sentences: int, *, progress: bool
) -> Iterator[Score]:
    """In order. There are no more workers than cores, and each gets an equal share of those."""
    if workers < 1:
        raise InputError(f"`workers` is {workers}, and must be 1 or more")
    workers = min(workers, available_threads())
    start = score, available_threads() // workers
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _started, start)
    running: deque[Future[list[Score]]] = deque()
    try:
        with counter("sentences", shown=progress) as bar:
            for batch, more_is_near in _batches(texts, batch_sentences * _SENTENCE):
                if batch:
                    running.append(pool.submit(_scored, batch))
                while len(running) > 2 * workers * more_is_near:
                    scores = running.popleft().result()
                    bar.update(sum(result.sentences for result in scores))
                    bar.clear()  # results may go to the same terminal
                    yield from scores
    except BrokenProcessPool as error:
        raise InputError(
            "a worker has died. If memory ran out, use fewer `workers`; in a script, score under "
            '`if __name__ == "__main__":`'
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(texts: Texts, characters: int) -> Iterator[tuple[list[Text], bool]]:
    """Each with whether more texts are at hand."""
    batch: list[Text] = []
    size = 0
    for text in texts:
        if text is not PAUSE:
            batch.append(text)
            size += len(text.text)
        if text is PAUSE or size >= characters or len(batch) == _DOCUMENTS:
            yield batch, text is not PAUSE
            batch, size = [], 0
    yield batch, False


def _started(score: Scoring, threads: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports it
    os.environ["OMP_NUM_THREADS"] = str(threads)
    limit_threads()
    _scoring.append(score)


def _scored(batch: list[Text]) -> list[Score]:
    return _scoring[0](batch)
