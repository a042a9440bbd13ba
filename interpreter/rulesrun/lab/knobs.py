"""The options and table cells that a command can vary, and the variant that sets them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping

from attrs import frozen

from rulesrun.api.game import Game
from rulesrun.check.sources import Sources, is_bundled
from rulesrun.check.tables import Sheet
from rulesrun.lab.wording import option_value
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import Diagnostic, UsageError, did_you_mean
from rulesrun.syntax.words import RESERVED, as_written, fold


@frozen
class Knob:
    """`name` is as a command line has it: `rounds`, or `Fireball.cost`."""

    name: str
    now: str
    # The line of a variant that sets it is these two, with the value between.
    before: str
    after: str = ""

    def line(self, value: str) -> str:
        is_number = value.removeprefix("-").isdecimal()
        return (
            self.before + (value if is_number or "|" in self.after else _name(value)) + self.after
        )


def knob_named(game: Game, name: str) -> Knob:
    """Raises UsageError if the game has no such thing."""
    for option in game.merged.of_kind(nodes.Option):
        if option.name.key == fold(name):
            ends = [end.span.text for end in (option.least, option.most) if end]
            shown = game.rules.options[option.name.key].shown
            now = "nothing" if shown is None else option_value(shown)
            bounds = f", from {' to '.join(ends)}" * bool(ends)
            return Knob(option.name.text, now, f"change option {option.name.span.text} = ", bounds)
    cells = {fold(knob.name): knob for knob in _cells(game)}
    if knob := cells.get(fold(name.replace('"', ""))):
        return knob
    known = [*game.options, *(knob.name for knob in cells.values())]
    example = next((f", or a cell, like {knob.name}" for knob in cells.values()), "")
    options = ", ".join(game.options) or "it has none"
    hint = did_you_mean(name, known, str) or f"Name an option ({options}){example}."
    kind = "cell" if "." in name else "option"
    raise UsageError(Diagnostic(f"This game has no {kind} called `{name}`.", None, hint))


def variant_text(game: Game, path: str, values: Mapping[Knob, str]) -> str:
    """For a file at `path`."""
    base = os.path.relpath(game.sources.main, os.path.dirname(path) or ".")
    if is_bundled(game.sources.main) and not os.path.exists(
        os.path.join(os.path.dirname(path), os.path.basename(base))
    ):
        base = os.path.basename(base)
    lines = [f"extends {_quoted(base.replace(os.sep, '/').removesuffix('.rules'))}"]
    return "\n".join([*lines, *(knob.line(value) for knob, value in values.items())]) + "\n"


def varied(game: Game, values: Mapping[Knob, str]) -> Sources:
    """The files of a variant that exists only in memory."""
    sources = game.sources
    path = os.path.splitext(sources.main)[0] + " (varied).rules"
    texts = sources.texts | {path: variant_text(game, path, values)}
    return Sources(path, texts, added_tests=sources.added_tests)


def _cells(game: Game) -> Iterator[Knob]:
    counts = {face.key: str(face.count) for face in game.rules.faces}
    for (kind, table), sheet in game.merged.sheets.items():
        for key, row in sheet.rows.items():
            name = row["name"].text
            for title, header in _titles(sheet, kind).items():
                now = row[title].text if title in row else "0"
                if kind == "cards":
                    now = counts.get(key, now) if title == "count" else now
                    before = f"change card {_name(name)}, with {_name(header)} "
                    yield Knob(f"{name}.{header}", now, before)
                else:
                    cell = name.replace("|", "\\|")
                    before = f"change combos {_name(table)}\n  | name | {header} |\n  | {cell} | "
                    yield Knob(f"{name}.{header}", now, before, " |")


def _titles(sheet: Sheet, kind: str) -> dict[str, str]:
    titles = {key: cell.text for key, cell in sheet.headers.items() if key != "name"}
    return titles | ({"count": "count"} if kind == "cards" else {})


def _name(text: str) -> str:
    return text if as_written(text) == text and fold(text) not in RESERVED else _quoted(text)


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
