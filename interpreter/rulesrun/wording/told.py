"""What the parts of a story share. Each works on events as one viewer was told them, so the story
holds nothing that the viewer's events don't."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from attrs import define, field

from rulesrun.engine.records import EVERYONE
from rulesrun.wording.values import Data
from rulesrun.wording.words import Cards, listing, player_name


@define
class Line:
    """One or more events, in a sentence or two."""

    # That of its first event. A whole turn or phase on one line is a `passage`.
    kind: str
    text: str
    # Its first event's place in the log.
    entry: int
    player: int | None = None
    cards: list[str] = field(factory=list)
    # Whether it stands under the heading of a turn or phase.
    is_nested: bool = False

    @classmethod
    def of(cls, events: Sequence[Data], text: str, kind: str = "") -> Line:
        first, players = events[0], {event["player"] for event in events}
        cards = [name for event in events for name in event.get("cards", ()) if name]
        player = first["player"] if len(players) == 1 else None
        return cls(kind or first["kind"], text, first["entry"], player, cards)

    def add(self, other: Line, joint: str = " ") -> None:
        self.text += joint + other.text
        self.cards = self.cards + other.cards


def named(cards: Iterable[str | None]) -> str:
    return Cards(tuple((name or "", EVERYONE if name else 0) for name in cards)).text(None)


def subject(seats: Sequence[int], players: int, verb: str) -> str:
    """`P1 draws`, `P1 and P2 each draw` or `Everyone draws`."""
    if len(seats) == 1 or len(seats) == players > 2:
        return f"{'Everyone' if seats[1:] else player_name(seats[0])} {verb}s"
    return f"{listing([player_name(seat) for seat in seats])} each {verb}"
