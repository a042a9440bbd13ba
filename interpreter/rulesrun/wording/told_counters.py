"""Tells a run of changes to counters by how it ends."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.ir.rules import Rules
from rulesrun.wording.plain import spaced
from rulesrun.wording.told import Line
from rulesrun.wording.values import Data, plain_value
from rulesrun.wording.words import listing, sentence


def counter_lines(rules: Rules, run: list[Data]) -> Iterator[Line]:
    counters = {counter.name: counter for counter in rules.counters}
    by_name: dict[str, dict[object, Data]] = {}
    for event in run:
        holder, _, value = event["text"].removesuffix(".").rpartition(f"{event['name']}: ")
        holder = holder.removesuffix(" has ").removesuffix("'s ")
        if not holder:
            value = event["text"].removesuffix(".").partition(": ")[2]
        # Twin cards read alike, so each of their changes counts.
        key = event["entry"] if counters[event["name"]].holder == "card" else holder
        by_name.setdefault(event["name"], {})[key] = event | {"holder": holder, "words": value}
    for name, latest in by_name.items():
        changes, counter = list(latest.values()), counters[name]
        first = plain_value(rules, counter.type, counter.initial)
        is_reset = changes[1:] and all(change["value"] == first for change in changes)
        if not (is_reset and counter.holder == "player" and by_name.keys() - {name}):
            words = _in_words(spaced(name), changes, counter.holder, rules.players)
            yield Line.of(changes, sentence(words + "."))


def _in_words(name: str, changes: list[Data], holder: str, players: int) -> str:
    first = changes[0]
    if holder == "table":
        return f"{name}: {first['words']}" if first["value"] is not True else name
    is_alike = len({change["words"] for change in changes}) == 1
    is_everyone = is_alike and holder == "player" and len(changes) == players > 1
    if all(isinstance(change["value"], bool) for change in changes):
        told = []
        for value, state in ((True, name), (False, f"no longer {name}")):
            if holders := [change["holder"] for change in changes if change["value"] is value]:
                who = "everyone" if is_everyone else _together(holders)
                told.append(f"{who} {'are' if holders[1:] and not is_everyone else 'is'} {state}")
        return ", and ".join(told)
    if holder == "card":
        return "; ".join(f"{c['holder']}: {name} {c['words']}" for c in changes)
    if is_everyone or not changes[1:]:
        return f"{'everyone' if is_everyone else first['holder']}'s {name}: {first['words']}"
    return f"{name}: " + ", ".join(f"{change['holder']} {change['words']}" for change in changes)


def _together(holders: list[str]) -> str:
    """`Knight and Squire in P1's field`."""
    parts = [holder.rpartition(" in ") for holder in holders]
    if len({place for _, _, place in parts}) == 1 and parts[0][0]:
        return f"{listing([card for card, _, _ in parts])} in {parts[0][2]}"
    return listing(holders)
