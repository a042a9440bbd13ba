"""Runs a module in the browser's own WebAssembly, when Python itself runs there in Pyodide."""

from __future__ import annotations

from typing import Any

import js
from pyodide.ffi import JsException

from rulesrun.native.errors import Unfinished
from rulesrun.native.instance import BaseInstance
from rulesrun.native.wasm import PAGE

# Modules that came with the page, by their `fingerprint`. Any other is translated here.
ready_made: dict[str, bytes] = {}


def compile_module(binary: bytes) -> Any:
    array = js.Uint8Array.new(len(binary))
    array.assign(binary)
    try:
        return js.WebAssembly.Module.new(array)
    except JsException as error:
        raise Unfinished(str(error)) from None


class Instance(BaseInstance):
    """Python can't see into another module's memory, so `memory` is a copy."""

    def __init__(self, module: Any) -> None:
        try:
            self._exports = js.WebAssembly.Instance.new(module).exports
        except JsException as error:
            raise Unfinished(str(error)) from None
        super().__init__(self._exports.heap.value, self._exports.memory.buffer.byteLength // PAGE)

    def _grow(self, pages: int) -> bool:
        try:
            self._exports.memory.grow(pages)
            self._whole = js.Uint8Array.new(self._exports.memory.buffer)
            self.memory = memoryview(bytearray(self._whole.length))
        except (JsException, MemoryError):
            return False
        return True

    def _fits(self, which: int, arguments: bytearray) -> bool:
        top = self.heap + len(arguments)
        self._whole.subarray(self.heap, top).assign(arguments)
        try:
            has_result = self._exports.run(self.heap, top, which)
        except JsException as trap:
            # Chrome, Firefox and Safari all use these words, and give no code.
            if "out of bounds" in str(trap).lower():
                return False
            raise Unfinished(str(trap)) from None
        self._whole.assign_to(self.memory)
        if not has_result:
            raise self._fault()
        return True
