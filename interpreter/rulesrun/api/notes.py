"""What players wrote about a game as they played it. A saved game holds them in its `extra`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from typing import Any

from attrs import frozen

from rulesrun.api.match import Match, Played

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
    stored = [
        {"after_move": n.after_move, "by": n.by, "text": n.text, "undone": n.was_undone}
        for n in placed(notes, match)
    ]
    return {KEY: stored} if stored else {}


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
