"""Gives each column of the card tables its type and its values.

A spreadsheet is often kept for other tools too. So what is wrong with one of its columns is a
mistake only if the rules use that column, and not every column goes on the card.
"""

from __future__ import annotations

import re

from attrs import define, field

from rulesrun.check import ranges
from rulesrun.check.context import Context
from rulesrun.check.tables import NamedRow, unquoted
from rulesrun.check.vocabulary import Vocabulary
from rulesrun.ir.things import Column
from rulesrun.ir.types import Type
from rulesrun.syntax import editions
from rulesrun.syntax.cell_words import (
    FAILED_FORMULA,
    NO_NUMBER,
    NONE,
    THOUSANDS,
    TRUTHS,
    answers_in,
)
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, mistake
from rulesrun.syntax.tree import Cell, Name
from rulesrun.syntax.words import fold, read_number

COLOUR_COLUMNS = ("colour", "color")
NUMBER_LIKE = re.compile(r"[+-]?\s*[0-9]*[.,]?[0-9]+")
# A list with more unused columns than this is kept for other tools as well.
_SPARE_COLUMNS = 3
_SHORT_NAME = re.compile(r"(?=.{1,30}$)[^\s.:!?#\\<>{}]+(?: [^\s.:!?#\\<>{}]+){0,2}")
_BETWEEN_NAMES = re.compile("[,;/|\u2022\u3001\uff0c\uff1b]")
_TITLE_FOR_A_TOOL = re.compile(
    r"[_@#.]|\b(?:id|uuid|index|url|link|file|filename|path|img|art|artwork|artist|font|size|x|y"
    r"|width|height|template|layout|back|background|status|version|comments?|remarks?|note|todo)\b"
)
_WITH_UNIT = re.compile(r"([$€£¥]?) ?([+-]?[0-9]+)(?:[.,]00)?( ?[$€£¥]| [^\W\d]+|)")
_HOLDS = {Type.NUMBER: "numbers", Type.TRUTH: "yes or no", Type.NAME: "names"}


def check_formula(cell: Cell, edition: int) -> None:
    is_failed = FAILED_FORMULA.fullmatch(cell.text) and cell.span.source.is_card_list
    if is_failed and edition > editions.FIRST:
        raise mistake(
            f"This cell has `{cell.text[:40]}` where a formula's result should be.",
            cell.span,
            "Mend the formula in the spreadsheet and save it, or type the value.",
        )


def number_in(cell: Cell) -> int:
    if cell.span.source.is_card_list and THOUSANDS.fullmatch(cell.text):
        message = f"`{cell.text[:40]}` could mean thousands or decimals."
        raise mistake(message, cell.span, "Write a whole number with no point or comma.")
    return read_number(cell.text, cell.span)


def tag(context: Context, face: int, name: str, cell: Cell, kind: str) -> int:
    """Makes a kind of card answer to a name."""
    symbol = context.symbol(name, cell.span, kind)
    symbol.faces.add(face)
    context.rules.faces[face].symbols.add(symbol.id)
    return symbol.id


