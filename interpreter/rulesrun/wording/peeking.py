"""Works out a designer's values for one viewer, without a trace and without giving a card away."""

from __future__ import annotations

import copy
from typing import Any

from rulesrun.engine import events, tables
from rulesrun.engine.machine import OVER, Machine, begin_peeking
from rulesrun.engine.records import Frame, Shown
from rulesrun.ir.declaring import Expr
from rulesrun.ir.steps import Routine
from rulesrun.ir.teaching import Wording
from rulesrun.ir.types import ABSENT, ITEM_OF, Type
from rulesrun.lower.build import Build
from rulesrun.subset import Fault
from rulesrun.wording.values import describe
from rulesrun.wording.words import EVERYTHING, Viewer, tell

UNKNOWN = "?"


class Unseen(Exception):
    """Something that the viewer does not know was looked at."""


class Guarded(list[Any]):
    """A list that raises Unseen when certain of its places are read."""

    def __init__(self, items: list[Any], hidden: set[int]) -> None:
        super().__init__(items)
        self._hidden = hidden

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, int) and place in self._hidden:
            raise Unseen
        return super().__getitem__(place)


def is_among(viewer: Viewer, seats: int) -> bool:
    eyes = 1 << viewer if isinstance(viewer, int) else tables.ONLOOKERS
    return viewer == EVERYTHING or bool(seats & eyes)


def unseen_cards(m: Machine, viewer: Viewer) -> set[int]:
    eyes = 1 << viewer if isinstance(viewer, int) else tables.ONLOOKERS
    return {card for card, who in enumerate(m.known) if not who & eyes and viewer != EVERYTHING}


def unseen_slots(m: Machine, viewer: Viewer) -> set[int]:
    """Those of other players' own counters, until the game is over."""
    if not m.program.has_private_counters or m.pause == OVER:
        return set()
    slots = enumerate(m.program.audiences)
    return {slot for slot, seats in slots if seats and not is_among(viewer, seats)}


class Peek:
    """One viewer's look at a paused table."""

    def __init__(self, build: Build, m: Machine, viewer: Viewer) -> None:
        self._build = build
        self._m = m
        self._viewer = viewer
        self._guarded = copy.copy(m)
        self._guarded.faces = Guarded(m.faces, unseen_cards(m, viewer))
        if slots := unseen_slots(m, viewer):
            self._guarded.values = Guarded(m.values, slots)
        zones = enumerate(m.program.zones)
        if uncounted := {n for n, zone in zones if not is_among(viewer, zone.size_known_to)}:
            self._guarded.zones = Guarded(m.zones, uncounted)
        self._guarded.is_recording = False

    def value(
        self, value: Expr, me: int, routine: Routine | None = None, frame: Frame | None = None
    ) -> Any:
        """None if it rests on a card that the viewer can't see, or makes no sense just now."""
        begin_peeking(self._guarded)
        try:
            return self._build.reader(value, routine)(self._guarded, frame, me)
        except (Unseen, Fault):
            return None

    def in_words(self, type: Type, value: Any) -> str:
        if value is None:
            return UNKNOWN
        return tell(
            [describe(self._build, type, self._shown(type, value))], self._viewer, with_asides=True
        )

    def text(self, wording: Wording, me: int = ABSENT, frame: Frame | None = None) -> str:
        words = wording.pieces[0]
        for value, piece in zip(wording.values, wording.pieces[1:], strict=True):
            words += self.in_words(value.type, self.value(value, me, wording.routine, frame))
            words += piece
        return words

    def _shown(self, type: Type, value: Any) -> Shown:
        items, kind = (value, ITEM_OF[type]) if type in ITEM_OF else ([value], type)
        if kind is Type.CARD:
            return events.show_cards(self._m, [card for card in items if card != ABSENT])
        return (
            events.show_combos(self._m, items) if kind is Type.COMBO else events.show_items(items)
        )
