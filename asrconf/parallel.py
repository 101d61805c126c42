"""Running batches on several threads, which share the machine's cores."""

import itertools
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import joblib

Job = TypeVar("Job")
Result = TypeVar("Result")

# Each worker holds a batch in memory, and Python's own share of the work does not divide.
MOST_WORKERS = 4


def _cores() -> int:
    if (limit := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(limit):
        return int(limit)
    return int(joblib.cpu_count())  # which heeds the affinity mask and a container's quota


THREADS = _cores()
# A runtime with threads of its own adds a function here. Each worker calls it as it starts, with
# the number of workers that share the cores; it is called with 1 once they are done.
THREAD_LIMITERS: list[Callable[[int], None]] = []

_current = threading.local()


def workers() -> int:
    """The number of workers that share the cores with this thread, itself included."""
    return getattr(_current, "workers", 1)


def parallel_map(function: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """Like `map`, on threads. A clip's matrices are small, so cores do more on a batch each."""
    jobs = iter(jobs)
    first = list(itertools.islice(jobs, min(THREADS, MOST_WORKERS)))
    if len(first) < 2:
        yield from map(function, itertools.chain(first, jobs))
        return
    pool = ThreadPoolExecutor(len(first), initializer=_limit_threads, initargs=(len(first),))
    pending: deque[Future[Result]] = deque()
    try:
        for job in itertools.chain(first, jobs):
            pending.append(pool.submit(function, job))
            if len(pending) > 2 * len(first):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
        _limit_threads(1)


def _limit_threads(workers: int) -> None:
    _current.workers = workers
    for limit in THREAD_LIMITERS:
        limit(workers)
