"""Tidies the white space of a rules file, and nothing else.

The parser reads a normalised copy of the text, which has the same lines. That copy says what each
line is and how deep it stands; the words themselves are taken from the text as it was written.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from typing import Any, Literal

from attrs import define
from rich.cells import cell_len

from rulesrun.syntax.decoding import normalise
from rulesrun.syntax.diagnostics import RulesError, Source, Span, mistake
from rulesrun.syntax.lines import Line, read_lines, split_row
from rulesrun.syntax.parser import Linked, parse
from rulesrun.syntax.tree import Node
from rulesrun.syntax.words import Word, split_words

INDENT = "  "
LINE_BREAK = re.compile("(\r\n|[\n\r\v\f\x85\u2028\u2029])")
BAR = re.compile(r"(?<!\\)\|")
_BYTE_ORDER_MARK = "\ufeff"
_DIVIDER = re.compile(r"(?=.*--)[|:\-\s]+")
_SPACED_SIGNS = ("=", "*", "/")


@define
class _Written:
    """A line without its indent: as it was typed, and as the parser reads it."""

    typed: str
    read: str
    indent: int
    ending: str
    depth: int = 0

    @property
    def kind(self) -> Literal["blank", "comment", "row", "code"]:
        if not self.read:
            return "blank"
        return "comment" if self.read[0] == "#" else "row" if self.read[0] == "|" else "code"


def format_text(text: str, path: str, linked: Linked = lambda link: ()) -> str:
    """The tidied text. Raises RulesError if it does not parse."""
    source = Source(path, normalise(text, path))
    before = meaning(source, linked)
    mark = _BYTE_ORDER_MARK if text.startswith(_BYTE_ORDER_MARK) else ""
    tidied = mark + _tidy(text.removeprefix(mark), source)
    if tidied != text and not _means(before, tidied, path, linked):
        raise mistake(
            "Tidying this file would change what it says, so I left it alone.",
            Span.at(source, 1),
            "Look for invisible characters, and for tabs mixed with spaces.",
        )
    return tidied


def meaning(source: Source, linked: Linked = lambda link: ()) -> list[Any]:
    """The syntax tree, flattened and without its places. Raises RulesError."""
    file = parse(source, linked)
    if file.mistakes:
        raise RulesError(*file.mistakes)
    flat: list[Any] = []
    pending: list[Any] = [file.declarations]
    while pending:
        item = pending.pop()
        if isinstance(item, Node):
            flat.append(type(item))
            pending += item.contents()
        elif isinstance(item, tuple):
            flat.append((len(item),))
            pending += item
        else:
            flat.append(item)
    return flat


def _means(wanted: list[Any], text: str, path: str, linked: Linked) -> bool:
    try:
        return meaning(Source(path, normalise(text, path)), linked) == wanted
    except RulesError:
        return False


def _tidy(text: str, source: Source) -> str:
    usual_ending = found[0] if (found := re.search("\r\n?|\n", text)) else "\n"
    parts = [*LINE_BREAK.split(text), usual_ending]
    lines = [
        _Written(_trimmed(typed, read), read.strip(), _indent_width(read), ending)
        for typed, ending, read in zip(
            parts[::2], parts[1::2], source.text.split("\n"), strict=True
        )
    ]
    _set_depths(lines, source)
    _place_comments(lines)
    for is_code, group in itertools.groupby(lines, lambda line: line.kind == "code"):
        if is_code:
            for line in group:
                line.typed = _respaced(line, source)
        else:
            _align([line for line in group if line.kind == "row"], source)
    filled = [index for index, line in enumerate(lines) if line.read]
    kept = lines[filled[0] : filled[-1] + 1] if filled else []
    return "".join(
        (INDENT * line.depth + line.typed if line.read else "") + line.ending for line in kept
    )


def _trimmed(typed: str, read: str) -> str:
    """Also drops the invisible characters that hide among the spaces of an indent."""
    start = 0
    while read.strip() and not normalise(typed[start], "").strip():
        start += 1
    return typed[start:].rstrip()


def _indent_width(text: str) -> int:
    return len(text[: len(text) - len(text.lstrip())].expandtabs(4))


def _set_depths(lines: list[_Written], source: Source) -> None:
    depths = dict(_depths(read_lines(source, []), 0))
    table_depth = 0
    for number, line in enumerate(lines, 1):
        # What the reader leaves out is a table's row, or the `in each` between two tables.
        line.depth, table_depth = depths.get(number, (table_depth, table_depth))


def _depths(block: list[Line], depth: int) -> Iterator[tuple[int, tuple[int, int]]]:
    """By line number: its depth, and that of a table under it."""
    for line in block:
        first = line.words[0].line
        # A line that is carried on stands out from the block under it.
        carried_on = depth + (2 if line.children or line.tables else 1)
        for number in {word.line for word in line.words}:
            yield number, (depth if number == first else carried_on, depth + 1)
        yield from _depths(line.children, depth + 1)


def _place_comments(lines: list[_Written]) -> None:
    """A comment goes with the line below it, unless it is indented to end the block above."""
    above: list[_Written] = []
    waiting: list[_Written] = []
    for line in (*lines, _Written("end", "end", 0, "")):
        if line.kind == "comment":
            waiting.append(line)
        elif line.kind != "blank":
            for comment in waiting:
                holders = [other.depth for other in above if other.indent <= comment.indent]
                ends_a_block = comment.indent > line.indent
                comment.depth = max([line.depth, *holders]) if ends_a_block else line.depth
            waiting = []
            above = [*(other for other in above if other.depth < line.depth), line]


def _respaced(line: _Written, source: Source) -> str:
    if len(line.typed) != len(line.read):
        return line.typed  # The parser's columns are not this line's.
    words = split_words(line.read, source, 1, 0)
    pieces = [line.typed[: words[0].end_column]]
    for left, right in itertools.pairwise(words):
        gap = line.typed[left.end_column : right.column]
        pieces += _gap(left, right, gap), line.typed[right.column : right.end_column]
    return "".join(pieces)


def _gap(left: Word, right: Word, typed: str) -> str:
    if right.kind == "comment":
        return typed or " "  # People line these up.
    if right.keyword in (",", ":", ")") or left.keyword == "(":
        return ""
    is_spaced = left.keyword in (",", ":", *_SPACED_SIGNS) or right.keyword in _SPACED_SIGNS
    return " " if typed or is_spaced else ""


def _align(rows: list[_Written], source: Source) -> None:
    dividers = [row for row in rows if _DIVIDER.fullmatch(row.read)]
    table = [(row, *_cells(row, source)) for row in rows if not _DIVIDER.fullmatch(row.read)]
    columns = itertools.zip_longest(*(cells for _, cells, _ in table), fillvalue="")
    widths = [max(map(cell_len, column)) for column in columns]
    for row, cells, comment in table:
        padded = (
            f" {cell}{' ' * (width - cell_len(cell))} |"
            for cell, width in zip(cells, widths, strict=False)
        )
        row.typed = f"|{''.join(padded)} {comment}".rstrip()
    for row in dividers if widths else ():
        row.typed = "|" + "".join("-" * (width + 2) + "|" for width in widths)


def _cells(row: _Written, source: Source) -> tuple[list[str], str]:
    """The cells as they were typed, and the comment after them."""
    count = len(split_row(row.read, source, 1))
    pieces = [piece.strip() for piece in BAR.split(row.typed)[1:]]
    return pieces[:count], "".join(pieces[count:])
