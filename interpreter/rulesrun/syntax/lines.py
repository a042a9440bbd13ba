"""Reads a file's layout: which lines belong together, what is indented under what, and tables.

Each line is parsed on its own afterwards, so one mistake cannot spoil the lines after it.
"""

from __future__ import annotations

import re

from attrs import define, field

from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import Diagnostic, Source, Span, mistake
from rulesrun.syntax.tree import Cell, Row
from rulesrun.syntax.words import Word, split_words

# A further-indented line that opens with one of these carries on the line above.
CONTINUING = frozenset(
    {"and", "or", "where", "preferring", "otherwise", "except", "with", "is", "has", "+", "-"}
)
_CELL = re.compile(r"\|((?:\\\||[^|])*)")
_DIVIDER = re.compile(r"(?=.*--)[|:\-\s]+")


@define
class Line:
    words: list[Word]
    indent: str
    children: list[Line] = field(factory=list)
    tables: list[list[Row]] = field(factory=list)

    def span(self, source: Source) -> Span:
        first, last = self.words[0], self.words[-1]
        return Span(source, first.line, first.column, last.line, last.end_column)


def read_lines(source: Source, mistakes: list[Diagnostic]) -> list[Line]:
    """The top-level lines, each holding the lines under it."""
    top: list[Line] = []
    open_lines: list[Line] = []
    lines = rows = 0
    for number, text in enumerate(source.text.split("\n"), 1):
        content = text.lstrip()
        indent = text[: len(text) - len(content)]
        if not content or content.startswith("#"):
            continue
        here = Span.at(source, number, len(indent) + 1)
        last = open_lines[-1] if open_lines else None
        if content.startswith("|"):
            rows += 1
            _refuse_past(rows, limits.LINES, "table rows", here)
            _add_row(last, text, here, mistakes)
            continue
        lines += 1
        _refuse_past(lines, limits.LINES, "lines of rules", here)
        words = [word for word in split_words(text, source, number) if word.kind != "comment"]
        if last and last.tables and [word.keyword for word in words] == ["in", "each"]:
            last.tables.append([])
        elif last and _continues(last, words[0], indent):
            last.words += words[: limits.WORDS_IN_A_LINE + 1 - len(last.words)]
        else:
            _place(Line(words, indent), top, open_lines, here, mistakes)
    return top


def split_row(text: str, source: Source, number: int) -> Row:
    cells = []
    for found in _CELL.finditer(text):
        written = found.group(1)
        content = written.strip()
        if found.end() == len(text) and (not content or re.match(r"#(\s|$)", content)):
            break
        column = found.start(1) + len(written) - len(written.lstrip()) + 1 if content else 0
        span = Span.at(source, number, column or found.start(1) + 1, max(1, len(content)))
        cells.append(Cell(span, content.replace("\\|", "|")))
        _refuse_past(len(cells), limits.COLUMNS, "columns in a table", span)
    return tuple(cells)


def _refuse_past(count: int, limit: int, what: str, span: Span) -> None:
    if count > limit:
        raise mistake(f"This file has more than {limit:,} {what}.", span, "Use fewer.")


def _add_row(last: Line | None, text: str, here: Span, mistakes: list[Diagnostic]) -> None:
    if last is None:
        hint = "Put `cards NAME` or `combos NAME` on the line above."
        if not mistakes:
            mistakes.append(Diagnostic("This table belongs to nothing.", here, hint))
    elif not _DIVIDER.fullmatch(text):
        row = split_row(text, here.source, here.line)
        if not last.tables:
            last.tables.append([])
        if any(cell.text for cell in row):
            last.tables[-1].append(row)


def _continues(last: Line, first: Word, indent: str) -> bool:
    if len(indent) <= len(last.indent) or last.tables:
        return False
    return first.keyword in CONTINUING or last.words[-1].keyword in (",", "=", "(")


def _place(
    line: Line, top: list[Line], open_lines: list[Line], here: Span, mistakes: list[Diagnostic]
) -> None:
    closed: Line | None = None
    while open_lines and not _is_inside(line.indent, open_lines[-1].indent):
        closed = open_lines.pop()
    if closed and closed.indent != line.indent:
        if {" ", "\t"} <= set(closed.indent + line.indent):
            message = "This line mixes tabs and spaces with the lines above it."
            hint = "Indent with only spaces, or only tabs."
        else:
            message = "This line is not lined up with any line above it."
            hint = f"Indent it as far as line {closed.words[0].line}, or as a line that holds it."
        mistakes.append(Diagnostic(message, here, hint))
        line.indent = closed.indent
    if len(open_lines) > limits.BLOCK_DEPTH:
        raise mistake(
            f"This line is inside more than {limits.BLOCK_DEPTH} blocks.",
            here,
            "Move the inner lines to a `phase` of their own.",
        )
    siblings = open_lines[-1].children if open_lines else top
    siblings.append(line)
    recent = siblings[-limits.BRANCHES - 1 :] if line.words[0].keyword == "otherwise" else []
    if sum(other.words[0].keyword == "otherwise" for other in recent) > limits.BRANCHES:
        message = f"This `if` has more than {limits.BRANCHES} branches."
        raise mistake(message, here, "Put the values in a column of the card table instead.")
    open_lines.append(line)


def _is_inside(indent: str, outer: str) -> bool:
    return indent != outer and indent.startswith(outer)
