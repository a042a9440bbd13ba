"""Any job that plays batches of games: its workers, and how it ends early."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence

from attrs import define, field

from rulesrun.lab import sharing
from rulesrun.lab.batches import Batch, Outcome
from rulesrun.lab.running import Stopped, outcomes
from rulesrun.lab.tally import Tally
from rulesrun.lab.workers import MOST_JOBS, Processes, ThisProcess, Workers, WorkersLost

# Is told what is being done, how much of it is done, and how much there is.
OnProgress = Callable[[str, float, float], None]


@define
class Session:
    # Set it, from a signal handler or another thread, to end early with what has finished.
    stop: threading.Event = field(factory=threading.Event, init=False)
    # Why the games ended early, if they did.
    interruption: str = field(default="", init=False)
    _can_break_off: bool = field(default=False, init=False)
    _workers: Workers | None = field(default=None, init=False)

    def interrupt(self) -> None:
        """For a signal handler: sets `stop`, and breaks off whatever this process is playing."""
        self.stop.set()
        if self._can_break_off:
            raise Stopped

    @contextlib.contextmanager
    def working(self) -> Iterator[None]:
        """An interruption ends the block quietly."""
        try:
            yield
        except Stopped:
            self.interruption = "Interrupted."
        except WorkersLost as lost:
            self.interruption = str(lost)
        finally:
            if self._workers:
                self._workers.close()

    def open_workers(self, loads: Sequence[sharing.Load], jobs: int, scheduler: str | None) -> None:
        """`loads` are about what is going to be played."""
        if jobs < 1:
            raise ValueError("`jobs` must be at least 1")
        if scheduler is not None:
            from rulesrun.lab.cluster import Cluster

            self._workers = Cluster(scheduler)
            return
        with self.breakable():
            is_worth_sharing = sharing.prepare(loads)
        jobs = min(jobs, sum(games for _, _, games in loads), MOST_JOBS)
        is_shared = jobs > 1 and is_worth_sharing
        self._workers = Processes(jobs) if is_shared else ThisProcess(self.breakable)

    def play(self, work: Batch, totals: Sequence[Tally]) -> Iterator[Outcome]:
        """Gives each piece of the work once it has been added to the totals."""
        assert self._workers
        for outcome in outcomes(work, self._workers, self.stop):
            for total, tally in zip(totals, outcome.tallies, strict=True):
                total.add(tally)
            yield outcome

    @contextlib.contextmanager
    def breakable(self) -> Iterator[None]:
        try:
            self._can_break_off = True
            yield
        finally:
            self._can_break_off = False
