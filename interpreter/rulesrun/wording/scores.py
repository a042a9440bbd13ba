"""How a player came by their score."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from rulesrun.engine.machine import Machine
from rulesrun.ir import lists, things, values
from rulesrun.ir.declaring import Expr, Statement, walk
from rulesrun.ir.reading import zones_of
from rulesrun.ir.types import ABSENT, ME, Type
from rulesrun.lower.build import Build
from rulesrun.wording.events import Event
from rulesrun.wording.peeking import Peek
from rulesrun.wording.plain import spaced
from rulesrun.wording.words import EVERYTHING

_SIGNS = {values.Add: "+", values.Subtract: "-", values.Multiply: "\u00d7", values.Divide: "\u00f7"}
_MOST_PARTS = 12
_DEEPEST = 8


class ScoreTeller:
    def __init__(self, build: Build, m: Machine, log: Sequence[Event]) -> None:
        self._rules = build.rules
        self._m = m
        self._log = log
        self._peek = Peek(build, m, EVERYTHING)
        self._names = {
            function: spaced(thing.name)
            for thing in self._rules.mentions.values()
            for function in getattr(thing, "checked", {}).values()
        }

    def how(self, seat: int) -> str:
        """Empty if there is no more to say than the number."""
        if self._rules.score is None:
            return ""
        value = self._opened(self._rules.score.value, seat)
        if isinstance(value, values.CounterOf):
            return self._history(value.counter, self._peek.value(value.holder, seat))
        words = self._words(value, seat, 0)
        return "" if words.lstrip("-").isdigit() else words

    def _opened(self, value: Expr, seat: int) -> Expr:
        """Looks inside the player's own definitions, and takes the branch that applies."""
        match value:
            case values.Evaluate(function=function, me=me) if not function.parameter:
                if not function.uses_me or self._peek.value(me, seat) == seat:
                    return self._opened(function.value, seat)
            case values.Evaluate(function=function, given=given) if function.parameter:
                if given.type is Type.PLAYER and self._peek.value(given, seat) == seat:
                    return self._opened(_for_me(function), seat)
            case values.Either(test=test, then=then, otherwise=otherwise):
                return self._opened(then if self._peek.value(test, seat) else otherwise, seat)
        return value

    def _words(self, whole: Expr, seat: int, depth: int) -> str:
        value, number = self._opened(whole, seat), self._peek.value(whole, seat)
        name = self._names.get(whole.function, "") if isinstance(whole, values.Evaluate) else ""
        parts = ""
        match value:
            case values.Add() | values.Subtract() | values.Multiply() | values.Divide() if (
                depth < _DEEPEST
            ):
                left, right = (self._words(part, seat, depth + 1) for part in value.operands())
                parts = f"{left} {_SIGNS[type(value)]} {right}"
                if not name and isinstance(value, values.Add) and depth == 1:
                    return parts
            case lists.Total(items=items) if items.type is Type.CARDS:
                name, parts = name or self._place(items), self._cards(value, seat)
                if not depth:
                    return f"{name}: {parts}" if name and parts else parts
            case values.ComboWorth(combo=combo):
                parts = self._peek.in_words(Type.COMBO, self._peek.value(combo, seat))
            case lists.Count(items=items) if items.type is Type.CARDS and not name:
                place = self._place(items)
                return f"{number} card{'s' * (number != 1)}" + f" in {place}" * bool(place)
            case values.CounterOf(counter=counter):
                name = name or spaced(counter.name)
        if not depth:
            return parts or str(number)
        return f"{name} {number}".strip() + f" ({parts})" * bool(parts)

    def _place(self, cards: Expr) -> str:
        zones = zones_of(cards, self._rules)
        return spaced(next(iter(zones)).name) if len(zones) == 1 else ""

    def _cards(self, total: lists.Total, seat: int) -> str:
        cards = self._peek.value(total.items, seat) or []
        worths = self._peek.value(lists.Map(total.item, total.items, total.each), seat) or []
        names = [self._rules.faces[self._m.faces[card]].name for card in cards]
        kinds = Counter(pair for pair in zip(worths, names, strict=False) if pair[0])
        by_worth: dict[int, list[tuple[str, int]]] = {}
        for (worth, name), count in sorted(kinds.items(), key=lambda item: -item[0][0]):
            by_worth.setdefault(worth, []).append((name, count))
        parts = []
        for worth, alike in by_worth.items():
            if len(alike) > 3 or (len(kinds) > _MOST_PARTS and alike[1:]):
                alike = [("cards", sum(count for _, count in alike))]
            for name, count in alike:
                parts.append(f"{name} {worth}" if count == 1 else f"{count} {name} at {worth}")
        return ", ".join(parts)

    def _history(self, counter: things.Counter, holder: int) -> str:
        """What each phase or action added to a counter; or each change, if one made them all."""
        homes = {
            line.span: routine.name
            for routine in self._rules.routines
            for line in walk((routine.heading, routine.body))
            if isinstance(line, Statement) and routine.kind != "play"
        }
        value, changes = counter.initial, []
        for event in self._log:
            is_theirs = event.kind == "counter" and event.player in (holder, ABSENT)
            if is_theirs and event.details["name"] == counter.name and event.span:
                changes.append((homes.get(event.span, ""), event.details["value"] - value))
                value = event.details["value"]
        if value != self._m.values[counter.base + holder * (counter.holder == "player")]:
            return ""
        sums: dict[str, int] = {}
        for home, change in changes:
            sums[home] = sums.get(home, 0) + change
        parts = [f"{home or 'otherwise'} {change:+}" for home, change in sums.items() if change]
        if len(sums) == 1:
            parts = [f"{change:+}" for _, change in changes] if len(changes) <= _MOST_PARTS else []
        parts = [f"{counter.initial} at the start"] * bool(counter.initial and parts) + parts
        return ", ".join(parts) if parts[1:] else ""


def _for_me(function: values.Function) -> Expr:
    """A definition of a player, as if it were written about `me`."""

    def swapped(part: Expr) -> Expr:
        is_player = values.is_variable(part, function.parameter)
        return values.Read(ME) if is_player else part.rewritten(swapped)

    return swapped(function.value)
