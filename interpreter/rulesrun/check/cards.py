"""Turns card tables into faces, columns and symbols."""

from __future__ import annotations

import re
from collections.abc import Iterator

from attrs import frozen

from rulesrun.check import ranges
from rulesrun.check.card_lists import PLACEHOLDER, naming_titles
from rulesrun.check.cell_columns import add_column, declared_titles
from rulesrun.check.columns import NUMBER_LIKE, Columns, check_formula, number_in, tag
from rulesrun.check.context import Context
from rulesrun.check.tables import BLANK, NamedRow, Sheet, unquoted
from rulesrun.check.vocabulary import Vocabulary
from rulesrun.ir.things import Face, Value
from rulesrun.syntax import editions, limits, nodes
from rulesrun.syntax.cell_words import (
    COUNT_TITLES,
    DOUBTFUL_COUNT_TITLES,
    FAILED_FORMULA,
    NONE,
    hints_at_copies,
)
from rulesrun.syntax.diagnostics import Source, did_you_mean, mistake
from rulesrun.syntax.tree import Cell, Name
from rulesrun.syntax.words import fold

# Columns that say how a card looks. Rules can't read them, so they may hold any text.
LOOKS = ("text", "image", "symbol", "corner")
# Columns for the designer alone.
NOTES = ("notes", "flavour", "flavor")
_BUILT_IN = ("name", "count", "counts as", *LOOKS)
_OFF_THE_CARD, _NOT_READ = "left off the card", "not read"
# `x3` and `3x` are how deck lists say it.
_TIMES = "xX\u00d7 "


@frozen
class Reading:
    """How a card list was read, for its designer to look over."""

    source: Source
    deck: str
    cards: int
    copies: int
    # Titles, under what was made of their columns.
    columns: dict[str, list[str]]

    @property
    def left_off(self) -> list[str]:
        """Columns that no rule uses, and that `showing` would put on the card."""
        return self.columns.get(_OFF_THE_CARD, [])

    @property
    def unread(self) -> list[str]:
        return self.columns.get(_NOT_READ, [])


def check_cards(
    context: Context, decks: list[tuple[nodes.Deck, Sheet]], words: Vocabulary
) -> list[Reading]:
    rows: list[NamedRow] = []
    counting = [_counting_title(context, sheet, words) for _, sheet in decks]
    for (deck, sheet), title in zip(decks, counting, strict=True):
        rows += _add_deck(context, deck, sheet, title)
        with context.recovering():
            _check_ranges(context, deck, sheet, words)
        with context.recovering():
            _check_showing(deck, sheet)
    headers = {key: cell for _, sheet in decks for key, cell in sheet.headers.items()}
    own = {key: cell for key, cell in headers.items() if key not in (*_BUILT_IN, *NOTES)}
    faults = {key: fault for _, sheet in decks for key, fault in sheet.faults.items()}
    columns = Columns(context, words, rows, faults)
    several = declared_titles([deck for deck, _ in decks])
    columns.add_all({key: cell for key, cell in own.items() if key not in several}, set(counting))
    for face, row in zip(context.rules.faces, rows, strict=True):
        if cell := row.get("counts as"):
            with context.recovering():
                names = [cell.text] if fold(cell.text) in context.symbols else cell.text.split(",")
                for name in (Name(cell.span, unquoted(name.strip())) for name in names):
                    face.counts_as.add(context.card_symbol(name).id)
    for key, (name, is_of_recipes) in several.items():
        with context.recovering(name):
            add_column(context, name, is_of_recipes, own, rows)
            columns.holds[key] = "recipes" if is_of_recipes else "lists"
    for number, row in enumerate(rows):
        _fill_in_text(context, number, row)
    return [
        reading
        for (deck, sheet), title in zip(decks, counting, strict=True)
        for reading in _readings(context, deck, sheet, title, columns)
    ]


def _fill_in_text(context: Context, number: int, row: NamedRow) -> None:
    """Braces around anything but a column's name stay as they are, like the `{T}` of a symbol."""
    rules, face = context.rules, context.rules.faces[number]
    parts = [""]
    for place, part in enumerate(PLACEHOLDER.split(str(face.attributes.get("text", "")))):
        if place % 2 and fold(part) in rules.columns:
            parts += [fold(part), ""]
            continue
        parts[-1] += f"{{{part}}}" if place % 2 else part
        if place % 2 and (close := did_you_mean(part, (c.name for c in rules.columns.values()))):
            message = f"No column is called `{part}`, so the card's text shows the braces."
            context.misreadings.append((message, row["text"].span, close))
    if parts[1:]:
        face.text_parts = tuple(parts)
        cells = {key: rules.printed(key, number) for key in parts[1::2]}
        face.attributes["text"] = face.text_with(cells)


