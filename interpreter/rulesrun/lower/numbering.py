"""Numbers a game's zones, cards and counters, as the engine keeps them."""

from __future__ import annotations

from rulesrun.engine import tables
from rulesrun.engine.events import seat_set
from rulesrun.engine.records import EVERYONE
from rulesrun.engine.tables import ONLOOKERS
from rulesrun.ir.effects import RevealThat
from rulesrun.ir.reading import statements_of, zones_of
from rulesrun.ir.rules import Rules
from rulesrun.ir.things import EITHER_WAY, Zone
from rulesrun.ir.types import ABSENT


class Numbering:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        # By zone number, and by counter slot.
        self.zones = rules.places
        self.counters = [c for c in rules.counters for _ in range(rules.slots(c.holder))]
        self.card_counters = [c for c in rules.counters if c.holder == "card" and c.is_shown]
        # Cards are numbered in table order.
        self.faces = [index for index, face in enumerate(rules.faces) for _ in range(face.most)]
        self.first_where = [
            zone for face in rules.faces for zone, n in face.starts.items() for _ in range(n)
        ]

    def first_zones(self) -> list[list[int]]:
        """The first row of a table lies on top."""
        piles: list[list[int]] = [[] for _ in self.zones]
        for card in reversed(range(len(self.faces))):
            piles[self.first_where[card]].append(card)
        return piles

    def audiences(self) -> list[int]:
        """By counter slot."""
        rules, found = self._rules, []
        for counter in rules.counters:
            for seat in range(rules.slots(counter.holder)):
                owners = rules.holders(counter, seat) if counter.is_private else []
                found.append(EVERYONE if counter.is_shown else seat_set(owners))
        return found

    def zone_tables(self) -> list[tables.Zone]:
        rules = self._rules
        clues = (line for line in statements_of(rules) if isinstance(line, RevealThat))
        clued = {zone for line in clues for zone in zones_of(line.pile, rules)}
        results = filter(None, (rules.score, rules.winners))
        scored = {zone for rule in results for zone in rule.zones_read}
        return [
            self._zone(zone, owner, zone in clued, zone in scored) for zone, owner in self.zones
        ]

    def triggers(self, happening: str, zone: Zone | None, is_instead: bool) -> list[int]:
        return [
            number
            for number, trigger in enumerate(self._rules.triggers)
            if (trigger.happening, trigger.is_instead) == (happening, is_instead)
            and (zone is None or zone in trigger.subjects)
        ]

    def _zone(self, zone: Zone, owner: int, is_clued: bool, is_scored: bool) -> tables.Zone:
        everyone, own = (1 << self._rules.players) - 1, 1 << max(owner, 0)
        seers = {
            "hidden": 0,
            EITHER_WAY: 0,
            "face up": everyone | ONLOOKERS,
            "seen by owner": own,
            "seen by others": everyone - own,
        }[zone.sight]
        spare, faces = zone.refills_from, range(len(self._rules.faces))
        return tables.Zone(
            owner=owner,
            seers=seers,
            blind=everyone & ~seers,
            plain_to=0 if self.card_counters else seers,
            is_hand=zone.sight == "seen by owner",
            is_face_up=zone.sight == "face up",
            is_mixed=zone.sight == EITHER_WAY,
            shows_top=zone.shows_top,
            size_known_to=(seers | own * zone.is_personal) if zone.hides_size else EVERYONE,
            may_run_out=zone.may_run_out,
            refills_from=spare.base + owner * spare.is_personal if spare else ABSENT,
            can_have_clues=is_clued,
            is_scored=is_scored,
            never_holds=[face in zone.never_holds for face in faces] if zone.never_holds else [],
            on_entering=self.triggers("enters", zone, is_instead=False),
            on_leaving=self.triggers("leaves", zone, is_instead=False),
            instead_of_entering=self.triggers("enters", zone, is_instead=True),
        )
