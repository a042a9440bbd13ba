"""Batches played on a Dask cluster."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import hashlib
import logging
import pickle
import sys
import time
import warnings
from collections.abc import Callable
from concurrent import futures
from importlib import resources
from pathlib import Path
from typing import Any

from rulesrun.lab.batches import Batch, Outcome, play_batch
from rulesrun.lab.workers import POLL_SECONDS, Pending, WorkerDied, WorkersLost
from rulesrun.syntax.diagnostics import Diagnostic, UsageError, printable

# Long enough for a scheduler that a script has only just started.
_CONNECT_SECONDS = 5
_ANSWER_SECONDS = 10
_RECOUNT_SECONDS = 1
_ADDRESS_HINT = "Give the address that `dask scheduler` prints, like tcp://HOST:8786."
_VERSIONS_HINT = "Install the same versions here, on the scheduler and on every worker."
_INSTALL_WAYS = (
    'with uv, in a checkout:  uv tool install --with "dask[distributed]" .',
    'with pipx:               pipx inject rulesrun "dask[distributed]"',
    'with pip:                pip install "dask[distributed]"',
)

# What Dask says of a process: its `host` and its `packages`.
Versions = dict[str, dict[str, Any]]


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            message = "`--scheduler` needs Dask. Install it beside rulesrun:"
            raise UsageError(Diagnostic(message, notes=_INSTALL_WAYS)) from None
        self._dask: Any = distributed
        self._address = address
        self._differences: set[str] = set()
        self._workers: set[str] | None = None
        self._threads, self._counted_at = 0, 0.0
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        self._compare("the scheduler", self._ask_scheduler())
        self._client = self._connect()

    def capacity(self) -> int:
        self._count_workers()
        return 4 * max(1, self._threads)

    def submit(self, batch: Batch) -> Pending:
        if self._client.status != "running":
            raise self._lost()
        task = self._client.submit(pickle.loads, pickle.dumps(_Job(batch)), pure=False)

        async def fetch() -> bytes | None:
            played: bytes | None = await task
            return played

        # In the background: fetching a result blocks for as long as its worker is gone.
        future = asyncio.run_coroutine_threadsafe(fetch(), self._client.loop.asyncio_loop)

        def wait() -> Outcome | None:
            futures.wait([future], POLL_SECONDS)
            if not future.done():
                if self._client.status != "running":
                    raise self._lost()
                self._count_workers()
                return None
            try:
                played = future.result()
            except self._dask.KilledWorker:
                raise WorkerDied from None
            except (futures.CancelledError, OSError):
                raise self._lost() from None
            except UsageError:
                raise
            except Exception as error:
                if isinstance(error, ImportError) and (error.name or "").startswith("rulesrun"):
                    raise _other_rulesrun() from None
                raise self._failed(error) from None
            if played is None:
                raise _other_rulesrun()
            outcome: Outcome = pickle.loads(played)
            return outcome

        return wait

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._client.close(timeout=2)

    def _ask_scheduler(self) -> Versions:
        """A Client would wait for ever on a port that answers but is no scheduler's."""

        async def ask() -> tuple[str, Versions]:
            security = self._dask.Security().get_connection_args("client")
            async with self._dask.rpc(self._address, connection_args=security) as other:
                return (await other.identity())["type"], await other.versions()

        # A thread of its own, since a notebook's already has an event loop.
        with futures.ThreadPoolExecutor(1) as thread:
            asked = thread.submit(asyncio.run, asyncio.wait_for(ask(), _CONNECT_SECONDS))
            if not futures.wait([asked], timeout=1).done:
                _tell(f"Looking for a Dask scheduler at {self._address} ...")
            try:
                kind, versions = asked.result()
            except TimeoutError:
                reason = f"None answered in {_CONNECT_SECONDS} seconds."
            except ValueError:
                reason = "That is not a scheduler's address."
            except Exception:
                reason = "Something else answers there."
            else:
                if kind == "Scheduler":
                    return versions
                reason = f"That is the address of a {kind.lower()}."
        message = f"I can't reach a Dask scheduler at `{self._address}`."
        raise UsageError(Diagnostic(message, None, _ADDRESS_HINT, (reason,)))

    def _connect(self) -> Any:
        # Made in two steps, to close one that fails. Left open, it stalls Python's exit.
        client = self._dask.Client.__new__(self._dask.Client)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", self._dask.versions.VersionMismatchWarning)
                client.__init__(self._address, timeout=_ANSWER_SECONDS, set_as_default=False)
        except Exception as error:
            client.close(timeout=2)
            raise self._failed(error) from None
        return client

    def _count_workers(self) -> None:
        if time.monotonic() - self._counted_at < _RECOUNT_SECONDS:
            return
        with contextlib.suppress(OSError, RuntimeError, futures.CancelledError):
            threads = self._client.nthreads()
            if not threads and self._workers != set():
                loss = "The last worker has gone. " if self._workers else ""
                _tell(f"{loss}Waiting for a worker to join {self._address} ...")
            if threads.keys() - (self._workers or set()):
                for versions in self._client.get_versions()["workers"].values():
                    self._compare("a worker", versions)
            self._workers, self._threads = set(threads), sum(threads.values())
        self._counted_at = time.monotonic()

    def _compare(self, who: str, versions: Versions) -> None:
        """Dask between different versions may work, or may drop the connection without a word."""
        here = self._dask.versions.get_versions()
        for name, package, parts in (("Python", "python", 2), ("Dask", "distributed", 3)):
            ours, theirs = (
                ".".join(str(side["packages"].get(package)).split(".")[:parts])
                for side in (here, versions)
            )
            difference = f"{name} is {ours} here, but {theirs} on {who}."
            if ours != theirs and difference not in self._differences:
                self._differences.add(difference)
                _tell(f"warning: {difference}")

    def _failed(self, error: Exception) -> UsageError:
        message = f"The cluster could not run the games: {error}"
        return UsageError(Diagnostic(message, None, _VERSIONS_HINT, (*sorted(self._differences),)))

    def _lost(self) -> WorkersLost:
        if not self._differences:
            return WorkersLost(f"The Dask scheduler at {self._address} went away.")
        cause = " ".join(sorted(self._differences))
        return WorkersLost(f"The cluster stopped. {cause} {_VERSIONS_HINT}")


