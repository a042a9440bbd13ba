"""The names that a test may write in a move."""

from __future__ import annotations

import re

from rulesrun.ir.rules import Rules
from rulesrun.ir.things import Named
from rulesrun.syntax.words import fold

_ANSWERS = ("Done", "Decline", "Yes", "No", "Best", "A hidden card")
_PIECE = re.compile(r"'s\b|[\w-]+|[^\s,:()]")
# What a label puts between names.
_FILLER = re.compile(r"'s|a|card|from|in|of|on|no|not|nobody|nothing|true|false|none|x[0-9]+")
_NUMBER = re.compile(r"-?[0-9]+")


class MoveWords:
    def __init__(self, rules: Rules) -> None:
        actions = [routine for routine in rules.routines if routine.kind in ("action", "reaction")]
        things: tuple[Named, ...] = (*actions, *rules.symbols, *rules.zones, *rules.rows)
        self.known = [thing.name for thing in things]
        self.known += [group for action in actions for group in action.groups]
        self.known += [text.pieces[0] for text in rules.texts]
        self.known += [f"P{seat + 1}" for seat in range(rules.players)]
        self.known += _ANSWERS
        self.known += ["Free" for table in rules.combos if table.is_in_cells]
        marks = [counter.name for counter in rules.counters if counter.holder == "card"]
        self._by_pieces = {_pieces(name): fold(name) for name in (*marks, *self.known)}
        self._longest = max(map(len, self._by_pieces))
        self._keys = set(map(fold, self.known))

    def is_name(self, text: str) -> bool:
        return fold(text) in self._keys

    def names_in(self, text: str) -> list[str] | None:
        """The names and numbers in a label, folded. None if it holds a word that the game lacks."""
        pieces, names = _pieces(text), []
        while pieces:
            sizes = range(min(len(pieces), self._longest), 0, -1)
            size = next((size for size in sizes if pieces[:size] in self._by_pieces), 0)
            if size or _NUMBER.fullmatch(pieces[0]):
                names.append(self._by_pieces[pieces[:size]] if size else pieces[0])
            elif not _FILLER.fullmatch(pieces[0]):
                return None
            pieces = pieces[size or 1 :]
        return names


def _pieces(text: str) -> tuple[str, ...]:
    return tuple(_PIECE.findall(fold(text)))
