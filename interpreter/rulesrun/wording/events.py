"""The engine's numbered events as sentences."""

from __future__ import annotations

import os
from typing import Any, assert_never

from attrs import field, frozen

from rulesrun.engine import records
from rulesrun.engine.records import EVERYONE, Kind, Shown
from rulesrun.ir.types import ABSENT, Type
from rulesrun.lower.asking import TYPES
from rulesrun.lower.build import Build
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import Span
from rulesrun.wording.glimpses import revealed
from rulesrun.wording.values import (
    Data,
    cards_of,
    describe,
    describe_action,
    item_name,
    plain_value,
    whose,
    zone_id,
    zone_name,
)
from rulesrun.wording.words import (
    EVERYTHING,
    Cards,
    Part,
    Viewer,
    hears,
    listing,
    player_name,
    sentence,
    tell,
)

# An event's kind, its words and its details.
_Told = tuple[str, list[Part], Data]


@frozen
class Event:
    """One thing that happened. With `audience` 0 it is for statistics, and is told to nobody."""

    kind: str
    span: Span | None
    player: int
    parts: tuple[Part, ...]
    details: Data = field(factory=dict)
    audience: int = EVERYONE

    def is_told_to(self, viewer: Viewer) -> bool:
        return self.audience != 0 and hears(self.audience, viewer)

    def to_dict(self, viewer: Viewer) -> Data:
        told: dict[str, Any] = {
            "kind": self.kind,
            "player": None if self.player == ABSENT else self.player,
            "text": sentence(tell(self.parts, viewer)),
        }
        for key, value in self.details.items():
            told[key] = value.names(viewer) if isinstance(value, Cards) else value
        # Which line ran can depend on hidden cards, so only a host is told.
        if viewer == EVERYTHING and self.span:
            told["rule"] = f"{os.path.basename(self.span.source.path)}:{self.span.line}"
        return told


def worded(build: Build, event: records.Event) -> Event:
    player = event.player
    if event.kind == Kind.COUNTER:
        counter = build.numbering.counters[event.numbers[0]]
        player = event.numbers[0] - counter.base if counter.holder == "player" else ABSENT
    kind, parts, details = _told(build, Kind(event.kind), player, event.numbers, event.shown)
    span = None if event.line == ABSENT else build.event_spans[event.line]
    return Event(kind, span, player, tuple(parts), details, event.audience)


def fact(build: Build, zone: int, name: int, has: int) -> str:
    amount = "at least one" if has else "no"
    return f"{zone_name(build, zone)} has {amount} {build.rules.symbols[name].name}"


def _told(build: Build, kind: Kind, seat: int, numbers: list[int], shown: list[Shown]) -> _Told:
    rules, who, first = build.rules, player_name(seat), numbers[0] if numbers else ABSENT
    match kind:
        case Kind.MOVE:
            return _move(build, seat, cards_of(rules, shown[0]), *numbers)
        case Kind.SWAP:
            return "swap", [f"Two cards in {zone_name(build, first)} change places."], {}
        case Kind.SHUFFLE:
            text = f"{zone_name(build, first)} is shuffled."
            return "shuffle", [text], {"zone": zone_id(build, first)}
        case Kind.REVEAL:
            return _reveal(build, first, cards_of(rules, shown[0]), shown[1].items)
        case Kind.TURN_OVER:
            card, way = cards_of(rules, shown[0]), "up" if numbers[1] else "down"
            words: list[Part] = [card, f" is turned face {way} in {zone_name(build, first)}."]
            return "turn over", words, {"cards": card, "zone": zone_id(build, first)}
        case Kind.GLIMPSE:
            return "clue", revealed(build, numbers, shown), {"zone": zone_id(build, first)}
        case Kind.CLUE:
            return "clue", [fact(build, *numbers) + "."], {}
        case Kind.TURN:
            return "turn", [f"{who}'s turn."], {"number": first}
        case Kind.SKIPPED:
            return "order", [f"{who}'s turn is skipped."], {}
        case Kind.OUT:
            return "order", [f"{who} is out."], {}
        case Kind.BACK_IN:
            return "order", [f"{who} is back in."], {}
        case Kind.EXTRA_TURN:
            return "order", [f"{who} gets an extra turn."], {}
        case Kind.REVERSED:
            return "order", ["The order of play is reversed."], {}
        case Kind.FINAL_ROUND:
            return "final round", ["The final round begins: everyone has one more turn."], {}
        case Kind.PHASE:
            return "phase", [rules.routines[first].name], {"name": rules.routines[first].name}
        case Kind.SAY:
            return "say", _said(build, first, shown), {}
        case Kind.COUNTER:
            return _counter(build, seat, shown, *numbers)
        case Kind.CHOICE:
            return "choice", [f"{who} chooses ", describe(build, TYPES[first], shown[0]), "."], {}
        case Kind.ACTION:
            return _announcement(build, seat, shown, *numbers)
        case Kind.CANCEL | Kind.REDIRECT:
            return _answer(build, seat, shown, *numbers)
        case Kind.AMEND:
            _, status, actor = numbers
            action = describe_action(build, rules.routines[first], actor, status, shown)
            return "amend", ["It is now: ", *action, "."], {}
        case Kind.FIZZLE:
            return "fizzle", [f"{whose(rules.routines[first], seat)} has no effect."], {}
        case Kind.TOO_LONG:
            text = f"The rest goes untold: a game's record holds {limits.EVENTS:,} events."
            return "say", [text], {}
        case Kind.TRIGGER:
            return "trigger", [], {"name": rules.routines[first].name, "routine": first}
        case Kind.COMBO:
            combos = rules.combos[first]
            return (
                "combo",
                [],
                {"table": combos.name, "name": combos.table.recipes[numbers[1]].name},
            )
    assert_never(kind)


