"""Compiled functions, as Python sees them."""

from __future__ import annotations

import functools
import gc
import hashlib
import inspect
import os
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from rulesrun import subset
from rulesrun.native import layout
from rulesrun.native.errors import Refusal, Unfinished
from rulesrun.native.image import MISFITS, Image, Reader
from rulesrun.native.kinds import Type, Types

if TYPE_CHECKING:
    from rulesrun.native.instance import BaseInstance

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")
_RECURSION_LIMIT = 10_000
_IS_IN_BROWSER = sys.platform == "emscripten"
# How long a lazy bundle runs as plain Python before each step, which costs about as much itself.
_SECONDS_BEFORE_LOADING = 0.03
_SECONDS_BEFORE_COMPILING = 1.0
# A call that has lasted this long waits for the compiler, and no longer competes with it.
_SECONDS_BEFORE_WAITING = 0.7


def compiled(
    function: Callable[_Parameters, _Result],
    constants: Sequence[object] = (),
    sources: Mapping[str, str] | None = None,
    *,
    strict: bool = False,
    stressed: bool = False,
) -> Callable[_Parameters, _Result]:
    """The function, in a bundle of its own."""
    return Bundle([function], constants, sources, strict=strict, stressed=stressed)[function]


class _Overtaken(BaseException):
    """Compiled code is ready, so the plain function can stop."""


class Bundle:
    """Functions compiled together, at the first call. `sources` has generated code, by file name.

    Where compiled code can't finish, the plain function runs. If `strict`, Unfinished is raised
    instead. If `stressed`, `tidy` always moves its value and freed memory is overwritten.
    If `lazy`, the plain functions run until there has been enough work to repay compiling.
    """

    def __init__(
        self,
        functions: Sequence[Any],
        constants: Sequence[object] = (),
        sources: Mapping[str, str] | None = None,
        *,
        strict: bool = False,
        stressed: bool = False,
        lazy: bool = False,
    ) -> None:
        self._functions, self._strict = list(functions), strict
        # A browser has no thread to compile in meanwhile.
        self._is_lazy = lazy and not _IS_IN_BROWSER
        self._recipe = self._functions, constants, sources or {}, stressed
        # The module, or why there can be none.
        self._built: _Compiled | str | None = None
        self._plain_seconds = 0.0
        self._has_looked_in_cache = False
        self._compiler: threading.Thread | None = None

    def __getitem__(
        self, function: Callable[_Parameters, _Result]
    ) -> Callable[_Parameters, _Result]:
        which = self._functions.index(function)

        @functools.wraps(function)
        def call(*arguments: _Parameters.args, **named: _Parameters.kwargs) -> _Result:
            if self._is_lazy and self._built is None and not _is_turned_off():
                with suppress(_Overtaken):
                    return self._meanwhile(lambda: function(*arguments, **named))
            try:
                if self.prepare():
                    assert isinstance(self._built, _Compiled)
                    return self._built.call(which, arguments, named)  # type: ignore[no-any-return]
            except Unfinished:
                if self._strict:
                    raise
            return function(*arguments, **named)

        return call

    def prepare(self, only_if_cached: bool = False) -> bool:
        """Loads or compiles the module now, and says whether there is one."""
        if not self._strict and (_is_turned_off() or not (only_if_cached or _can_run())):
            return False
        if self._built is None:
            with _lock(os.getpid()):
                try:
                    self._built = self._built or _build(*self._recipe, only_if_cached)
                except (Unfinished, RecursionError) as error:
                    self._built = f"it is too large to compile: {error}"
        if self._strict and isinstance(self._built, str):
            raise Unfinished(self._built)
        return isinstance(self._built, _Compiled)

    @functools.cached_property
    def key(self) -> str:
        """Its name in the cache, which changes with anything that could change its results."""
        from rulesrun.native import cache

        functions, constants, sources, stressed = self._recipe
        return cache.key(functions, Image.of_constants(Types(constants)), sources, stressed)

    def for_browser(self) -> dict[str, bytes]:
        """What a page puts in `in_browser.ready_made`, so that it need not translate."""
        functions, constants, sources, _ = self._recipe
        static = Image.of_constants(Types(constants))
        return {_fingerprint(functions, static, sources): translated(functions, constants, sources)}

    def _meanwhile(self, work: Callable[[], _Result]) -> _Result:
        """The functions change no argument, so one can be broken off and started again."""
        started = time.perf_counter()
        subset.this_thread.on_tidy = lambda: self._review(time.perf_counter() - started)
        try:
            return work()
        finally:
            subset.this_thread.on_tidy = None
            self._plain_seconds += time.perf_counter() - started

    def _review(self, seconds: float) -> None:
        spent = self._plain_seconds + seconds
        if spent > _SECONDS_BEFORE_LOADING and not self._has_looked_in_cache:
            self._has_looked_in_cache = True
            if not _lock(os.getpid()).locked():
                self.prepare(only_if_cached=True)
        if spent > _SECONDS_BEFORE_COMPILING and self._built is None and _has_wasmtime():
            if seconds > _SECONDS_BEFORE_WAITING:
                self.prepare()
            elif self._compiler is None:
                self._compiler = threading.Thread(target=self.prepare, daemon=True)
                self._compiler.start()
        if isinstance(self._built, _Compiled):
            raise _Overtaken


