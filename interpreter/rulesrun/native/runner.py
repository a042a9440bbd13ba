"""Runs a module in wasmtime."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import os
import sys
import threading
import traceback
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Any, TypeVar, cast

import wasmtime

from rulesrun.native import layout
from rulesrun.native.errors import Unfinished
from rulesrun.native.instance import BaseInstance

_Result = TypeVar("_Result")
_STARTED_IN = os.getpid()


@functools.cache
def _engine(process: int) -> wasmtime.Engine:
    config = wasmtime.Config()
    config.parallel_compilation = process == _STARTED_IN  # Its threads don't survive a fork.
    if sys.platform == "darwin":
        config.macos_use_mach_ports = False  # Nor do these.
    if os.environ.get("RULESRUN_PERFMAP"):
        config.profiler = "perfmap"
    return wasmtime.Engine(config)


class Module:
    def __init__(self, make: Callable[[wasmtime.Engine], wasmtime.Module]) -> None:
        self.engine = _engine(os.getpid())
        self.module = make(self.engine)

    @classmethod
    def compile(cls, binary: bytes) -> Module:
        try:
            return _interruptibly(lambda: cls(lambda engine: wasmtime.Module(engine, binary)))
        except wasmtime.WasmtimeError as error:  # Such as a function past WebAssembly's limits.
            raise Unfinished(str(error)) from error

    @classmethod
    def restore(cls, saved: bytes) -> Module | None:
        """None if it was made for another processor or version."""
        try:
            return cls(lambda engine: wasmtime.Module.deserialize(engine, saved))
        except wasmtime.WasmtimeError:
            return None

    def saved(self) -> bytes:
        return bytes(self.module.serialize())


class Instance(BaseInstance):
    def __init__(self, module: Module) -> None:
        self._store = wasmtime.Store(module.engine)
        try:
            exports: Any = wasmtime.Instance(self._store, module.module, []).exports(self._store)
        except wasmtime.WasmtimeError as error:  # Such as under a limit on address space.
            raise Unfinished(str(error)) from error
        self._run, self._memory = exports["run"], exports["memory"]
        super().__init__(exports["heap"].value(self._store), self._memory.size(self._store))

    def _grow(self, pages: int) -> bool:
        try:
            self._memory.grow(self._store, pages)
        except wasmtime.WasmtimeError:
            return False
        start = ctypes.addressof(self._memory.data_ptr(self._store).contents)
        whole = (ctypes.c_ubyte * self._memory.data_len(self._store)).from_address(start)
        self.memory = memoryview(whole).cast("B")
        return True

    def _fits(self, which: int, arguments: bytearray) -> bool:
        top = self.heap + len(arguments)
        self.memory[self.heap : top] = arguments
        try:
            if not _interruptibly(lambda: self._run(self._store, self.heap, top, which)):
                raise self._fault()
        except (wasmtime.Trap, wasmtime.WasmtimeError) as trap:
            traceback.clear_frames(trap.__traceback__)  # They hold this instance, in a cycle.
            if getattr(trap, "trap_code", None) == wasmtime.TrapCode.MEMORY_OUT_OF_BOUNDS:
                return False
            raise Unfinished(str(trap)) from None
        except BaseException:
            self.memory[layout.STOP] = 1
            raise
        return True


def _interruptibly(work: Callable[[], _Result]) -> _Result:
    """Python handles signals only on the main thread, and not while that is in wasmtime."""
    if threading.current_thread() is not threading.main_thread():
        return work()
    outcome: SimpleQueue[Any] = SimpleQueue()

    def job() -> None:
        try:
            outcome.put(work())
        except Exception as error:
            outcome.put(error)

    jobs, result = _helper(os.getpid()), None
    try:
        jobs.put(job)
        while result is None:
            with contextlib.suppress(Empty):
                result = outcome.get(timeout=0.05)  # On Windows, a signal doesn't end a wait.
    except BaseException:
        jobs.put(None)  # It may be a while in stopping, so the next call gets another thread.
        _helper.cache_clear()
        raise
    if isinstance(result, Exception):
        raise result
    return cast(_Result, result)


@functools.cache
def _helper(process: int) -> SimpleQueue[Callable[[], None] | None]:
    """The jobs for a thread that ends at the first None."""
    jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()

    def serve() -> None:
        while job := jobs.get():
            job()
            del job  # It would keep an instance's memory alive.

    threading.Thread(target=serve, name="rulesrun compiled code", daemon=True).start()
    return jobs
