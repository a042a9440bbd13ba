"""Finds choices whose options depend on cards that the chooser can't see."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeGuard

from rulesrun.check.model import Rules, Zone
from rulesrun.check.traffic import card_moves, statements_of, zones_of
from rulesrun.check.typed import Choose, Do, Expr, Require, Statement, Variable, source_zones, walk
from rulesrun.syntax.diagnostics import Span

# For each operation that looks at what cards are: which argument holds them.
_READS = {"by_face": 1, "answers_to": 0, "card_name": 0, "best": 1, "matches": 1, "makes": 1}


def leaky_choices(rules: Rules) -> Iterator[tuple[str, Span, str]]:
    finder = _Finder(rules)
    for routine in rules.routines:
        revealed: set[Zone] = set()
        for line in walk((routine.heading, routine.body)):
            if isinstance(line, Do) and line.op == "reveal":
                revealed |= zones_of(line.args[0], rules)
            if isinstance(line, Choose | Require):
                offered = line.source if isinstance(line, Choose) else line.condition
                for zone in (z for z in finder.zones_read(offered) if z not in revealed):
                    yield (
                        f"What is offered here depends on cards in `{zone.name}` that the player "
                        "can't see, so it gives them away.",
                        line.span,
                        "If they may look, `reveal` the cards to them first. If not, let them "
                        "choose freely and check afterwards with `if`.",
                    )
                    break


class _Finder:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        # A face-down pile is no secret if it is never shuffled and everyone saw what went in.
        self._secret = {
            zone
            for move in card_moves(rules)
            if len(move.sources) < len(rules.zones)
            and any(z.sight != "face up" for z in move.sources)
            for zone in move.to
        }
        for line in statements_of(rules):
            self._secret |= zones_of(line.args[0], rules) if _is_shuffle(line) else frozenset()

    def zones_read(self, value: Expr, is_me_choosing: bool = True) -> Iterator[Zone]:
        lists: dict[Variable, Expr] = {}
        for part in (part for part in walk(value) if isinstance(part, Expr)):
            if len(part.args) > 2 and isinstance(part.args[0], Variable):
                lists[part.args[0]] = part.args[1]
            if part.op == "call":
                function = self._rules.functions[part.args[0]]
                is_mine = is_me_choosing and _is_me(part.args[1])
                yield from self.zones_read(function.value, is_mine)
                if function.parameter and any(_reads(inner) for inner in walk(function.value)):
                    yield from self._unseen(part.args[2], lists, is_me_choosing)
            elif part.op in _READS:
                yield from self._unseen(part.args[_READS[part.op]], lists, is_me_choosing)

    def _unseen(
        self, cards: Expr, lists: dict[Variable, Expr], is_me_choosing: bool
    ) -> Iterator[Zone]:
        if cards.op == "variable":
            cards = lists.get(cards.args[0], cards)
        for place in source_zones(cards, self._rules.functions) or ():
            if place.op == "zone":
                zone, is_mine = place.args[0], is_me_choosing and _is_me(place.args[1])
                is_unseen = {
                    "hidden": zone in self._secret,
                    "face up": False,
                    "seen by owner": not is_mine and not _may_be_me(place.args[1]),
                    "seen by others": is_mine,
                }[zone.sight]
                if is_unseen:
                    yield zone


def _reads(part: Statement | Expr) -> bool:
    return isinstance(part, Expr) and part.op in _READS


def _is_shuffle(line: Statement) -> TypeGuard[Do]:
    return isinstance(line, Do) and line.op == "shuffle"


def _is_me(player: Expr) -> bool:
    return player.op == "variable" and player.args[0].name == "me"


def _may_be_me(player: Expr) -> bool:
    """A value given to a definition or phase could be the chooser."""
    return player.op == "some_player" and player.args[0].op in ("variable", "counter")
