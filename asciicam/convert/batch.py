"""Many inputs, each into its own file: pictures side by side on a pool of threads, and videos in turn.

A video keeps the cores busy by itself, and only on the caller's thread can Ctrl-C end its wait for a frame.
"""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

from asciicam.convert.conversion import JobProgress
from asciicam.convert.plan import Job
from asciicam.convert.pool import cores
from asciicam.errors import OUT_OF_MEMORY, AsciicamError, Notify, UsageError, naming
from asciicam.signals import SignalGuard
from asciicam.sources.inputs import Input
from asciicam.sources.source import Source
from asciicam.threads import awaited

MAX_THREADS = 8  # each holds a whole decoded picture
JOBS_PER_THREAD = 4  # begun ahead, so that one large picture leaves no thread idle


class _Stopped(Exception):
    """Ends a picture's drawing from within."""


@dataclass
class Batch:
    open: Callable[[Input], Source]
    save: Callable[[Source, Path, JobProgress], None]
    notify: Notify
    progress: JobProgress
    _stopping: threading.Event = field(default_factory=threading.Event, init=False)
    # A thread of the pool holds one while it saves, so whoever holds them all knows that no file is half written.
    _permits: threading.Semaphore = field(default_factory=partial(threading.Semaphore, MAX_THREADS), init=False)

    def run(self, jobs: list[Job]) -> bool:
        """Whether all were saved. `notify` hears of each that was not, in order."""
        threads = min(cores() + 1, MAX_THREADS)  # one is often waiting for the disk
        pool = ThreadPoolExecutor(threads, "asciicam-batch")
        submitted = (pool.submit(self._begin, job) for job in jobs)
        ahead: deque[Future[Source | None]] = deque()
        saved = 0
        try:
            for index, job in enumerate(jobs):
                ahead.extend(islice(submitted, threads * JOBS_PER_THREAD - len(ahead)))
                progress = partial(self._report_progress, index, len(jobs))
                saved += self._finish(job, ahead.popleft(), progress)
                progress(1)
        finally:
            self._stop(pool, ahead)
        return saved == len(jobs)

    def _begin(self, job: Job) -> Source | None:
        """Saves a picture. A video is only opened, and what may stall not even that."""
        if job.is_input:
            raise AsciicamError(f"{job.output} is an input, which is never replaced; save into another folder")
        if job.input.may_stall:
            return None
        with ExitStack() as held:
            source = held.enter_context(self.open(job.input))
            if source.still:
                with self._permits:
                    self._check_stopping(0)
                    self._save(source, job.output, self._check_stopping)
                return None
            held.pop_all()
            return source

    def _finish(self, job: Job, begun: Future[Source | None], progress: JobProgress) -> bool:
        try:
            if (source := awaited(begun)) or job.input.may_stall:
                with source or self.open(job.input) as source:
                    self._save(source, job.output, progress)
        except UsageError:
            raise
        except (AsciicamError, MemoryError) as error:
            self.notify(naming(job.input.name, OUT_OF_MEMORY if isinstance(error, MemoryError) else str(error)))
            return False
        if job.numbered:
            self.notify(f"saved {job.input.name} as {job.output}, since an earlier input has the same name")
        return True

    def _save(self, source: Source, output: Path, progress: JobProgress) -> None:
        try:
            output.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise AsciicamError(f"cannot make the folder {output.parent}: {error.strerror}; check the path") from None
        self.save(source, output, progress)

    def _report_progress(self, index: int, count: int, share_of_job: float | None) -> None:
        self.progress((index + (share_of_job or 0)) / count)

    def _check_stopping(self, share: float | None) -> None:
        if self._stopping.is_set() and share != 1:  # one that is drawn may as well be completed
            raise _Stopped

    def _stop(self, pool: ThreadPoolExecutor, ahead: deque[Future[Source | None]]) -> None:
        """Waits for what is being saved, however often Ctrl-C is pressed. Opening may take seconds, and is left."""
        with SignalGuard() as signals, signals.holding():
            self._stopping.set()
            pool.shutdown(wait=False, cancel_futures=True)
            for _ in range(MAX_THREADS):
                self._permits.acquire()
            self._permits.release(MAX_THREADS)
        for begun in ahead:
            begun.add_done_callback(_close_unsaved)


def _close_unsaved(begun: Future[Source | None]) -> None:
    if not begun.cancelled() and not begun.exception() and (video := begun.result()):
        video.close()
