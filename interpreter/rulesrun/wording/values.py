"""Zones, values and actions in words."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import and_
from typing import Any

from attrs import evolve

from rulesrun.engine import combos
from rulesrun.engine.machine import Machine
from rulesrun.engine.records import CANCELLED, EVERYONE, Combo, Shown
from rulesrun.ir.rules import Rules
from rulesrun.ir.steps import Routine
from rulesrun.ir.types import ABSENT, ITEM_OF, Type
from rulesrun.lower.build import Build
from rulesrun.wording.combos import deciding_ranks, explain
from rulesrun.wording.words import Cards, Part, Private, WithAside, listing, player_name, tell

Data = dict[str, Any]
_WITH_CARDS = (Type.CARD, Type.CARDS, Type.TARGET, Type.TARGETS)


def zone_name(build: Build, number: int, speaker: int = ABSENT) -> str:
    zone, owner = build.numbering.zones[number]
    if owner == ABSENT:
        return zone.name if zone.row and zone.row.type is Type.NUMBER else f"the {zone.name}"
    return f"their {zone.name}" if owner == speaker else f"{player_name(owner)}'s {zone.name}"


def zone_id(build: Build, number: int) -> Data:
    zone, owner = build.numbering.zones[number]
    return {"name": zone.name, "owner": None if owner == ABSENT else owner}


def plain_value(rules: Rules, type: Type, value: int) -> int | bool | str | None:
    """A counter's value as JSON data."""
    if type is Type.NUMBER:
        return value
    if type is Type.TRUTH:
        return bool(value)
    if value == ABSENT:
        return None
    return player_name(value) if type is Type.PLAYER else rules.symbols[value].name


def tokens_on(build: Build, m: Machine, card: int) -> dict[str, int | bool | str | None]:
    """The card's shown counters that are not as they started."""
    return {
        counter.name: plain_value(build.rules, counter.type, m.values[counter.base + card])
        for counter in build.numbering.card_counters
        if m.values[counter.base + card] != counter.initial
    }


def cards_of(rules: Rules, shown: Shown) -> Cards:
    pairs = sorted(zip(shown.items, shown.knowers, strict=False), key=lambda pair: pair[0])
    players = ((player_name(seat), EVERYONE) for seat in shown.items[len(pairs) :])
    return Cards((*((rules.faces[face].name, who) for face, who in pairs), *players))


def describe(build: Build, type: Type, shown: Shown) -> Part:
    """Any value in words."""
    if type in _WITH_CARDS:
        return cards_of(build.rules, shown) if shown.items or type is Type.CARDS else "nothing"
    if type in (Type.ZONE, Type.ZONES):
        return listing([zone_name(build, zone) for zone in shown.items if zone != ABSENT]) or "none"
    words = [_combo(build, combo) for combo in shown.combos]
    if type is Type.COMBO and (ranks := _ranks(build, shown.combos[0])):
        return WithAside(words[0], Private(f" ({ranks})", reduce(and_, shown.knowers, EVERYONE)))
    words += [item_name(build.rules, ITEM_OF.get(type, type), item) for item in shown.items]
    return listing(words) or ("nobody" if type is Type.PLAYERS else "none")


def item_name(rules: Rules, type: Type, value: int) -> str:
    """A number, a yes or no, a player or a name."""
    if type is Type.PLAYER:
        return player_name(value)
    if type is Type.TRUTH:
        return "yes" if value else "no"
    plain = plain_value(rules, type, value)
    return "nothing" if plain is None else str(plain)


def whose(routine: Routine, seat: int) -> str:
    return routine.name if seat == ABSENT else f"{player_name(seat)}'s {routine.name}"


def describe_action(
    build: Build, routine: Routine, seat: int, status: int, given: Sequence[Shown]
) -> list[Part]:
    """`P1 plays Steal on P2, Coin`, or `P1: Buy Coin`."""
    who = "" if seat == ABSENT else player_name(seat) + (" plays " if routine.played else ": ")
    parts: list[Part] = [who + routine.name]
    if any(variable.type is Type.ZONE for variable in routine.parameters):
        return parts
    secrets = {choice.variable for choice in routine.choices if choice.is_secret}
    for index, (variable, shown) in enumerate(zip(routine.given, given, strict=False)):
        type = variable.type
        is_absent = shown.items == ([] if type in (Type.CARD, Type.TARGET) else [ABSENT])
        if is_absent and status == CANCELLED and type is not Type.NUMBER:
            break
        is_aimed = routine.played and type in (Type.PLAYER, Type.TARGET, Type.TARGETS)
        joint = ", " if index else " on " if is_aimed else " "
        joint = (
            " to "
            if type is Type.ZONE and index and routine.given[index - 1].type in _WITH_CARDS
            else joint
        )
        if type in (*_WITH_CARDS, Type.COMBO) and not is_absent:
            place = (
                shown.zone != ABSENT and f"card {shown.position} of {zone_name(build, shown.zone)}"
            )
            unseen = f"{joint}{place}" if place else ""
            words: list[Part] = [evolve(cards_of(build.rules, shown), lead=joint, if_unseen=unseen)]
        else:
            words = [joint, describe(build, type, shown)]
        is_private = variable in secrets and seat != ABSENT
        parts += [Private(tell(words, seat), 1 << seat)] if is_private else words
    return parts


def _combo(build: Build, combo: Combo) -> str:
    if combo.table == ABSENT:
        return "no combo"
    table = build.rules.combos[combo.table].table
    if combo.recipe != ABSENT:
        name = table.recipes[combo.recipe].name
        return name if build.rules.combos[combo.table].is_in_cells else f"{name} {combo.worth}"
    return explain(table, combos.solve(build.program.combos[combo.table], combo.cards))


def _ranks(build: Build, combo: Combo) -> str:
    if combo.table == ABSENT or combo.recipe != ABSENT:
        return ""
    table = build.rules.combos[combo.table].table
    if table.mode != "single" or table.ties is None:
        return ""
    return deciding_ranks(
        table, combos.solve(build.program.combos[combo.table], combo.cards), build.rules
    )
