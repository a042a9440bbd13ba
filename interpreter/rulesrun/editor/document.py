"""Converts between the three ways of pointing into a text.

The parser counts characters of a normalised copy, an editor counts code units of the text as it
was typed, and in between is a plain offset into that text.
"""

from __future__ import annotations

import bisect
import difflib
import functools
import re

from lsprotocol import types

from rulesrun.syntax.decoding import normalise
from rulesrun.syntax.diagnostics import RulesError, Span
from rulesrun.syntax.formatter import LINE_BREAK

_EDITOR_BREAK = re.compile("\r\n?|\n")
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
# Matching up two lines takes quadratic time.
_LONGEST_MATCHED = 2_000


class Document:
    def __init__(self, text: str, encoding: str = "utf-16") -> None:
        self.text = text
        self._codec, self._unit_size = _UNITS[encoding]
        self._typed = LINE_BREAK.split(text)[::2]
        self._starts = [0, *(found.end() for found in LINE_BREAK.finditer(text))]
        self._editor_starts = [0, *(found.end() for found in _EDITOR_BREAK.finditer(text))]
        try:
            self.lines = normalise(text, "").split("\n")
        except RulesError:
            self.lines = self._typed

    def offset(self, line: int, column: int) -> int:
        """Of a place as the parser counts it."""
        if line > len(self.lines):
            return len(self.text)
        columns = _typed_columns(self.lines[line - 1], self._typed[line - 1])
        return self._starts[line - 1] + columns[min(column, len(columns)) - 1]

    def offsets(self, span: Span) -> tuple[int, int]:
        return self.offset(span.line, span.column), self.offset(span.end_line, span.end_column)

    def place(self, position: types.Position) -> tuple[int, int]:
        """The parser's line and column."""
        offset = len(self.text)
        if position.line < len(self._editor_starts):
            start = self._editor_starts[position.line]
            line = _EDITOR_BREAK.split(self.text[start : start + position.character], 1)[0]
            before = line.encode(self._codec, "replace")[: position.character * self._unit_size]
            offset = start + len(before.decode(self._codec, "ignore"))
        index = bisect.bisect_right(self._starts, offset) - 1
        columns = _typed_columns(self.lines[index], self._typed[index])
        return index + 1, bisect.bisect_left(columns, offset - self._starts[index]) + 1

    def position(self, offset: int) -> types.Position:
        line = bisect.bisect_right(self._editor_starts, offset) - 1
        before = self.text[self._editor_starts[line] : offset]
        return types.Position(line, len(before.encode(self._codec, "replace")) // self._unit_size)

    def between(self, start: int, end: int) -> types.Range:
        return types.Range(self.position(start), self.position(end))

    def range(self, span: Span) -> types.Range:
        return self.between(*self.offsets(span))

    def edits(self, wanted: str) -> list[types.TextEdit]:
        """Small edits that give the wanted text, so that cursors and marks stay where they are."""
        old, new = self.text.splitlines(True), wanted.splitlines(True)
        pairs = zip(old, new, strict=True) if len(old) == len(new) else [(self.text, wanted)]
        edits, start = [], 0
        for before, after in pairs:
            if before != after:
                # An editor has no position in the middle of a CR LF.
                head = len(before[: _shared(before, after)].removesuffix("\r"))
                tail = _shared(before[head:][::-1], after[head:][::-1])
                if tail and before[: len(before) - tail].endswith("\r"):
                    tail -= 1
                replaced = self.between(start + head, start + len(before) - tail)
                edits.append(types.TextEdit(replaced, after[head : len(after) - tail]))
            start += len(before)
        return edits


def _shared(one: str, other: str) -> int:
    """How many characters they start with in common."""
    differing = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


@functools.lru_cache(maxsize=64)
def _typed_columns(read: str, typed: str) -> list[int]:
    """For each column of the normalised line, and its end: the column where it was typed."""
    if read == typed or len(typed) > _LONGEST_MATCHED:
        return [min(column, len(typed)) for column in range(len(read) + 1)]
    columns = []
    for _, start, end, at, to in difflib.SequenceMatcher(None, read, typed, False).get_opcodes():
        columns += [min(at + step, to) for step in range(end - start)]
    return [*columns, len(typed)]