def _counting_title(context: Context, sheet: Sheet, words: Vocabulary) -> str:
    """The column that says how many copies there are, where a row has no `count`."""
    if context.rules.edition == editions.FIRST:
        return "count"
    titles = [sheet.quantity] if sheet.quantity or "count" in sheet.headers else sheet.headers
    found = [k for k in titles if k in COUNT_TITLES and not words.reads(k) and _counts(k, sheet)]
    title = found[0] if len(found) == 1 else "count"
    counts = sheet.headers.get(title)
    hint = "If it is that, title it `count`. If not, give it another title."
    # Nothing else says how a table in the rules was read, and this word is as likely a price.
    if counts and title == "amount" and not counts.span.source.is_card_list:
        message = f"No rule uses `{counts.text}`, so it is read as the number of copies."
        context.misreadings.append((message, counts.span, hint))
    for key, header in sheet.headers.items():
        if key == title or (counts and counts.span.source == header.span.source):
            continue
        if not words.reads(key) and _could_count(key, sheet):
            message = f"No rule uses `{header.text}`, and it is not read as the number of copies."
            context.misreadings.append((message, header.span, hint))
    return title


def _texts(key: str, sheet: Sheet) -> list[str]:
    return [row[key].text for row in sheet.rows.values() if key in row]


def _counts(key: str, sheet: Sheet) -> bool:
    """Whatever its title, a column of words, prices or losses is not the copies."""
    texts = _texts(key, sheet)
    numbers = [text for text in texts if NUMBER_LIKE.fullmatch(text.strip(_TIMES))]
    if any(number.startswith("-") for number in numbers):
        return False
    return bool(numbers) or all(map(FAILED_FORMULA.fullmatch, texts))


def _could_count(key: str, sheet: Sheet) -> bool:
    texts = _texts(key, sheet)
    if key in COUNT_TITLES or not all(map(str.isdecimal, texts)):
        return key in COUNT_TITLES
    words = re.findall(r"[^\W_]+", key)
    if key not in DOUBTFUL_COUNT_TITLES and not any(map(hints_at_copies, words)):
        return False
    # Serial numbers go up, with few gaps.
    numbers = [int(text[:18]) for text in texts]
    is_rising = len(numbers) > 2 and numbers == sorted(set(numbers))
    is_serial = is_rising and numbers[-1] - numbers[0] < 2 * len(numbers)
    return bool(set(numbers) - {1}) and not is_serial


def _add_deck(context: Context, deck: nodes.Deck, sheet: Sheet, counting: str) -> list[NamedRow]:
    context.symbol(deck.name.text, deck.name.span, "deck")
    essential = (*_BUILT_IN, counting, *naming_titles(deck))
    context.mistakes += (fault for key, fault in sheet.faults.items() if key in essential)
    rows, total = [], context.rules.card_count
    for written in sheet.rows.values():
        name = written["name"]
        row = {key: cell for key, cell in written.items() if not _is_blank(key, cell)}
        count = 1
        with context.recovering():
            for key in filter(row.__contains__, essential):
                check_formula(row[key], context.rules.edition)
            count = _copies(row.get("count") or row.get(counting))
        with context.recovering(Name(name.span, name.text)):
            _add_face(context, deck.name, row | {"name": name}, count)
            rows.append(row)
            total += count
        if total > limits.CARDS:
            message = f"This game has more than {limits.CARDS:,} cards."
            raise mistake(message, name.span, "Lower the counts.")
    return rows


def _is_blank(key: str, cell: Cell) -> bool:
    # As a symbol or in the corner, a dash is there to be seen.
    may_be_dash = key in ("text", "image", "counts as") and cell.span.source.is_card_list
    return fold(cell.text) == BLANK or (may_be_dash and fold(cell.text) in NONE)


def _copies(cell: Cell | None) -> int:
    if cell is None:
        return 1
    number = Cell(cell.span, cell.text.strip(_TIMES))
    if not NUMBER_LIKE.fullmatch(number.text):
        hint = "Write it in digits, like 2, or 0 for none."
        raise mistake(f"`{cell.text}` is not a number of copies.", cell.span, hint)
    if (count := number_in(number)) < 0:
        raise mistake("A count can't be below 0.", cell.span, "Write how many there are.")
    return count


