"""Mistakes as data. Front ends decide how to show them; `str()` gives plain text."""

from __future__ import annotations

import contextlib
import difflib
import functools
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal

from attrs import field, frozen


@frozen
class Source:
    """One file's text, decoded, with newline as its only line ending."""

    path: str
    text: str = field(repr=False, eq=False)
    included_at: Span | None = field(default=None, repr=False, eq=False)
    is_card_list: bool = field(default=False, repr=False, eq=False)
    # In a workbook, the sheet's name. Each line of the text is then one of its rows.
    sheet: str = ""
    guessed_encoding: str = field(default="", repr=False, eq=False)

    def __str__(self) -> str:
        return f"{self.path}, sheet {self.sheet}" if self.sheet else self.path

    @functools.cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def line(self, number: int) -> str:
        lines = self.lines
        return lines[number - 1] if 0 < number <= len(lines) else ""


@frozen
class Span:
    """A stretch of a file. Lines and columns count characters from 1; the end is exclusive."""

    source: Source
    line: int
    column: int
    end_line: int
    end_column: int

    @classmethod
    def at(cls, source: Source, line: int, column: int = 1, width: int = 1) -> Span:
        return cls(source, line, column, line, column + width)

    def through(self, last: Span) -> Span:
        return Span(self.source, self.line, self.column, last.end_line, last.end_column)

    @property
    def text(self) -> str:
        lines = self.source.lines[self.line - 1 : self.end_line]
        if lines:
            lines[-1] = lines[-1][: self.end_column - 1]
            lines[0] = lines[0][self.column - 1 :]
        return " ".join(line.strip() for line in lines)

    def __str__(self) -> str:
        if self.source.sheet:
            return f"{self.source}, row {self.line}"
        return f"{self.source.path}:{self.line}:{self.column}"


@frozen
class Diagnostic:
    message: str
    span: Span | None = None
    hint: str = ""
    notes: tuple[str, ...] = ()
    severity: Literal["error", "warning", "note"] = "error"

    def place(self) -> tuple[str, int, int]:
        """For putting diagnostics in reading order."""
        span = self.span
        return (span.source.path, span.line, span.column) if span else ("", 0, 0)

    def all_notes(self) -> list[str]:
        """The notes, then how the file was reached."""
        notes = list(self.notes)
        if self.span and self.span.source.guessed_encoding and self.severity == "error":
            guess = self.span.source.guessed_encoding
            notes.append(f"this file was read as {guess}: if it looks garbled, save it as UTF-8")
        link = self.span.source.included_at if self.span else None
        while link:
            notes.append(f"reached from {link}: {link.source.line(link.line).strip()}")
            link = link.source.included_at
        return notes

    def to_dict(self) -> dict[str, Any]:
        span = self.span
        return {
            "severity": self.severity,
            "message": self.message,
            "file": span and span.source.path,
            "line": span and span.line,
            "column": span and span.column,
            "end_line": span and span.end_line,
            "end_column": span and span.end_column,
            "source": span and span.source.line(span.line),
            "hint": self.hint,
            "notes": self.all_notes(),
        }

    def __str__(self) -> str:
        place = f"{self.span}: " if self.span else ""
        lines = [f"{place}{self.severity}: {self.message}"]
        if self.span:
            lines += _excerpt(self.span)
        lines += [f"  {note}" for note in self.all_notes()]
        if self.hint:
            lines.append(f"  hint: {self.hint}")
        return "\n".join(printable(line) for line in lines)


class RulesError(Exception):
    """The rules are at fault, found while loading or while playing."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class UsageError(RulesError):
    """The call is at fault, not the rules: a missing file, or a setting that the game lacks."""


def mistake(message: str, span: Span | None, hint: str = "") -> RulesError:
    return RulesError(Diagnostic(message, span, hint))


@contextlib.contextmanager
def refusing_deep_nesting(span: Span | None) -> Iterator[None]:
    """The last guard: nesting that slips past each single limit by combining them."""
    try:
        yield
    except RecursionError:
        hint = "Split long lines and long chains of `otherwise if` with `define` and `phase`."
        raise mistake("These rules are nested too deeply.", span, hint) from None


def did_you_mean(word: str, known: Iterable[str], spell: Callable[[str], str] = str) -> str:
    by_key = {name.casefold(): name for name in known}
    # One wrong letter in three is a slip. Any looser, and `create` would pass for `repeat`.
    cutoff = 0.65 if len(word) <= 3 else 0.7
    close = difflib.get_close_matches(word.casefold(), by_key, n=1, cutoff=cutoff)
    return f"Did you mean `{spell(by_key[close[0]])}`?" if close else ""


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return "".join("\ufffd" if unicodedata.category(ch) in ("Cc", "Cs") else ch for ch in text)


def _excerpt(span: Span) -> list[str]:
    text = span.source.line(span.line).replace("\t", " ")
    if not text.strip():
        return []
    start = span.column - 1
    end = span.end_column - 1 if span.end_line == span.line else len(text)
    skipped = max(0, start - 100)
    text, start, end = text[skipped : skipped + 200], start - skipped, end - skipped
    gutter = f"  {span.line} | "
    marks = " " * _width(text[:start]) + "^" * max(1, _width(text[start:end]))
    return [gutter + text.rstrip(), " " * (len(gutter) - 2) + "| " + marks]


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(ch) else 2 if unicodedata.east_asian_width(ch) in "WF" else 1
        for ch in text
    )
