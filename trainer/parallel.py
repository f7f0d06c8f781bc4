"""Work spread over all cores, with a progress bar."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import get_context

import cv2
from rich.console import Console
from rich.progress import track
from threadpoolctl import threadpool_limits


def on_all_cores[Job, Result](work: Callable[[Job], Result], jobs: Sequence[Job], description: str) -> Iterator[Result]:
    """Results in the order of the jobs. Only a few wait at a time, so memory stays flat."""
    cores = os.process_cpu_count() or 1
    with ProcessPoolExecutor(cores, get_context("spawn"), _keep_to_one_core) as pool:
        waiting: deque[Future[Result]] = deque()
        for job in track(jobs, description, console=Console(stderr=True)):
            waiting.append(pool.submit(work, job))
            if len(waiting) > 4 * cores:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def _keep_to_one_core() -> None:
    cv2.setNumThreads(1)
    threadpool_limits(1)
