"""Items are the things that can go with winning: cards, where cards go, combos and rules."""

from __future__ import annotations

from attrs import define

from rulesrun.engine.machine import Program
from rulesrun.engine.records import Event, Kind
from rulesrun.engine.tables import ABSENT, BOX
from rulesrun.syntax import limits

# A sighting is one number. From the low bits up it holds a bit for each seat that an item came up
# for in a game, how many times it came up, and the item.
_TIMES_SHIFT = limits.PLAYERS
_ITEM_SHIFT = _TIMES_SHIFT + 22
# What a zone is to its owner. Cards in a pack that is passed round, or in a pile that they draw
# from unseen, have not come up for them yet.
PLAIN, PACK, PILE = range(3)


def item_of(sighting: int) -> int:
    return sighting >> _ITEM_SHIFT


def times_of(sighting: int) -> int:
    return sighting % (1 << _ITEM_SHIFT) >> _TIMES_SHIFT


def seats_of(sighting: int) -> int:
    return sighting % (1 << _TIMES_SHIFT)


@define(eq=False)
class Catalogue:
    """How items are numbered. A card has the number of its face."""

    size: int
    # ABSENT for a routine that is no item.
    of_routine: list[int]
    of_recipe: list[list[int]]
    # By zone: the item for the first face going there. The other faces follow.
    of_zone: list[int]
    roles: list[int]


@define(eq=False)
class Spotter:
    catalogue: Catalogue
    # By item, its sighting in the game at hand. Between games they are all 0.
    sightings: list[int]

    def spot(self, program: Program, log: list[Event]) -> list[int]:
        """A sighting for each item that comes up in a game's record."""
        seen: list[int] = []
        for event in log:
            if event.kind == Kind.MOVE:
                self._note_move(program, event, seen)
            elif event.kind == Kind.COMBO:
                recipes = self.catalogue.of_recipe[event.numbers[0]]
                self._note(recipes[event.numbers[1]], event.player, seen)
            elif event.kind == Kind.ACTION or event.kind == Kind.TRIGGER:
                item = self.catalogue.of_routine[event.numbers[0]]
                if item != ABSENT:
                    self._note(item, event.player, seen)
        found = [item << _ITEM_SHIFT | self.sightings[item] for item in seen]
        for item in seen:
            self.sightings[item] = 0
        return found

    def _note_move(self, program: Program, event: Event, seen: list[int]) -> None:
        source, to, roles = event.numbers[0], event.numbers[1], self.catalogue.roles
        giver, taker = program.zones[source].owner, program.zones[to].owner
        if taker == ABSENT and (to == BOX or not program.zones[to].is_face_up):
            return
        if roles[source] == PACK and roles[to] == PACK:
            return
        seat = giver if taker == ABSENT else taker
        is_gained = roles[to] == PLAIN and (
            giver == ABSENT or giver != seat or roles[source] != PLAIN
        )
        for face in event.shown[0].items:
            self._note(self.catalogue.of_zone[to] + face, seat, seen)
            if is_gained:
                self._note(face, seat, seen)

    def _note(self, item: int, seat: int, seen: list[int]) -> None:
        sighting = self.sightings[item]
        if not sighting:
            seen.append(item)
        self.sightings[item] = sighting + (1 << _TIMES_SHIFT) | (0 if seat == ABSENT else 1 << seat)


def new_spotter(catalogue: Catalogue) -> Spotter:
    return Spotter(catalogue, [0] * catalogue.size)
