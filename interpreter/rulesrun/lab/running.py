"""Hands out batches and takes their outcomes back in order, whatever becomes of the workers."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Iterator

from attrs import evolve

from rulesrun.lab.batches import Batch, Outcome, play_batch
from rulesrun.lab.workers import Pending, WorkerDied, Workers
from rulesrun.syntax.diagnostics import Diagnostic, UsageError

# Long enough that handing a batch over costs little, short enough for a lively progress bar.
_BATCH_SECONDS = 0.4
_LARGEST_BATCH = 2000
_FASTEST_GROWTH = 20
_TRIES_FOR_ONE_GAME = 2
_LOST_IN_A_ROW = 3


class Stopped(BaseException):
    """It may be raised in the middle of a game, where any Exception is that game's failure."""


def outcomes(work: Batch, workers: Workers, stop: threading.Event) -> Iterator[Outcome]:
    """Plays `work` in pieces. Only a few are under way at once, so memory stays flat.

    Raises Stopped soon after `stop` is set.
    """
    left, size, lost = work.numbers, 1, 0
    under_way: deque[tuple[Batch, Pending]] = deque()
    while left or under_way:
        capacity = workers.capacity()
        while left and len(under_way) < capacity:
            # Batches shrink towards the end, so that all the workers finish together.
            count = min(size, max(1, len(left) // capacity))
            batch, left = evolve(work, numbers=left[:count]), left[count:]
            under_way.append((batch, workers.submit(batch)))
        batch, pending = under_way.popleft()
        try:
            outcome = _wait(pending, stop)
        except WorkerDied:
            # Any batch under way may be the cause, so this one is tried alone.
            left = range(batch.numbers.stop, work.numbers.stop)
            under_way.clear()
            for outcome, is_lost in _alone(batch, workers, stop):
                lost = lost + 1 if is_lost else 0
                if lost == _LOST_IN_A_ROW == batch.numbers.stop:
                    raise _nothing_runs() from None
                yield outcome
            continue
        lost = 0
        fitting = int(len(batch.numbers) * _BATCH_SECONDS / max(outcome.seconds, 1e-6))
        size = max(1, min(fitting, _FASTEST_GROWTH * size, _LARGEST_BATCH, work.most_games))
        yield outcome


def _alone(batch: Batch, workers: Workers, stop: threading.Event) -> Iterator[tuple[Outcome, bool]]:
    """Narrows down a batch that keeps killing its worker to the games that do it."""
    is_single = len(batch.numbers) == 1
    for _ in range(_TRIES_FOR_ONE_GAME if is_single else 1):
        try:
            outcome = _wait(workers.submit(batch), stop)
        except WorkerDied:
            continue
        yield outcome, False
        return
    if is_single:
        yield play_batch(batch, is_lost=True), True
    else:
        for half in batch.halves():
            yield from _alone(half, workers, stop)


def _wait(pending: Pending, stop: threading.Event) -> Outcome:
    while not stop.is_set():
        if outcome := pending():
            return outcome
    raise Stopped


def _nothing_runs() -> UsageError:
    hint = (
        "Try `--jobs 1` to see why. A Python script must start its work under "
        '`if __name__ == "__main__":`.'
    )
    return UsageError(Diagnostic("The workers die before they finish any game.", None, hint))
