"""Where batches run: in this process, or on this machine's cores."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent import futures
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection
from typing import Protocol

from rulesrun.lab.batches import Batch, Outcome, play_batch

POLL_SECONDS = 0.1
# Windows can't wait on more processes than this.
MOST_JOBS = 61 if sys.platform == "win32" else 1024
# A worker holds this except while it plays. One that ended halfway through sending a result would
# leave the pool waiting for the rest for ever.
_between_batches = threading.Lock()
# An idle worker is ended by the pool, unless the parent has died.
_IDLE_SECONDS = 5

# Waits a moment for a batch. Gives None if it is not done yet, and raises WorkerDied.
Pending = Callable[[], Outcome | None]


class WorkerDied(Exception):
    pass


class WorkersLost(Exception):
    """No more games can be played. The message says why."""


class Workers(Protocol):
    def capacity(self) -> int:
        """How many batches to have under way."""

    def submit(self, batch: Batch) -> Pending: ...

    def close(self) -> None: ...


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, MOST_JOBS)


class ThisProcess:
    """Plays each batch inside `guard`."""

    def __init__(self, guard: Callable[[], contextlib.AbstractContextManager[None]]) -> None:
        self._guard = guard

    def capacity(self) -> int:
        return 1

    def submit(self, batch: Batch) -> Pending:
        def play() -> Outcome:
            with self._guard():
                return play_batch(batch)

        return play

    def close(self) -> None:
        pass


class Processes:
    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._open()

    def capacity(self) -> int:
        return 4 * self._jobs

    def submit(self, batch: Batch) -> Pending:
        try:
            with _interrupts_held():
                pool, future = self._pool, self._pool.submit(_play_in_worker, batch)
        except (BrokenProcessPool, OSError):
            pool, future = self._pool, futures.Future()
            future.set_exception(BrokenProcessPool())

        def wait() -> Outcome | None:
            try:
                return future.result(POLL_SECONDS)
            except futures.TimeoutError:
                return None
            except (BrokenProcessPool, futures.CancelledError):
                if pool is self._pool:
                    self.close()
                    self._open()
                raise WorkerDied from None

        return wait

    def close(self) -> None:
        self._lifeline.close()
        self._pool.shutdown(wait=True)
        self._far_end.close()

    def _open(self) -> None:
        # Forking is unsafe once there are threads, such as the progress bar's.
        context = multiprocessing.get_context("spawn")
        self._far_end, self._lifeline = context.Pipe(duplex=False)
        self._pool = futures.ProcessPoolExecutor(
            self._jobs, context, initializer=_start_worker, initargs=(self._far_end,)
        )


def _start_worker(lifeline: Connection) -> None:
    """Ctrl-C is the parent's business. A worker ends when the parent lets go of it, or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # What a user's bot prints must not end up among the results.
    sys.stdout = sys.stderr

    def watch() -> None:
        with contextlib.suppress(EOFError, OSError):
            lifeline.recv()
        _between_batches.acquire(timeout=_IDLE_SECONDS)
        os._exit(0)

    _between_batches.acquire()
    threading.Thread(target=watch, daemon=True).start()


def _play_in_worker(batch: Batch) -> Outcome:
    _between_batches.release()
    try:
        return play_batch(batch)
    finally:
        _between_batches.acquire()


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    """A new worker inherits the hold, which covers it until it can ignore Ctrl-C for itself."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
