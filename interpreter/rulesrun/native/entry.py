"""A compiled function, as Python sees it."""

from __future__ import annotations

import functools
import gc
import inspect
import os
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from rulesrun import subset
from rulesrun.native import layout
from rulesrun.native.errors import Refusal, Unfinished
from rulesrun.native.image import MISFITS, Image, Reader
from rulesrun.native.kinds import Types

if TYPE_CHECKING:
    from rulesrun.native.runner import Instance

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")
_RECURSION_LIMIT = 10_000


def compiled(
    function: Callable[_Parameters, _Result],
    constants: Sequence[object] = (),
    sources: Mapping[str, str] | None = None,
    *,
    strict: bool = False,
    stressed: bool = False,
) -> Callable[_Parameters, _Result]:
    """The function, compiled at its first call. `sources` has generated code, by file name.

    Where compiled code can't finish, the plain function runs. If `strict`, Unfinished is raised
    instead. If `stressed`, `tidy` always moves its value and freed memory is overwritten.
    """

    @functools.cache
    def built() -> Callable[[Sequence[Any], dict[str, Any]], Any] | str:
        try:
            return _Compiled(function, constants, sources or {}, stressed).call
        except (Unfinished, RecursionError) as error:
            return f"it is too large to compile: {error}"

    @functools.wraps(function)
    def call(*arguments: _Parameters.args, **named: _Parameters.kwargs) -> _Result:
        if strict or (not os.environ.get("RULESRUN_NO_COMPILE") and _has_wasmtime()):
            with nullcontext() if built.cache_info().currsize else _lock(os.getpid()):
                run = built()
            try:
                if isinstance(run, str):
                    raise Unfinished(run)
                return run(arguments, named)  # type: ignore[no-any-return]
            except Unfinished:
                if strict:
                    raise
        return function(*arguments, **named)

    return call


def translated(
    function: Any,
    constants: Sequence[object] = (),
    sources: Mapping[str, str] | None = None,
    stressed: bool = False,
) -> bytes:
    """The function as a WebAssembly module, which needs no wasmtime to make."""
    from rulesrun.native.translate.program import translate

    # The translator recurses as deep as the code nests, and makes much that stays alive.
    limit, collects = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    gc.disable()
    try:
        return translate(function, constants, sources or {}, stressed)
    finally:
        sys.setrecursionlimit(limit)
        if collects:
            gc.enable()


@functools.cache
def _lock(process: int) -> threading.Lock:
    """One for each process, since a fork may copy a lock that is held."""
    return threading.Lock()


@functools.cache
def _has_wasmtime() -> bool:
    try:
        import wasmtime  # noqa: F401
    except (ImportError, OSError, RuntimeError):  # The last two if its library doesn't load.
        print(
            "rulesrun: wasmtime isn't available on this computer, so this will be slow. "
            "The results are the same.",
            file=sys.stderr,
        )
        return False
    return True


class _Compiled:
    def __init__(
        self, function: Any, constants: Sequence[object], sources: Mapping[str, str], stressed: bool
    ) -> None:
        from rulesrun.native import cache, runner

        types = Types(constants)
        self._static = Image.of_constants(types)
        key = cache.key(function, self._static, sources, stressed)
        saved = cache.read(key)
        module = runner.Module.restore(saved) if saved else None
        if module is None:
            module = runner.Module.compile(translated(function, constants, sources, stressed))
            cache.write(key, module.saved())
        self._new_instance = functools.partial(runner.Instance, module)
        self._idle: list[Instance] = []
        self._signature = inspect.signature(function)
        hints = function.__annotations__
        if unannotated := self._signature.parameters.keys() - hints.keys():
            raise Refusal(f"{function.__name__} has no annotation for {unannotated.pop()}")
        names = function.__globals__
        self._types = [types.written(hints[name], names) for name in self._signature.parameters]
        self._result = subset.resolved(hints["return"], names)
        self._reader = Reader(self._static)

    def call(self, arguments: Sequence[Any], named: dict[str, Any]) -> Any:
        if named or len(arguments) != len(self._types):
            bound = self._signature.bind(*arguments, **named)
            bound.apply_defaults()
            arguments = list(bound.arguments.values())
        try:
            instance = self._idle.pop()
        except IndexError:
            instance = self._new_instance()
        # After a failure or an interruption the instance is dropped, and its memory with it.
        image = Image(self._static.types, instance.heap, self._static)
        try:
            image.record(arguments, self._types)
        except (*MISFITS, RecursionError) as error:
            raise Unfinished(f"an argument doesn't fit its annotation: {error}") from error
        instance.run(image.data)
        try:
            result = self._reader.read(instance.memory, layout.RESULT, self._result)
        except (*MISFITS, RecursionError, KeyError, ValueError) as error:
            raise Unfinished(f"the result doesn't fit its annotation: {error!r}") from error
        self._idle.append(instance)
        return result