def _move(build: Build, seat: int, cards: Cards, source: int, to: int) -> _Told:
    if source == build.program.unmade:
        verb = " is" if len(cards.cards) == 1 else " are"
        made: list[Part] = [cards, f"{verb} created in {zone_name(build, to)}."]
        return "create", made, {"cards": cards, "to": zone_id(build, to)}
    route = f" from {zone_name(build, source, seat)} to {zone_name(build, to, seat)}."
    if source == to:
        route = f" to another place in {zone_name(build, to, seat)}."
    details = {"cards": cards, "source": zone_id(build, source), "to": zone_id(build, to)}
    if seat == ABSENT:
        return "move", [cards, (" goes" if len(cards.cards) == 1 else " go") + route], details
    verb = " gets " if build.program.zones[source].owner == ABSENT else " moves "
    return "move", [player_name(seat) + verb, cards, route], details


def _reveal(build: Build, zone: int, cards: Cards, seats: list[int]) -> _Told:
    is_public = len(set(seats)) == build.rules.players
    who = "Everyone" if is_public else listing([player_name(seat) for seat in seats])
    verb = "sees" if is_public or len(seats) < 2 else "see"
    parts: list[Part] = [f"{who or 'Nobody'} {verb} ", cards, f" in {zone_name(build, zone)}."]
    return "reveal", parts, {"cards": cards, "zone": zone_id(build, zone)}


def _said(build: Build, text: int, values: list[Shown]) -> list[Part]:
    template = build.rules.texts[text]
    parts: list[Part] = [template.pieces[0]]
    for type, value, piece in zip(template.types, values, template.pieces[1:], strict=True):
        parts += [describe(build, type, value), piece]
    return parts


def _counter(build: Build, seat: int, card: list[Shown], slot: int, value: int, zone: int) -> _Told:
    rules, counter = build.rules, build.numbering.counters[slot]
    owners = [] if seat == ABSENT else [player_name(s) for s in rules.holders(counter, seat)]
    holder: list[Part] = [f"{listing(owners)}'s "] if owners else []
    if card:
        holder = [cards_of(rules, card[0]), f" in {zone_name(build, zone)} has "]
    parts = [*holder, f"{counter.name}: ", item_name(rules, counter.type, value), "."]
    return (
        "counter",
        parts,
        {"name": counter.name, "value": plain_value(rules, counter.type, value)},
    )


def _announcement(
    build: Build, seat: int, shown: list[Shown], number: int, status: int, answered: int, rival: int
) -> _Told:
    routines, (card, *given) = build.rules.routines, shown
    routine = routines[number]
    parts = describe_action(build, routine, seat, status, given)
    if routine.kind == "reaction":
        parts += [" in answer to ", whose(routines[answered], rival)]
    return routine.kind, [*parts, "."], {"name": routine.name, "cards": cards_of(build.rules, card)}


def _answer(
    build: Build,
    seat: int,
    new: list[Shown],
    reaction: int,
    answered: int,
    rival: int,
    target: int = ABSENT,
) -> _Told:
    action = build.rules.routines[answered]
    one, other = whose(build.rules.routines[reaction], seat), whose(action, rival)
    if not new:
        return "cancel", [f"{one} cancels {other}."], {"name": action.name}
    parts: list[Part] = [f"{one} redirects {other} to ", describe(build, Type.TARGET, new[0]), "."]
    return "redirect", parts, {"name": action.name, "target": None if target == ABSENT else target}
