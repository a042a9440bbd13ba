"""Puts what a `card` block says of its card's columns into the deck's table."""

from __future__ import annotations

from rulesrun.check.tables import Sheet
from rulesrun.syntax import limits, nodes
from rulesrun.syntax.diagnostics import did_you_mean, mistake
from rulesrun.syntax.tree import Cell
from rulesrun.syntax.words import as_written, fold

Deck = tuple[nodes.Deck, Sheet]


def home_of(block: nodes.OneCard, decks: list[Deck]) -> Sheet | None:
    """The table that has its card, or is to have it. A later file may yet declare that."""
    holders = [(deck, sheet) for deck, sheet in decks if block.name.key in sheet.rows]
    if holders and block.deck and all(deck.name.key != block.deck.key for deck, _ in holders):
        message = f"`{block.name.text}` is already a card of `{holders[0][0].name.text}`."
        raise mistake(message, block.deck.span, "Leave out `in`, or pick another name.")
    if holders or block.edit:
        return holders[0][1] if holders else None
    if block.deck:
        return next((sheet for deck, sheet in decks if deck.name.key == block.deck.key), None)
    # With a table to hold the others, an unknown name is more likely a slip.
    is_bare = len(decks) == 1 and not decks[0][0].tables and not decks[0][0].file
    return decks[0][1] if is_bare else None


def refuse_homeless(block: nodes.OneCard, decks: list[Deck]) -> None:
    names = [deck.name.text for deck, _ in decks]
    if block.deck and not block.edit:
        hint = did_you_mean(block.deck.text, names) or f"Declare it: cards {block.deck.span.text}"
        raise mistake(f"There is no deck called `{block.deck.text}`.", block.deck.span, hint)
    name, rows = block.name, [row for _, sheet in decks for row in sheet.rows.values()]
    deck = as_written(names[0]) if names else "DECK"
    hint = f"To add a card, say to which deck: card {name.span.text} in {deck}"
    if any(fold(cell.text) == name.key for row in rows for cell in row.values()):
        hint = f"For all the cards of that kind, write: every {name.span.text}"
    else:
        hint = did_you_mean(name.text, (row["name"].text for row in rows)) or hint
    raise mistake(f"There is no card called `{name.text}`.", name.span, hint)


def fill_row(block: nodes.OneCard, sheet: Sheet) -> None:
    name = block.name
    sheet.headers.setdefault("name", Cell(name.span, "name"))
    row = dict(sheet.rows.get(name.key) or {"name": Cell(name.span, name.text)})
    texts = [line for line in block.body if isinstance(line, nodes.Description)]
    cells = [(cell.column, cell.value) for cell in block.cells or ()]
    cells += [(Cell(line.span, "text"), Cell(line.text.span, line.text.value)) for line in texts]
    given = {"name"}
    for column, value in cells:
        key = fold(column.text)
        if key in given or (key in row and not block.edit):
            message = f"`{name.text}` already has its `{column.text}`, at {row[key].span}."
            hint = "Keep one of them. In a variant, start this block with `change`."
            raise mistake(message, column.span, hint)
        given.add(key)
        sheet.headers.setdefault(key, column)
        row[key] = value
    if len(sheet.rows) >= limits.CARDS and name.key not in sheet.rows:
        raise mistake(f"This deck has more than {limits.CARDS:,} cards.", name.span, "Use fewer.")
    sheet.rows[name.key] = row