def _add_face(context: Context, deck: Name, row: NamedRow, count: int) -> None:
    name, faces = row["name"], context.rules.faces
    symbol = context.symbols.get(fold(name.text))
    namesakes = (faces[face] for face in (symbol.faces if symbol else ()))
    if earlier := next((face for face in namesakes if face.key == fold(name.text)), None):
        message = f"There is already a card called `{name.text}`, at {earlier.span}."
        raise mistake(message, name.span, "Give each kind of card its own name.")
    shown: dict[str, Value] = {key: row[key].text for key in (*LOOKS, "counts as") if key in row}
    faces.append(Face(name.text, name.span, deck.text, count, shown))
    faces[-1].image_span = row["image"].span if "image" in row else None
    tag(context, len(faces) - 1, name.text, name, "card")
    context.symbols[deck.key].faces.add(len(faces) - 1)
    faces[-1].symbols.add(context.symbols[deck.key].id)
    if shown.get("symbol") == "??" and name.span.source.is_card_list:
        message = "`??` is what is left of a symbol when a spreadsheet is saved as plain CSV."
        hint = 'Type the symbol again, and save as "CSV UTF-8" or as a workbook.'
        context.misreadings.append((message, row["symbol"].span, hint))


def _check_ranges(context: Context, deck: nodes.Deck, sheet: Sheet, words: Vocabulary) -> None:
    """`3 to 35` is one card. That is right for a throw of the dice, but not all on its own."""
    if context.rules.edition == editions.FIRST:
        return
    for row in sheet.rows.values():
        for key, cell in row.items():
            if key not in (*_BUILT_IN, *NOTES) and ranges.is_range(cell):
                message = f"`{cell.text}` makes no more cards, since they would share a name."
                context.misreadings.append((message, cell.span, ranges.hint_for(cell)))
    for key in naming_titles(deck) or ["name"]:
        rows = [row for row in sheet.rows.values() if key in row]
        is_alone = len({row[key].text for row in rows}) == 1
        for row in rows:
            cell, names = row[key], {fold(row[key].text), fold(row["name"].text)}
            found = ranges.LIKE_A_RANGE.fullmatch(cell.text)
            if not found or cell.span.text.startswith('"') or names & words.in_rules:
                continue
            message = f"`{cell.text}` is read as one name, not as a card for each number."
            hint = f'{ranges.hint_for(cell)} If it is a name, put it in quotes: "{cell.text}".'
            if is_alone and int(found[1]) < int(found[3]):
                raise mistake(message, cell.span, hint)
            if found[2] != "-":
                context.misreadings.append((message, cell.span, hint))


def _check_showing(deck: nodes.Deck, sheet: Sheet) -> None:
    for trait in deck.traits:
        for title in trait.columns if isinstance(trait, nodes.Showing) else ():
            if title.key not in sheet.headers or title.key in NOTES:
                titles = (cell.text for key, cell in sheet.headers.items() if key not in NOTES)
                hint = did_you_mean(title.text, titles) or "Name one of the list's own columns."
                raise mistake(f"These cards have no `{title.text}` to show.", title.span, hint)


def _readings(
    context: Context, deck: nodes.Deck, sheet: Sheet, counting: str, columns: Columns
) -> Iterator[Reading]:
    roles = {"count": "copies", counting: "copies", "counts as": "counts as"}
    roles |= dict.fromkeys(LOOKS, "looks")
    for listed in sheet.lists:
        titles: dict[str, list[str]] = {"card names": [listed.named_by], "copies": []}
        for key, title in ((fold(cell.text), cell.text) for cell in listed.table[0]):
            role = roles.get(key) or columns.holds.get(key) or _NOT_READ
            if key != "name":
                titles.setdefault(role, []).append(title)
            if key in columns.off_the_card and role not in ("copies", _NOT_READ):
                titles.setdefault(_OFF_THE_CARD, []).append(title)
        titles["copies"] = titles["copies"] or ["one for each row"]
        last = (_NOT_READ, _OFF_THE_CARD)
        ordered = sorted(
            titles.items(), key=lambda item: last.index(item[0]) if item[0] in last else -1
        )
        faces = [face for face in context.rules.faces if face.deck == deck.name.text and face.count]
        copies = sum(face.count for face in faces)
        yield Reading(listed.source, deck.name.text, len(faces), copies, dict(ordered))