@define
class Columns:
    context: Context
    words: Vocabulary
    # A row for each face.
    rows: list[NamedRow]
    faults: dict[str, Diagnostic]
    # For each column, what it was found to hold, or "" if it was passed over.
    holds: dict[str, str] = field(factory=dict)
    off_the_card: set[str] = field(factory=set)

    def add_all(self, headers: dict[str, Cell], counting: set[str]) -> None:
        """`counting` holds the titles that stand in for `count`, which rules may still ask for."""
        spare = []
        for key, header in headers.items():
            cells = self._cells(key)
            is_used = self._is_used(key, cells)
            with self.context.recovering(Name(header.span, header.text)):
                self._add(key, header, cells, is_optional=key in counting)
            if header.span.source.is_card_list and not is_used and key not in counting:
                spare.append(key)
        if self._is_latest:
            for key, header in headers.items():
                if self.holds.get(key) == _HOLDS[Type.NAME]:
                    self._add_listed_names(key, header)
        self.off_the_card = counting | {
            key for key in spare if len(spare) > _SPARE_COLUMNS or self._is_for_a_tool(key)
        }
        for face in self.context.rules.faces:
            face.attributes = {
                k: v for k, v in face.attributes.items() if k not in self.off_the_card
            }

    @property
    def _is_latest(self) -> bool:
        return self.context.rules.edition > editions.FIRST

    def _cells(self, key: str) -> dict[int, Cell]:
        """By face, without those that say there is nothing."""
        cells = {face: row[key] for face, row in enumerate(self.rows) if key in row}
        texts = {fold(cell.text) for cell in cells.values()}
        if any(map(NUMBER_LIKE.fullmatch, texts)):
            none = set(NO_NUMBER)
        else:
            # Beside a plus, a dash is a minus.
            is_name = "+" in texts or not self._is_latest
            none = set() if is_name else set(NONE) - self.words.in_rules
        return {face: cell for face, cell in cells.items() if fold(cell.text) not in none}

    def _names(self, cells: dict[int, Cell]) -> set[str]:
        return {
            fold(name)
            for face, cell in cells.items()
            for name in (unquoted(cell.text), *_listed(cell.text))
            if fold(name) not in (self.context.rules.faces[face].key, *TRUTHS)
            and not NUMBER_LIKE.fullmatch(name)
        }

    def _is_used(self, key: str, cells: dict[int, Cell]) -> bool:
        # A name that an earlier column has is no reason to show this one.
        names = self._names(cells) - self.context.symbols.keys()
        return key in COLOUR_COLUMNS or self.words.reads(key) or bool(names & self.words.in_rules)

    def _is_for_a_tool(self, key: str) -> bool:
        texts = (row[key].text for row in self.rows if key in row)
        return bool(_TITLE_FOR_A_TOOL.search(key)) or not all(
            _SHORT_NAME.fullmatch(name) for text in texts for name in _listed(text) or [text]
        )

    def _add(self, key: str, header: Cell, cells: dict[int, Cell], is_optional: bool) -> None:
        context, is_listed = self.context, header.span.source.is_card_list
        # No rule could take a zone or a built-in word for this column, so its title gives way.
        gives_way = is_listed and (key in self.words.zones or _is_built_in(context, key))
        gives_way |= is_optional and key in self.words.declared
        try:
            type, numbers = self._read(key, header, cells)
        except RulesError:
            asked_for = self._names(cells) | (set() if gives_way else {key})
            if not is_listed or asked_for & self.words.in_rules_or_tests:
                context.unread_words |= asked_for
                raise
            self.holds[key] = ""
            return
        self.holds[key] = _HOLDS[type]
        answers = answers_in(fold(cell.text) for cell in cells.values())
        for face, cell in cells.items():
            attributes = context.rules.faces[face].attributes
            if type is Type.NAME:
                name = unquoted(cell.text)
                numbers[face] = tag(context, face, name, cell, header.text)
                attributes[key] = answers[fold(name)] if answers else name
            else:
                attributes[key] = numbers[face]
        column = Column(
            header.text, header.span, type, tuple(map(numbers.get, range(len(self.rows))))
        )
        context.rules.columns[key] = column if gives_way else context.declare(column)

    def _read(self, key: str, header: Cell, cells: dict[int, Cell]) -> tuple[Type, dict[int, int]]:
        """The column's type and, unless it holds names, its values by face."""
        if key in self.faults:
            raise RulesError(self.faults[key])
        for cell in cells.values():
            check_formula(cell, self.context.rules.edition)
        cells = self._without_unit(key, cells)
        words = [cell for cell in cells.values() if not NUMBER_LIKE.fullmatch(cell.text)]
        if not words:
            return Type.NUMBER, {face: number_in(cell) for face, cell in cells.items()}
        answers = answers_in(fold(cell.text) for cell in cells.values())
        if answers and self._are_only_answers(set(answers), len(words) < len(cells)):
            return Type.TRUTH, {face: answers[fold(cell.text)] for face, cell in cells.items()}
        if len(words) < len(cells):
            raise mistake(
                f"The `{header.text}` column has numbers, but `{words[0].text}` is not one.",
                words[0].span,
                ranges.hint_for(words[0])
                or "A column holds numbers or names, not both. Leave a cell blank for 0, or put "
                'quotes around numbers that are names: "7".',
            )
        return Type.NAME, {}

    def _without_unit(self, key: str, cells: dict[int, Cell]) -> dict[int, Cell]:
        """A currency format, or one word after every number, does not make names of them."""
        parts = {face: m for face, cell in cells.items() if (m := _WITH_UNIT.fullmatch(cell.text))}
        units = {(found[1], fold(found[3])) for found in parts.values()}
        are_numbers = self._is_latest and self.words.reads(key) and len(units) == 1
        if not are_numbers or len(parts) < len(cells):
            return cells
        if self._names(cells) & self.words.in_rules or not all(
            cell.span.source.is_card_list for cell in cells.values()
        ):
            return cells
        return {face: Cell(cells[face].span, found[2]) for face, found in parts.items()}

    def _are_only_answers(self, texts: set[str], has_numbers: bool) -> bool:
        """Where a rule says `fragile is Y`, Y stays a name. It still works as a condition."""
        others = texts - TRUTHS.keys()
        if has_numbers:
            # Among costs of 0 and 1, X is one more cost.
            return not others & {"x", "y", "n"} or {"y", "n"} <= others
        return not others or (self._is_latest and not others & self.words.in_rules_or_tests)

    def _add_listed_names(self, key: str, header: Cell) -> None:
        """A card answers to each of the names in a cell like `Flying, Haste`."""
        context, cells = self.context, self._cells(key)
        wholes = {fold(cell.text) for cell in cells.values()}
        for face, cell in cells.items():
            if fold(cell.text) in self.words.in_rules:
                continue
            parts = []
            for name in _listed(cell.text):
                symbol = context.symbols.get(fold(name))
                # A Hut that needs `Wood, Stone` is not itself the card Wood.
                if symbol and symbol.kind not in (header.text, "name") and fold(name) not in wholes:
                    parts.append(symbol.id)
                    self._warn_of_namesake(cell, header, name)
                else:
                    parts.append(tag(context, face, name, cell, header.text))
            if parts:
                context.listed_names[context.symbols[fold(cell.text)].id] = tuple(parts)
                context.mention(cell.span, context.symbols[fold(cell.text)])
        asked_for = self._names(cells) & self.words.in_rules & context.symbols.keys()
        for cell in {fold(cell.text): cell for cell in reversed(cells.values())}.values():
            self._warn_if_run_together(cell, asked_for)

    def _warn_of_namesake(self, cell: Cell, header: Cell, name: str) -> None:
        key = fold(header.text)
        if fold(name) in self.words.in_rules and not self.words.reads(key):
            message = (
                f"`{name}` names something else too, so a card is not a `{name}` for having it "
                f"among several in `{header.text}`."
            )
            hint = f"To ask about those cells, write `{header.text} has {name}`."
            self.context.misreadings.append((message, header.span, hint))

    def _warn_if_run_together(self, cell: Cell, asked_for: set[str]) -> None:
        """`asked_for` holds the names in this column that the rules use."""
        text, used = fold(cell.text), self.words.in_rules
        if text in used or text.startswith('"'):
            return
        # A name in the middle of a sentence is only mentioned.
        pieces = _listed(text) or [p for p in _BETWEEN_NAMES.split(text) if len(p.split()) < 6]
        for piece in (piece for piece in pieces if not _listed(text) or piece not in used):
            if lost := [name for name in sorted(asked_for) if _spaced(name) in _spaced(piece)]:
                name = self.context.symbols[lost[0]].name
                whole = next((n for n in _listed(cell.text) if fold(n) == piece), cell.text)
                message = f"`{whole[:60]}` is read as one name, so this card is not `{name}`."
                hint = (
                    "If it is several, write just the names, with commas. If not, put it in quotes."
                )
                self.context.misreadings.append((message, cell.span, hint))
                return


def _spaced(text: str) -> str:
    return f" {' '.join(re.split(r'[ +&.!()]+', text)).strip()} "


def _is_built_in(context: Context, key: str) -> bool:
    return context.is_taken(key) and not getattr(context.values.get(key), "span", None)


def _listed(text: str) -> list[str]:
    """The names in a cell that lists several. A sentence with a comma in it lists none."""
    names = [name.strip() for name in _BETWEEN_NAMES.split(text) if name.strip()]
    is_list = names != [text] and '"' not in text and all(map(_SHORT_NAME.fullmatch, names))
    return names if is_list and fold(text) not in NONE else []
