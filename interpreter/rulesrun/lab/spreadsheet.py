"""A row for each game, written as the games come in."""

from __future__ import annotations

import csv
from collections.abc import Sequence
from typing import TextIO

from rulesrun.ir.types import ABSENT
from rulesrun.lab.playing import Failure, Played
from rulesrun.lab.study import Version
from rulesrun.syntax.diagnostics import printable
from rulesrun.wording.words import player_name

_COLUMNS = ("game", "seed", "status", "winners", "first_player", "decisions", "turns")
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


class Spreadsheet:
    def __init__(self, file: TextIO, versions: Sequence[Version]) -> None:
        seats = [player_name(seat) for seat in range(max(v.game.players for v in versions))]
        by_seat = [f"{seat}_{what}" for what in ("bot", "score", "win") for seat in seats]
        columns = [*_COLUMNS, "lead_changes", *by_seat, "error"]
        # Quoted throughout, so that a program that splits on semicolons can't find a new cell.
        self._writer = csv.DictWriter(file, columns, quoting=csv.QUOTE_NONNUMERIC)
        csv.writer(file).writerow(columns)

    def add(self, version: Version, game: Played | Failure) -> None:
        row: dict[str, object] = {"game": version.label, "seed": game.seed}
        row |= {f"{player_name(seat)}_bot": bot for seat, bot in enumerate(game.seats)}
        if isinstance(game, Failure):
            row |= {"status": "failed", "error": game.message.partition("\n")[0]}
        elif not (notes := game.notes).is_finished:
            row |= {"status": "unfinished", "decisions": notes.decisions}
        else:
            row |= {
                "status": "finished",
                "winners": " ".join(map(player_name, notes.winners)),
                "first_player": ""
                if notes.first_player == ABSENT
                else player_name(notes.first_player),
                "decisions": notes.decisions,
                "turns": notes.turns,
                "lead_changes": notes.lead_changes,
            }
            row |= {f"{player_name(seat)}_score": score for seat, score in enumerate(notes.scores)}
            for seat in range(len(game.seats)):
                won = round(1 / len(notes.winners), 6) if seat in notes.winners else 0
                row[f"{player_name(seat)}_win"] = won
        self._writer.writerow({name: _inert(value) for name, value in row.items()})


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return "'" + text if text.lstrip().startswith(_FORMULA_STARTS) else text
