"""How a call is made, whatever runs the WebAssembly."""

from __future__ import annotations

from abc import ABC, abstractmethod

from rulesrun.native import layout
from rulesrun.native.errors import Unfinished
from rulesrun.native.wasm import PAGE

_FIRST_HEAP = 32 << 20


class BaseInstance(ABC):
    """A module with memory of its own, for one call at a time."""

    # Holds the result after a run.
    memory: memoryview

    def __init__(self, heap: int, pages: int) -> None:
        self.heap, self._size = heap, pages * PAGE
        self._resize(heap + _FIRST_HEAP)

    def run(self, which: int, arguments: bytearray) -> None:
        """Compiled code never checks for room. If it runs out, it starts again with more."""
        while self.heap + len(arguments) > self._size or not self._fits(which, arguments):
            self._resize(self.heap + 4 * (self._size - self.heap))

    def _resize(self, size: int) -> None:
        pages = (min(size, layout.MOST_BYTES) - self._size) // PAGE
        if pages <= 0 or not self._grow(pages):
            raise Unfinished("it ran out of memory")
        self._size += pages * PAGE

    def _fault(self) -> Unfinished:
        details = self.memory[layout.FAULT :].cast("q")[: len(layout.FAULT_FIELDS)]
        return Unfinished(f"it raised Fault{tuple(details)}")

    @abstractmethod
    def _grow(self, pages: int) -> bool:
        """Whether there was room."""

    @abstractmethod
    def _fits(self, which: int, arguments: bytearray) -> bool:
        """Makes the call. False if memory ran out; any other failure raises Unfinished."""
