"""Reference cards: the game's combos and actions, spread over as many cards as they need."""

from __future__ import annotations

import textwrap
import unicodedata
from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from rulesrun.api.game import Game
from rulesrun.check.tables import NamedRow
from rulesrun.ir.combo_model import ComboTable
from rulesrun.ir.rules import Rules
from rulesrun.ir.steps import Routine
from rulesrun.syntax.words import fold
from rulesrun.wording.words import listing

# What fits on a card at the type sizes of sheets.css, with room to spare for a wide font.
_LINES_ON_A_CARD = 23.0
_EMS_IN_A_LINE = 21.5
_EMS_IN_A_BOLD_LINE = 17
_GAP_BETWEEN_ENTRIES = 0.3
# Type sizes, largest first. At 1 the small print is 7.4 points.
_SCALES = (1.4, 1.25, 1.1, 1.0, 0.9)
_LONGEST_NAME = 100
_LONGEST_QUOTED_RULE = 200
_MODES = {
    "partition": "Combos add up. Each card counts once.",
    "single": "Only your best combo counts.",
    "every": "Every match counts, even with shared cards.",
}


@frozen
class Entry:
    name: str
    worth: str = ""
    detail: str = ""


@frozen
class Reference:
    title: str
    entries: tuple[Entry, ...]
    scale: float


def reference_cards(game: Game) -> list[Reference]:
    cards: list[Reference] = []
    for combos in game.rules.scoring_tables:
        rows = game.merged.sheets["combos", fold(combos.name)].rows.values()
        note = Entry("", detail=_how_combos_count(combos.table, game.rules))
        cards += spread(combos.name, [*map(_combo, rows), note])
    # An action with a card of its own is explained on that card.
    basic = [r for r in game.rules.routines if r.kind in ("action", "reaction") and r.face is None]
    return cards + spread("Actions", list(map(_action, basic)))


def spread(title: str, entries: Sequence[Entry]) -> list[Reference]:
    """On as few cards as can be, in the largest type that allows it."""
    scale = min(_SCALES, key=lambda scale: len(_pages(entries, scale)))
    pages = _pages(entries, scale)
    return [
        Reference(f"{title} {number}/{len(pages)}" if len(pages) > 1 else title, tuple(page), scale)
        for number, page in enumerate(pages, 1)
    ]


def _pages(entries: Sequence[Entry], scale: float) -> list[list[Entry]]:
    pages: list[list[Entry]] = []
    room = 0.0
    for entry in (piece for whole in entries for piece in _pieces(whole, scale)):
        height = _height(entry, scale)
        if height > room:
            pages.append([])
            room = _LINES_ON_A_CARD / scale
        pages[-1].append(entry)
        room -= height
    return pages


def _combo(row: NamedRow) -> Entry:
    cells = {key: cell.text for key, cell in row.items() if fold(cell.text) != "nothing"}
    details = [cells["needs"].replace('"', ""), cells.get("text", "")]
    if fold(cells.get("exclusive", "")) in ("yes", "true"):
        details.append("If you can make it, it scores alone.")
    return Entry(cells["name"], cells.get("worth", ""), ". ".join(filter(None, details)))


def _how_combos_count(table: ComboTable, rules: Rules) -> str:
    notes = [_MODES[table.mode]]
    if table.reusable:
        notes.append(f"Reusable: {_names(table.reusable, rules)}.")
    if table.wild:
        notes.append(f"Wild: {_names(table.wild, rules)}.")
    return " ".join(notes)


def _names(faces: frozenset[int], rules: Rules) -> str:
    shared = [symbol.name for symbol in rules.symbols if symbol.faces == faces]
    names = [rules.faces[face].name for face in sorted(faces)]
    return shared[0] if shared and len(names) > 1 else listing(names)


def _action(routine: Routine) -> Entry:
    kind = "reaction" if routine.kind == "reaction" else ""
    return Entry(routine.name, kind, routine.text or _own_lines(routine))


def _own_lines(routine: Routine) -> str:
    """With no `text`, a short action speaks for itself, unless indenting carries its meaning."""
    lines: list[str] = []
    for line in routine.span.source.text.split("\n")[routine.span.line :]:
        if line[:1].strip() not in ("", "#"):
            break
        if words := line.partition("#")[0].rstrip():
            lines.append(words)
    is_flat = len({len(line) - len(line.lstrip()) for line in lines}) == 1
    text = "; ".join(line.strip().replace('"', "") for line in lines)
    return f"{text[0].upper()}{text[1:]}." if is_flat and len(text) <= _LONGEST_QUOTED_RULE else ""


def _pieces(entry: Entry, scale: float) -> Iterator[Entry]:
    """An entry too long for one card carries on on the next."""
    entry = evolve(entry, name=entry.name[:_LONGEST_NAME])
    lines = _wrap(entry.detail, _EMS_IN_A_LINE / scale)
    most = max(1, int(_LINES_ON_A_CARD / scale - _height(evolve(entry, detail=""), scale)))
    if len(lines) <= most:
        yield entry
        return
    for start in range(0, len(lines), most):
        detail = " ".join(lines[start : start + most])
        yield Entry("", detail=detail) if start else evolve(entry, detail=detail)


def _height(entry: Entry, scale: float) -> float:
    heading = _wrap(f"{entry.name}  {entry.worth}".strip(), _EMS_IN_A_BOLD_LINE / scale)
    return len(heading) + len(_wrap(entry.detail, _EMS_IN_A_LINE / scale)) + _GAP_BETWEEN_ENTRIES


def _wrap(text: str, ems: float) -> list[str]:
    letters = int(ems * len(text) / sum(map(_ems, text))) if text else 1
    return textwrap.wrap(text, letters)


def _ems(letter: str) -> float:
    if letter in "mwMW" or unicodedata.east_asian_width(letter) in "WF":
        return 1
    return 0.38 if letter in " .,'fijlrt" else 0.74 if letter.isupper() else 0.64
