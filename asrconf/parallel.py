"""Working on several batches at once."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import torch

Job = TypeVar("Job")
Result = TypeVar("Result")

# Each worker holds a batch in memory, and Python's own share of the work does not divide.
MOST_WORKERS = 4
THREADS = torch.get_num_threads()


def parallel_map(function: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """Results in order. A clip's matrices are small, so cores do more on a batch each."""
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
        torch.set_num_threads(THREADS)


def _limit_threads(workers: int) -> None:
    torch.get_num_threads()  # lets torch set this thread up, which would undo the next line
    torch.set_num_threads(THREADS // workers)
