"""What python-calamine does not tell about a sheet. Above all it reads a failed formula as a blank
cell, which in a card list would silently be 0."""

from __future__ import annotations

import io
import posixpath
import zipfile
from xml.etree import ElementTree

from attrs import define, field

# Stands for a formula that no spreadsheet program has worked out, as in a file made by a script.
_NO_RESULT = "#NOT CALCULATED!"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"


@define
class Survey:
    """Rows and columns count from 0."""

    rows: int = 0
    columns: int = 0
    failures: dict[tuple[int, int], str] = field(factory=dict)
    # The top row, bottom row and first column of each merged cell.
    merged: list[tuple[int, int, int]] = field(factory=list)

    def reach(self, row: int, column: int) -> None:
        self.rows, self.columns = max(self.rows, row + 1), max(self.columns, column + 1)


def survey(data: bytes, sheet: str) -> Survey:
    if not data.startswith(b"PK"):
        return _xls(data, sheet)
    archive = zipfile.ZipFile(io.BytesIO(data))
    return _ods(archive, sheet) if "content.xml" in archive.namelist() else _xlsx(archive, sheet)


def _xls(data: bytes, name: str) -> Survey:
    import xlrd  # type: ignore[import-untyped, import-not-found, unused-ignore]

    book = xlrd.open_workbook(
        file_contents=data, logfile=io.StringIO(), formatting_info=True, ragged_rows=True
    )
    sheet, found = book.sheet_by_name(name), Survey()
    for row in range(sheet.nrows):
        for column, cell in enumerate(sheet.row(row)):
            if cell.value != "":
                found.reach(row, column)
            if cell.ctype == xlrd.XL_CELL_ERROR:
                found.failures[row, column] = xlrd.error_text_from_code[cell.value]
    found.merged = [(top, end - 1, left) for top, end, left, _ in sheet.merged_cells]
    return found


def _xlsx(archive: zipfile.ZipFile, name: str) -> Survey:
    def part(path: str) -> ElementTree.Element:
        return ElementTree.fromstring(archive.read(posixpath.join("/xl", path).lstrip("/")))

    entry = next(e for e in part("workbook.xml").iterfind(".//{*}sheet") if e.get("name") == name)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    targets = {each.get("Id"): each.get("Target", "") for each in part("_rels/workbook.xml.rels")}
    sheet, found, row = part(targets[link]), Survey(), -1
    for line in sheet.iterfind("{*}sheetData/{*}row"):
        row, column = int(line.get("r", row + 2)) - 1, -1
        for cell in line.iterfind("{*}c"):
            column = _place(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
            kind, value = cell.get("t"), cell.findtext("{*}v")
            if len(cell):
                found.reach(row, column)
            if kind == "e" or (cell.find("{*}f") is not None and not value and kind != "str"):
                found.failures[row, column] = value or _NO_RESULT
    for merged in sheet.iterfind("{*}mergeCells/{*}mergeCell"):
        corners = [_place(corner) for corner in merged.attrib["ref"].split(":")]
        found.merged.append((corners[0][0], corners[-1][0], corners[0][1]))
    return found


def _place(reference: str) -> tuple[int, int]:
    """`B3` is row 2, column 1."""
    letters, column = reference.rstrip("0123456789"), 0
    for letter in letters.upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(reference[len(letters) :]) - 1, column - 1


def _ods(archive: zipfile.ZipFile, name: str) -> Survey:
    tables = ElementTree.fromstring(archive.read("content.xml")).iter(f"{_TABLE}table")
    sheet = next(table for table in tables if table.get(f"{_TABLE}name") == name)
    found, row = Survey(), 0
    for line in sheet.iter(f"{_TABLE}table-row"):
        height, column = int(line.get(f"{_TABLE}number-rows-repeated", 1)), 0
        for cell in line:
            width = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            has_value = f"{_OFFICE}value-type" in cell.attrib
            is_formula = f"{_TABLE}formula" in cell.attrib
            if has_value or is_formula:
                found.reach(row + height - 1, column + width - 1)
            # A formula whose result is empty text has no value either, but has its paragraph.
            if cell.get(f"{_CALC}value-type") == "error" or (
                is_formula and not has_value and not len(cell)
            ):
                found.failures[row, column] = cell.findtext("{*}p") or _NO_RESULT
            if (rows := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                found.merged.append((row, row + rows - 1, column))
            column += width
        row += height
    return found
