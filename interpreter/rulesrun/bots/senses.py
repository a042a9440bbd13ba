"""Finds in a game's rules what `expert` can notice: its definitions, counters and columns."""

from __future__ import annotations

from collections.abc import Hashable

from rulesrun.check.context import Definition
from rulesrun.engine.bots.expert import senses
from rulesrun.engine.bots.expert.senses import Dial, Measure, Senses
from rulesrun.ir.rules import Rules
from rulesrun.ir.things import Column, Holder
from rulesrun.ir.types import Type
from rulesrun.ir.values import Function
from rulesrun.lower.build import Build

# Each thing noticed slows every playout, so only the first few of each kind are.
_MOST_OF_A_KIND = 8
# With few faces, every pair is learnt by itself. With very many, a table of pairs is too large.
_FEW_FACES, _MANY_FACES = 30, 200
_NEAR = 3
_NUMBERS = (Type.NUMBER, Type.TRUTH)


def senses_in(build: Build) -> Senses:
    rules = build.rules
    assert rules.winners
    found = dict.fromkeys(d for d in rules.mentions.values() if isinstance(d, Definition))
    definitions = [f for d in found for f in d.checked.values() if f and f.id < rules.winners.id]
    definitions.sort(key=lambda f: f.id)

    def about(*types: Type | None) -> list[Function]:
        return [
            function
            for function in definitions
            if (function.parameter and function.parameter.type) in types
            and function.value.type in (*_NUMBERS, Type.COMBO)
        ]

    of_cards = [f for f in about(Type.CARD) if _secrecy(f) != senses.HIDDEN]
    of_piles = [f for f in about(Type.CARDS, Type.ZONE) if f.value.type in _NUMBERS]
    columns = _telling_columns(rules)
    numeric = [column for column in columns if column.type in _NUMBERS][:_MOST_OF_A_KIND]
    named = [column for column in columns if column.type is Type.NAME][:_MOST_OF_A_KIND]
    faces = range(len(rules.faces))
    return Senses(
        is_awake=True,
        of_cards=[_measure(build, function) for function in of_cards[:_MOST_OF_A_KIND]],
        of_seats=[_measure(build, f) for f in about(Type.PLAYER, None)[:_MOST_OF_A_KIND]],
        of_piles=[
            build.module.names[f"f{function.id}"]
            for function in of_piles[:2]
            if function.parameter and function.parameter.type is Type.CARDS
        ],
        card_tests=[_measure(build, function) for function in rules.card_tests[:2]],
        table_dials=_dials(rules, "table"),
        seat_dials=_dials(rules, "player"),
        card_dials=_dials(rules, "card"),
        labels=[[c.values[face] or 0 for c in named] for face in faces],
        amounts=[[_scaled(column, face) for column in numeric] for face in faces],
        numbers=[[int(c.values[face] or 0) for c in numeric] for face in faces],
        likeness=_likeness(rules, named, numeric),
        advice=[_measure(build, function) for function in rules.advice],
        zone_kinds=[rules.zones.index(zone) for zone, _ in build.numbering.zones],
    )


def _measure(build: Build, function: Function) -> Measure:
    work = build.module.names[f"f{function.id}"]
    is_combo = function.value.type is Type.COMBO
    return Measure(_secrecy(function), None if is_combo else work, work if is_combo else None)


def _secrecy(function: Function) -> int:
    sights = {zone.sight for zone in function.zones_read}
    if sights <= {"face up"}:
        return senses.PUBLIC
    return senses.PRIVATE if sights <= {"face up", "seen by owner"} else senses.HIDDEN


def _dials(rules: Rules, holder: Holder) -> list[Dial]:
    holds = dict.fromkeys(_NUMBERS, senses.AMOUNT) | {
        Type.NAME: senses.LABEL,
        Type.PLAYER: senses.SEAT,
    }
    counters = [c for c in rules.counters if c.holder == holder and c.type in holds]
    return [Dial(counter.base, holds[counter.type]) for counter in counters[: 2 * _MOST_OF_A_KIND]]


def _telling_columns(rules: Rules) -> list[Column]:
    """Those that tell cards apart, but for any that groups them just as an earlier one does."""
    by_grouping: dict[Hashable, Column] = {}
    for key, column in rules.columns.items():
        groups = tuple(map(column.values.index, column.values))
        is_name = column.type is Type.NAME
        if any(groups) and not (is_name and groups == tuple(range(len(groups)))) and key != "count":
            by_grouping.setdefault(groups if is_name else column.values, column)
    return list(by_grouping.values())


def _scaled(column: Column, face: int) -> float:
    values = [value or 0 for value in column.values]
    return 2 * (values[face] - min(values)) / max(1, max(values) - min(values)) - 1


def _likeness(rules: Rules, named: list[Column], numeric: list[Column]) -> list[list[int]]:
    """Two pairs are alike if they share the same names, and differ alike in their first number."""
    faces = range(len(rules.faces))
    if len(faces) > _MANY_FACES:
        return []

    def relation(one: int, other: int) -> Hashable:
        if len(faces) <= _FEW_FACES:
            return one, other
        gaps = [(c.values[one] or 0) - (c.values[other] or 0) for c in numeric[:1]]
        same = [column.values[one] == column.values[other] for column in named]
        return one == other, *same, *[max(-_NEAR, min(gap, _NEAR)) for gap in gaps]

    numbers: dict[Hashable, int] = {}
    return [[numbers.setdefault(relation(a, b), len(numbers)) for b in faces] for a in faces]
