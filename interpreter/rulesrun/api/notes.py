"""What players wrote about a game as they played it. A saved game holds them in its `extra`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from typing import Any

from attrs import frozen

from rulesrun.api.match import Match, Played
from rulesrun.api.saved import SavedGame

KEY = "playtest notes"
LONGEST = 2_000
MOST = 500


@frozen
class Note:
    by: str
    text: str
    # The game as far as it had gone, so that the note finds its place after an Undo or a Redo.
    moves: tuple[Played, ...]
    was_undone: bool = False


@frozen
class PlacedNote:
    by: str
    text: str
    after_move: int
    # Whether it was written after later moves, which were then taken back.
    was_undone: bool
    # How many entries of the log come before it.
    entry: int

    @property
    def heading(self) -> str:
        return f"Note by {self.by}" + ", about moves that were undone" * self.was_undone

    @property
    def lines(self) -> list[str]:
        return f"{self.heading}: {self.text}".splitlines()

    def to_dict(self) -> dict[str, Any]:
        return {
            "after_move": self.after_move,
            "by": self.by,
            "text": self.text,
            "undone": self.was_undone,
        }


def placed(notes: Iterable[Note], match: Match) -> list[PlacedNote]:
    """In the order given."""
    found = []
    for note in notes:
        pairs = zip(note.moves, match.moves, strict=False)
        count = len([*takewhile(lambda pair: pair[0] == pair[1], pairs)])
        was_undone = note.was_undone or count < len(note.moves)
        found.append(PlacedNote(note.by, note.text, count, was_undone, match.log_length(count)))
    return found


def to_extra(notes: Sequence[Note], match: Match) -> dict[str, Any]:
    stored = [note.to_dict() for note in placed(notes, match)]
    return {KEY: stored} if stored else {}


def in_saved_game(game: SavedGame) -> list[PlacedNote]:
    """In the order of the game."""
    found = placed(from_extra(game.extra, game.match), game.match)
    return sorted(found, key=lambda note: note.after_move)


def from_extra(extra: Mapping[str, Any], match: Match) -> tuple[Note, ...]:
    """`extra` may hold anything, so whatever has a text is kept."""
    stored = extra.get(KEY)
    notes = []
    for each in stored[:MOST] if isinstance(stored, list) else ():
        if isinstance(each, dict) and isinstance(text := each.get("text"), str):
            count = each.get("after_move")
            moves = match.moves[: max(0, count)] if isinstance(count, int) else match.moves
            by = " ".join(str(each.get("by") or "a player").split())[:60]
            notes.append(Note(by, text, tuple(moves), bool(each.get("undone"))))
    return tuple(notes)
