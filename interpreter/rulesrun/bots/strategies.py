"""A game's declared strategies, put as the engine takes them."""

from __future__ import annotations

from rulesrun.engine import tables
from rulesrun.engine.bots.leanings import Leaning
from rulesrun.ir.strategies import Strategy
from rulesrun.ir.types import ABSENT, Type
from rulesrun.ir.values import Function
from rulesrun.lower.build import Build

_RATED = {
    Type.CARD: tables.CARDS,
    Type.PLAYER: tables.PLAYERS,
    Type.NUMBER: tables.NUMBERS,
    Type.NAME: tables.NAMES,
}


def leanings_of(strategy: Strategy, build: Build) -> list[Leaning]:
    def test(function: Function | None) -> int:
        return build.tests.index(function) if function else ABSENT

    return [
        Leaning(
            each.sign,
            [action.id for action in each.actions],
            each.is_about_declining,
            test(each.rating),
            _RATED[each.rating.parameter.type] if each.rating and each.rating.parameter else ABSENT,
            each.is_preference,
            [routine.id for routine in each.during],
            test(each.condition),
        )
        for each in strategy.leanings
    ]
