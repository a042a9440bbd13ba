"""What differs between the rules of two games, once their variants are merged."""

from __future__ import annotations

import difflib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rulesrun.api.game import Game
from rulesrun.check.merge import Key
from rulesrun.check.tables import NamedRow, Sheet
from rulesrun.lab.wording import option_value
from rulesrun.syntax import nodes
from rulesrun.syntax.tree import Cell, Name, Node, walk

_LINES_TOLD = 3


def rule_changes(base: Game, variant: Game) -> list[str]:
    return list(_changes(base, variant))


def _changes(base: Game, variant: Game) -> Iterator[str]:
    if base.players != variant.players:
        yield f"players: {base.players} -> {variant.players}"
    for name, value in variant.options.items():
        if base.options.get(name, value) != value:
            yield f"option {name}: {option_value(base.options[name])} -> {option_value(value)}"
    old, new = base.merged.declarations, variant.merged.declarations
    for key in {**old, **new}:
        if key[0] in ("game", "test") or isinstance(new.get(key) or old[key], nodes.Teaching):
            continue
        if key not in new:
            yield f"removed {_title(key, old[key])}"
        elif key not in old:
            yield f"added {_title(key, new[key])}"
        elif key[0] != "option" and _shape(old[key]) != _shape(new[key]):
            yield f"changed {_title(key, new[key])}{_how(old[key], new[key])}"
        if key in base.merged.sheets and key in variant.merged.sheets:
            noun = key[0].removesuffix("s")
            yield from _row_changes(noun, base.merged.sheets[key], variant.merged.sheets[key])


def _row_changes(noun: str, old: Sheet, new: Sheet) -> Iterator[str]:
    headers = old.headers | new.headers
    for key in {**old.rows, **new.rows}:
        before, after = old.rows.get(key), new.rows.get(key)
        name = (after or before or {})["name"].text
        if after is None:
            yield f"removed {noun} {name}"
            continue
        cells = [
            (header.text, _cell(before, column), _cell(after, column))
            for column, header in headers.items()
            if column != "name"
        ]
        if before is None:
            details = ", ".join(f"{column} {text}" for column, _, text in cells if text)
            yield f"added {noun} {name}" + (f": {details}" if details else "")
        elif edits := [f"{c} {a or 'blank'} -> {b or 'blank'}" for c, a, b in cells if a != b]:
            yield f"changed {noun} {name}: {', '.join(edits)}"


def _cell(row: NamedRow | None, column: str) -> str:
    return " ".join(row[column].text.split()) if row and column in row else ""


def _title(key: Key, declaration: nodes.Declaration) -> str:
    span = declaration.span
    if declaration.own_name:
        return f"{key[0]} {declaration.own_name.text}"
    return "`" + span.source.line(span.line).strip().removeprefix("change ") + "`"


def _how(old: nodes.Declaration, new: nodes.Declaration) -> str:
    """The lines that went and came. Those that `as before` keeps are in both."""
    before, after = _lines(old), _lines(new)
    edits = [(line[0], f"`{line[2:]}`") for line in difflib.ndiff(before, after) if line[0] in "-+"]
    if len(before) == 1 and not new.own_name:
        # The title is its new line.
        return f", which was `{before[0]}`"
    told = []
    for sign, word in (("+", "now"), ("-", "no longer")):
        lines = [line for each, line in edits if each == sign]
        more = len(lines) - _LINES_TOLD
        if lines:
            told.append(
                f"{word} {', '.join(lines[:_LINES_TOLD])}" + f" and {more} more" * (more > 0)
            )
    return ": " + "; ".join(told) if told else ""


def _lines(declaration: nodes.Declaration) -> list[str]:
    spans = [n.span for n in walk(declaration) if not isinstance(n, Cell | nodes.EarlierLines)]
    lines = dict.fromkeys((span.source, span.line) for span in spans)
    return [source.line(line).strip().removeprefix("change ") for source, line in lines]


def _shape(value: Any) -> Any:
    """The meaning of a piece of syntax, without its place, spelling or tables."""
    if isinstance(value, Name):
        return value.key
    if isinstance(value, nodes.Prompt):
        return None
    if isinstance(value, nodes.Deck | nodes.Combos):
        return _shape(value.traits)
    if isinstance(value, nodes.Declaration) and value.edit:
        return _shape(replace(value, edit=""))
    if isinstance(value, Node):
        return type(value), _shape(value.contents())
    if isinstance(value, tuple | list):
        return tuple(_shape(part) for part in value if not isinstance(part, nodes.OfferedAs))
    return value