class _Job:
    """Unpickling it plays the batch.

    Dask then carries only bytes. The scheduler needs no rulesrun, and a worker that lacks this one
    fails the task with a plain error, where it would otherwise fail to read its own messages.
    """

    def __init__(self, batch: Batch) -> None:
        self._batch = batch

    def __reduce__(self) -> tuple[Callable[..., bytes | None], tuple[str, bytes]]:
        return play_if_same, (fingerprint(), pickle.dumps(self._batch))


def play_if_same(expected: str, batch: bytes) -> bytes | None:
    """Asked with every batch, since workers come and go. Other versions call it by this name."""
    return pickle.dumps(play_batch(pickle.loads(batch))) if expected == fingerprint() else None


@functools.cache
def fingerprint() -> str:
    """Of the code itself, since installs from different commits share a version number."""
    package, grammar = (Path(str(resources.files(n))) for n in ("rulesrun", "rulesrun.grammar"))
    # A wheel has these two folders inside the package, and a checkout beside it.
    code = [file for file in package.rglob("*.py") if file.parent.name not in ("games", "grammar")]
    # As text, since git changes line endings on Windows.
    texts = sorted(file.read_text(encoding="utf-8") for file in (*code, *grammar.glob("*.lark")))
    return hashlib.sha256("".join(texts).encode()).hexdigest()


def _other_rulesrun() -> UsageError:
    message = "A worker has a different rulesrun, or none, so it could give other figures."
    hint = "Install rulesrun from the same commit here and on every worker, and restart them."
    return UsageError(Diagnostic(message, None, hint))


def _tell(text: str) -> None:
    print(printable(text), file=sys.stderr)