def translated(
    functions: Sequence[Any],
    constants: Sequence[object] = (),
    sources: Mapping[str, str] | None = None,
    stressed: bool = False,
) -> bytes:
    """The functions as a WebAssembly module, which needs no wasmtime to make."""
    from rulesrun.native.translate.program import translate

    # The translator recurses as deep as the code nests, and makes much that stays alive.
    limit, collects = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    gc.disable()
    try:
        return translate(functions, constants, sources or {}, stressed)
    finally:
        sys.setrecursionlimit(limit)
        if collects:
            gc.enable()


@functools.cache
def _lock(process: int) -> threading.Lock:
    """One for each process, since a fork may copy a lock that is held."""
    return threading.Lock()


def _is_turned_off() -> bool:
    return bool(os.environ.get("RULESRUN_NO_COMPILE"))


def _can_run() -> bool:
    return _IS_IN_BROWSER or _has_wasmtime()


@functools.cache
def _has_wasmtime() -> bool:
    try:
        import wasmtime  # noqa: F401
    except (ImportError, OSError, RuntimeError):  # The last two if its library doesn't load.
        import multiprocessing

        # A worker leaves it to the process that started it.
        if multiprocessing.parent_process() is None:
            print(
                "rulesrun: wasmtime isn't available on this computer, so this will be slow. "
                "The results are the same.",
                file=sys.stderr,
            )
        return False
    return True


def _build(
    functions: Sequence[Any],
    constants: Sequence[object],
    sources: Mapping[str, str],
    stressed: bool,
    only_if_cached: bool,
) -> _Compiled | None:
    static = Image.of_constants(Types(constants))
    if _IS_IN_BROWSER:
        from rulesrun.native import in_browser

        binary = in_browser.ready_made.get(_fingerprint(functions, static, sources))
        made = in_browser.compile_module(binary or translated(functions, constants, sources))
        return _Compiled(functools.partial(in_browser.Instance, made), static, functions)
    from rulesrun.native import cache

    key = cache.key(functions, static, sources, stressed)
    saved = cache.read(key)
    if only_if_cached and not (saved and _has_wasmtime()):
        return None
    from rulesrun.native import runner

    module = runner.Module.restore(saved) if saved else None
    if module is None:
        if only_if_cached:
            return None
        module = runner.Module.compile(translated(functions, constants, sources, stressed))
        cache.write(key, module.saved())
    return _Compiled(functools.partial(runner.Instance, module), static, functions)


def _fingerprint(functions: Sequence[Any], static: Image, sources: Mapping[str, str]) -> str:
    """The same in any Python. It leaves out the package's own code, which a page brings along."""
    names = [f"{each.__module__}.{each.__qualname__}" for each in functions]
    return hashlib.sha256("\n".join([*names, *sources.values()]).encode() + static.data).hexdigest()


class _Entry:
    def __init__(self, function: Any, types: Types) -> None:
        self.signature = inspect.signature(function)
        hints, names = function.__annotations__, function.__globals__
        if unannotated := self.signature.parameters.keys() - hints.keys():
            raise Refusal(f"{function.__name__} has no annotation for {unannotated.pop()}")
        self.types: list[Type] = [types.written(hints[p], names) for p in self.signature.parameters]
        self.result = subset.resolved(hints["return"], names)


class _Compiled:
    def __init__(
        self, new_instance: Callable[[], BaseInstance], static: Image, functions: Sequence[Any]
    ) -> None:
        self._static = static
        self._new_instance = new_instance
        self._idle: list[BaseInstance] = []
        self._entries = [_Entry(function, static.types) for function in functions]
        self._reader = Reader(static)

    def call(self, which: int, arguments: Sequence[Any], named: dict[str, Any]) -> Any:
        entry = self._entries[which]
        if named or len(arguments) != len(entry.types):
            bound = entry.signature.bind(*arguments, **named)
            bound.apply_defaults()
            arguments = list(bound.arguments.values())
        try:
            instance = self._idle.pop()
        except IndexError:
            instance = self._new_instance()
        # After a failure or an interruption the instance is dropped, and its memory with it.
        image = Image(self._static.types, instance.heap, self._static)
        try:
            image.record(arguments, entry.types)
        except (*MISFITS, RecursionError) as error:
            raise Unfinished(f"an argument doesn't fit its annotation: {error}") from error
        instance.run(which, image.data)
        try:
            result = self._reader.read(instance.memory, layout.RESULT, entry.result)
        except (*MISFITS, RecursionError, KeyError, ValueError) as error:
            raise Unfinished(f"the result doesn't fit its annotation: {error!r}") from error
        self._idle.append(instance)
        return result
