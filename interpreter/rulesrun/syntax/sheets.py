"""A card table from a spreadsheet's CSV.

The header is the row that titles the names, and the separator is the one that makes it widest.
What a sheet holds besides cards is dropped where that is certain, and refused where it is not.
"""

from __future__ import annotations

import contextlib
import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice

from attrs import evolve, frozen

from rulesrun.syntax import limits
from rulesrun.syntax.cell_words import CELL_BREAK, NAME_TITLES, THOUSANDS, Wrapped
from rulesrun.syntax.diagnostics import RulesError, Source, Span, did_you_mean, mistake
from rulesrun.syntax.words import fold

_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab"}
_SEPARATOR_LINE = re.compile(r'"?sep=([^\w\n" ])"?[,;\t ]*$', re.IGNORECASE | re.MULTILINE)
_NUMBER = re.compile(r"[+-]?[0-9]{1,18}")
_ZERO_DECIMALS = re.compile(r"([+-]?[0-9]+)[.,]0+")
_SPACED_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:[ '][0-9]{3})+")
_EXPONENT = re.compile(r"[+-]?[0-9](?:[.,][0-9]{1,17})?[eE]\+[01]?[0-9]")
_ACCOUNTING_MINUS = re.compile(r"\(([0-9]+)\)|([0-9]+)-")
_KEPT_AS_TEXT = re.compile(r"""="([^"]*)"|'([+-]?[0-9][0-9.,]*|[=+@-].*)""")
_TOTAL = re.compile(
    r"\b(?:(?:grand |sub-? ?)?totals?|sum|summe|gesamt|somme|soma|suma|totale|totaal)\b:?",
    re.IGNORECASE,
)
_NOTE_START = re.compile(
    r"[#*(]|//|(?:notes?|source|todo|exported|generated|updated|page \d)\b", re.IGNORECASE
)
_NOTE = re.compile(rf"^(?:{_NOTE_START.pattern}|(?:\S+ ){{6}})|: |[.:]$", re.IGNORECASE)


@frozen
class _Row:
    source: Source
    number: int  # as a spreadsheet counts: a cell with line breaks is still one row
    line: int
    lines: list[str]
    cells: list[str]
    after_gap: bool

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def titles(self) -> list[str]:
        return [cell.casefold() for cell in self.cells if cell]

    def mistake(self, problem: str, hint: str) -> RulesError:
        span = Span.at(self.source, self.line, 1, max(1, len(self.lines[0])))
        return mistake(f"Row {self.number} {problem}.", span, hint)


def read_sheet(
    source: Source, naming: Sequence[str] = (), counting: Sequence[str] = ("count",)
) -> list[list[tuple[str, Span]]]:
    """The header, then one row for each card, all of the same width.

    `naming` holds the folded titles of the columns that names are built from, if they are, and
    `counting` the titles that may stand over the number of copies.
    """
    separator, header_line, naming = _find_header(source, naming)
    header, *rows = _read_rows(source, separator, header_line)
    columns = [index for index, cell in enumerate(header.cells) if cell]
    if len(columns) * len(rows) > limits.LIST_CELLS:
        raise header.mistake(
            f"starts a list of more than {limits.LIST_CELLS:,} cells", "Use fewer."
        )
    names = [index for index in columns if fold(header.cells[index]) in naming]
    name = max(names, key=lambda index: sum(bool(row.cell(index)) for row in rows))
    rows = [row for row in rows if not _repeats_header(row, header, name)]
    for row in rows:
        _check_quotes(row, separator, name)
    others = {index for index in columns if fold(header.cells[index]) != "name"}
    rows = _with_plain_numbers(rows, others)
    rows = _without_totals(rows, columns, name)
    _check_widths(rows, header, columns, separator)
    _check_all_are_cards(rows, header, name, names, counting)
    return [_cells(row, columns, others, separator) for row in (header, *rows)]


def has_header(source: Source, naming: Sequence[str] = ()) -> bool:
    return _header_of(source, naming) is not None


def _separators(source: Source) -> list[str]:
    declared = _SEPARATOR_LINE.match(source.text)
    return [","] if source.sheet else [declared[1]] if declared else list(_SEPARATORS)


def _header_of(source: Source, naming: Sequence[str]) -> tuple[str, int, Sequence[str]] | None:
    """The separator, the header's line, and the titles of the columns that name the cards."""
    readings = {each: list(_loose_rows(source, each)) for each in _separators(source)}
    for wanted in (["name"], naming) if naming else (["name"],):
        found = []
        for separator, rows in readings.items():
            fitting = (row for row in rows if set(wanted).issubset(row[1]))
            found += [(len(cells), separator, line) for line, cells in islice(fitting, 1)]
        if found:
            return *max(found, key=lambda candidate: candidate[0])[1:], wanted
    # Words like `card` and `title` also turn up above the header and below it.
    candidates = [
        (-sum(map(bool, cells)), line, separator, cells)
        for separator, rows in readings.items()
        for line, cells in _until_numbers(rows)
        if not naming and not set(NAME_TITLES).isdisjoint(cells)
    ]
    if not candidates:
        return None
    _, line, separator, cells = min(candidates, key=lambda candidate: candidate[:2])
    return separator, line, [next(title for title in NAME_TITLES if title in cells)]


def _until_numbers(rows: list[tuple[int, list[str]]]) -> Iterator[tuple[int, list[str]]]:
    """The rows above the first that is as full as any and holds a number, which is a card's."""
    fullest = max((sum(map(bool, cells)) for _, cells in rows), default=0)
    for line, cells in rows:
        if sum(map(bool, cells)) == fullest and any(map(_NUMBER.fullmatch, cells[:3])):
            return
        yield line, cells


def _loose_rows(source: Source, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's line and folded cells. Not strict: a title may use quotes as it likes."""
    reader = csv.reader(source.lines, delimiter=separator, skipinitialspace=True)
    line = 1
    # An endless quoted cell is reported by the strict reading.
    with contextlib.suppress(csv.Error):
        for cells in reader:
            if any(cells):
                yield line, [cell and fold(_text(cell)) for cell in cells]
            line = reader.line_num + 1


def _find_header(source: Source, naming: Sequence[str]) -> tuple[str, int, Sequence[str]]:
    if found := _header_of(source, naming):
        return found
    likeliest = max(_separators(source), key=source.text.count)
    rows = list(_read_rows(source, likeliest, 2 if _SEPARATOR_LINE.match(source.text) else 1))
    widest = max(rows, key=lambda row: len(row.filled()), default=None)
    hint = "Put a row of column titles above the cards, with `name` over their names."
    if widest is None:
        raise mistake("This card table is empty.", Span.at(source, 1), hint)
    if missing := [title for title in naming if title not in map(fold, widest.cells)]:
        hint = did_you_mean(missing[0], widest.filled()) or "Use the titles of its columns."
        raise widest.mistake(f"has no `{missing[0]}` column to build the names from", hint)
    if len(widest.filled()) > 1:
        title = widest.filled()[0][:40]
        hint += f' Or say in the rules which columns to use, like `, named "{{{title}}}"`.'
    raise widest.mistake("is not a header, nor is any other: no cell says `name`", hint)


def _read_rows(source: Source, separator: str, first_line: int) -> Iterator[_Row]:
    """The rows that hold something, from `first_line` on."""
    lines = source.text.split("\n")
    title = csv.reader(lines[: first_line - 1], delimiter=separator, skipinitialspace=True)
    number = sum(1 for _ in title) - bool(_SEPARATOR_LINE.match(source.text))
    # The strict reader would refuse spaces after a closing quote.
    edge = re.escape(separator) + r"\n"
    padded = re.compile(rf'(?<![^{edge}]) *("[^"]*(?:""[^"]*)*") *(?![^{edge}])')
    body = padded.sub(r"\1", "\n".join(lines[first_line - 1 :]))
    reader = csv.reader(
        (line + "\n" for line in body.split("\n")),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
    )
    line, after_gap, count = first_line, False, 0
    try:
        for cells in reader:
            number += 1
            end = first_line + reader.line_num
            if filled := any(map(str.strip, cells)):
                cells = [_text(cell) for cell in cells]
                row = _Row(source, number, line, lines[line - 1 : end - 1], cells, after_gap)
                if count > limits.CARDS:
                    raise row.mistake(f"is past the limit of {limits.CARDS:,} cards", "Use fewer.")
                count += 1
                if any(cells):
                    yield row
            line, after_gap = end, not filled
    except csv.Error as error:
        row = _Row(source, number + 1, line, [lines[line - 1]], [], after_gap)
        if "limit" in str(error) and '"' not in row.lines[0]:
            raise row.mistake("has a cell that is too long", "Shorten it.") from None
        raise _unclosed_quote(row) from None


def _text(cell: str) -> str:
    cell = cell.strip()
    if cell.startswith(("=", "'")) and (kept := _KEPT_AS_TEXT.fullmatch(cell)):
        cell = (kept[1] or kept[2] or "").strip()
    return Wrapped(cell) if "\n" in cell or "\t" in cell or CELL_BREAK in cell else cell


def _whole_number(cell: str) -> int | None:
    plain = match[1] if (match := _ZERO_DECIMALS.fullmatch(cell)) else cell
    return int(plain) if _NUMBER.fullmatch(plain) else None


def _with_plain_numbers(rows: list[_Row], columns: set[int]) -> list[_Row]:
    """Undo number formats, but only in columns of numbers: elsewhere `(2)` may be meant as text."""
    rows = [evolve(row, cells=list(row.cells)) for row in rows]
    for index in columns:
        plain = {cell: _unformatted(cell) for cell in {row.cell(index) for row in rows} if cell}
        numeric = all(_whole_number(cell) is not None for cell in plain.values())
        if numeric and not all(map(_ACCOUNTING_MINUS.fullmatch, plain)):
            for row in rows:
                if row.cell(index):
                    row.cells[index] = plain[row.cells[index]]
    return rows


def _unformatted(cell: str) -> str:
    if cell.isdecimal():
        return "".join(str(unicodedata.decimal(digit)) for digit in cell)
    if _SPACED_THOUSANDS.fullmatch(cell):
        return re.sub("[ ']", "", cell)
    if negative := _ACCOUNTING_MINUS.fullmatch(cell):
        return f"-{negative[1] or negative[2]}"
    if _EXPONENT.fullmatch(cell):
        return f"{Decimal(cell.replace(',', '.')).normalize():f}"
    return cell


def _unclosed_quote(row: _Row) -> RulesError:
    return row.mistake(
        "opens a quote that is not closed at the end of its cell",
        'Close the quote or remove it. Inside a quoted cell, write a quote twice: "a ""b"" c".',
    )


def _check_quotes(row: _Row, separator: str, name: int) -> None:
    """A stray quote that a later one happens to close swallows the rows in between."""
    if len(row.lines) == 1:
        return
    lines = [line.split(separator) for line in row.lines]
    if len(row.cells) > 1 and all(len(line) == len(row.cells) for line in lines):
        numeric = (
            all(_whole_number(cell.strip('" ')) is not None for cell in column)
            for column in zip(*lines, strict=True)
        )
        if any(numeric) or separator in row.cell(name):
            raise _unclosed_quote(row)


def _repeats_header(row: _Row, header: _Row, name: int) -> bool:
    titles, title = row.titles(), header.cells[name].casefold()
    if title not in titles or any(_whole_number(cell) is not None for cell in titles):
        return False
    in_place = row.cell(name).casefold() == title
    if in_place and titles == header.titles():
        return True
    if in_place or len(set(titles) & set(header.titles())) > 1:
        raise row.mistake(
            f"looks like a second header, which differs from the one in row {header.number}",
            "Keep one header, and give each table a file of its own.",
        )
    return False


def _without_totals(rows: list[_Row], columns: list[int], name: int) -> list[_Row]:
    """Drop each row that is labelled as a total and does add up the rows above it."""
    kept: list[_Row] = []
    sums = dict.fromkeys((index for index in columns if index != name), 0)
    at_last_total = dict(sums)
    for row in rows:
        numbers = {i: number for i in sums if (number := _whole_number(row.cell(i))) is not None}
        words = [cell for cell in row.filled() if _whole_number(cell) is None]
        adds_up = len(kept) > 1 and any(numbers.values())
        adds_up &= all(n in (sums[i], sums[i] - at_last_total[i]) for i, n in numbers.items())
        label = words[0] if len(words) == 1 and row.cell(name) in ("", words[0]) else ""
        if _TOTAL.fullmatch(label) and adds_up:
            at_last_total = dict(sums)
            continue
        ends_table = row is rows[-1] and len(kept) > 2 and len(words) < 2
        suspect = ends_table and (row.after_gap or sum(map(bool, numbers.values())) > 1)
        labelled = bool(kept) and _TOTAL.fullmatch(label)
        if labelled or (adds_up and (suspect or _TOTAL.search(label))):
            raise row.mistake(
                "looks like a row of totals, not a card",
                "Delete the row. If it is a card, rename it or make it the first one.",
            )
        kept.append(row)
        for index, number in numbers.items():
            sums[index] += number
    return kept


def _check_widths(rows: list[_Row], header: _Row, columns: list[int], separator: str) -> None:
    width = len(header.cells)
    # Where the last column may be empty, one empty cell too many can hide a cell split in two.
    may_hide_split = any(len(row.cells) == width and not row.cells[-1] for row in rows)
    titled = set(columns)
    for row in rows:
        if any(row.cells[width:]) or (len(row.cells) > width and may_hide_split):
            raise row.mistake(
                f"has {len(row.cells)} cells, but the header has {width}",
                f"Put double quotes around a cell that holds a "
                f"{_SEPARATORS.get(separator, separator)}, or give the extra column a title.",
            )
        for index, cell in enumerate(row.cells):
            if cell and index not in titled:
                raise row.mistake(
                    f"has `{cell[:40]}` in column {index + 1}, which has no title",
                    f"Give the column a title in row {header.number}, or delete the column.",
                )


def _check_all_are_cards(
    rows: list[_Row], header: _Row, name: int, names: list[int], counting: Sequence[str]
) -> None:
    full = [row for row in rows if len(row.filled()) > 1]
    count = next((i for i, cell in enumerate(header.cells) if fold(cell) in counting), None)
    all_counted = count is not None and bool(full) and all(row.cell(count) for row in full)
    double_spaced = len(rows) > 2 and all(row.after_gap for row in rows[1:])
    for row in rows:
        text = next(filter(None, map(row.cell, (name, *names))), "")
        if not text:
            raise row.mistake(
                "has no name", "Name the card. If the row is a note or a total, delete it."
            )
        if len(row.filled()) > 1:
            # A comma splits a typed note into cells, none of which is a number.
            has_number = any(_whole_number(cell) is not None for cell in row.cells)
            if row.after_gap and not double_spaced and not has_number and _NOTE_START.match(text):
                raise row.mistake(
                    "looks like a note, not a card",
                    "Delete it, or move it above the header. "
                    "If it is a card, delete the empty row above it.",
                )
            continue
        if len(row.cells) == 1 and any(
            text.count(other) == len(header.cells) - 1 > 0 for other in _SEPARATORS
        ):
            raise row.mistake(
                "is all in one cell",
                "Separate its cells as the header does, with no quotes around the whole row.",
            )
        set_apart = row.after_gap and not double_spaced and row is not rows[0]
        if full:
            is_note = all_counted or set_apart or bool(_NOTE.search(text))
        else:
            is_note = set_apart and bool(_NOTE.search(text))
        if is_note:
            remedy = "give its count" if all_counted else "fill in another of its cells"
            raise row.mistake(
                f"holds only `{text[:60]}`, so it may be a note or a heading, not a card",
                "Delete it, or move it above the header. If it is a card, "
                f"{remedy if full else 'delete the empty row above it'}.",
            )


def _cells(
    row: _Row, columns: list[int], numeric: set[int], separator: str
) -> list[tuple[str, Span]]:
    cells = []
    line, position = row.lines[0], 0
    for index in columns:
        text = row.cell(index)
        # A cell that is not spelled out on the row's first line points at the rest of that line.
        start = line.find(text, position) if text else -1
        if start < 0:
            span = Span.at(row.source, row.line, position + 1, max(1, len(line) - position))
        else:
            span = Span.at(row.source, row.line, start + 1, len(text))
            position = line.find(separator, start + len(text)) + 1 or len(line)
        whole = index in numeric and _ZERO_DECIMALS.fullmatch(text)
        if whole and not THOUSANDS.fullmatch(text):
            text = whole[1]
        cells.append((text, span))
    return cells
