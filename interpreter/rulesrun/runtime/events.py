"""The record of a game, kept so that it can be told to each player without giving anything away."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable
from typing import Any, Final, Literal

from attrs import field, frozen

from rulesrun.check.typed import ABSENT, ITEM_OF, Type
from rulesrun.runtime.knowledge import known_to
from rulesrun.runtime.machine import Machine
from rulesrun.runtime.program import Program
from rulesrun.syntax.diagnostics import Span
from rulesrun.wording.combos import explain

# A viewer is a seat, None for an onlooker, or EVERYTHING for a host who sees all the cards.
EVERYTHING: Final = "everything"
Viewer = int | Literal["everything"] | None
EVERYONE = -1
_COST_OF_TELLING = 10


def hears(audience: int, viewer: Viewer) -> bool:
    """`audience` has a bit for each seat. Only EVERYONE includes onlookers."""
    if viewer == EVERYTHING or audience == EVERYONE:
        return True
    return isinstance(viewer, int) and bool(audience >> viewer & 1)


@frozen
class Cards:
    """Some cards, each with the audience that knew it at the time, in no telling order."""

    cards: tuple[tuple[str, int], ...]
    # Words to put before them, and what to say instead to someone who knows none of them.
    lead: str = ""
    if_unseen: str | None = None

    def names(self, viewer: Viewer) -> list[str | None]:
        seen: list[str | None] = [name for name, who in self.cards if hears(who, viewer)]
        return seen + [None] * (len(self.cards) - len(seen))

    def text(self, viewer: Viewer) -> str:
        counts = Counter(self.names(viewer))
        unseen = counts.pop(None, 0)
        if not counts and self.if_unseen is not None:
            return self.if_unseen
        parts = [f"{name} x{count}" if count > 1 else str(name) for name, count in counts.items()]
        if unseen:
            noun = "other card" if parts else "card"
            parts.append(
                f"{unseen} {noun}s" if unseen > 1 else "another card" if parts else "a card"
            )
        return self.lead + (listing(parts) or "no cards")


@frozen
class Private:
    """Words for some ears only."""

    words: str
    audience: int
    otherwise: str = ""

    def text(self, viewer: Viewer) -> str:
        return self.words if hears(self.audience, viewer) else self.otherwise


Part = str | Cards | Private


def tell(parts: Iterable[Part], viewer: Viewer) -> str:
    return "".join(part if isinstance(part, str) else part.text(viewer) for part in parts)


@frozen
class Event:
    """One thing that happened. With `audience` 0 it is for statistics, and is told to nobody."""

    kind: str
    span: Span | None
    player: int
    parts: tuple[Part, ...]
    details: dict[str, Any] = field(factory=dict)
    audience: int = EVERYONE

    def is_told_to(self, viewer: Viewer) -> bool:
        return self.audience != 0 and hears(self.audience, viewer)

    def to_dict(self, viewer: Viewer) -> dict[str, Any]:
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


def record(
    m: Machine, kind: str, player: int, *parts: Part, audience: int = EVERYONE, **details: Any
) -> None:
    if m.log is not None:
        m.spend(_COST_OF_TELLING)
        m.log.append(Event(kind, m.program.running_line(), player, parts, details, audience))


def audience_of(m: Machine, seats: Iterable[int]) -> int:
    mask = sum(1 << seat for seat in set(seats))
    return EVERYONE if mask == (1 << len(m.pools)) - 1 else mask


def seen(m: Machine, cards: Iterable[int]) -> Cards:
    faces, seats = m.program.rules.faces, range(len(m.pools))
    public = known_to(m, None)
    told = []
    for card in sorted(cards, key=m.faces.__getitem__):
        who = sum((m.known[seat] >> card & 1) << seat for seat in seats)
        told.append((faces[m.faces[card]].name, EVERYONE if public >> card & 1 else who))
    m.spend(len(told))
    return Cards(tuple(told))


def player_name(seat: int) -> str:
    return "nobody" if seat == ABSENT else f"P{seat + 1}"


def zone_name(program: Program, zone: int, speaker: int = ABSENT) -> str:
    name, owner = program.zone_of[zone].name, program.owner[zone]
    if owner == ABSENT:
        return f"the {name}"
    return f"their {name}" if owner == speaker else f"{player_name(owner)}'s {name}"


def zone_id(program: Program, zone: int) -> dict[str, Any]:
    owner = program.owner[zone]
    return {"name": program.zone_of[zone].name, "owner": None if owner == ABSENT else owner}


def sentence(text: str) -> str:
    """With a capital, and no full stop after a name that ends in its own mark."""
    return text[:1].upper() + text[1 : -1 if text.endswith(("?.", "!.")) else None]


def listing(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def plain_value(program: Program, type: Type, value: Any) -> Any:
    """A counter's value as JSON data."""
    if type is Type.NUMBER:
        return value
    if type is Type.TRUTH:
        return bool(value)
    if value == ABSENT:
        return None
    return player_name(value) if type is Type.PLAYER else program.rules.symbols[value].name


def describe(m: Machine, type: Type, value: Any) -> Part:
    """Any value in words."""
    if type is Type.CARDS:
        return seen(m, value)
    if type is Type.CARD:
        return "nothing" if value == ABSENT else seen(m, (value,))
    if type is Type.COMBO:
        return _describe_combo(m, value)
    if type in ITEM_OF:
        words = [tell([describe(m, ITEM_OF[type], item)], EVERYTHING) for item in value]
        return listing(words) or ("nobody" if type is Type.PLAYERS else "none")
    if type is Type.PLAYER:
        return player_name(value)
    if type is Type.TRUTH:
        return "yes" if value else "no"
    return (
        "nothing"
        if type is not Type.NUMBER and value == ABSENT
        else str(plain_value(m.program, type, value))
    )


def _describe_combo(m: Machine, combo: Any) -> str:
    worth, _, table, cards, recipe = combo
    if table == ABSENT:
        return "no combo"
    combos = m.program.rules.combos[int(table)].table
    if recipe != ABSENT:
        return f"{combos.recipes[recipe].name} {worth}"
    return explain(combos, m.program.solve(table, [m.faces[card] for card in cards]))
