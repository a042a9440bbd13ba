"""Cards that their holder can't see, by how likely each is to pass the rules' own tests of it.

The odds rest on what is known to all and on what the holder was told, so a player who gives a hint
can work out just what it will do.
"""

from __future__ import annotations

from attrs import define

from rulesrun.engine import glimpses
from rulesrun.engine.bots.expert.features import Features, band, joined
from rulesrun.engine.bots.expert.senses import Senses, measured
from rulesrun.engine.machine import Machine
from rulesrun.engine.tables import ONLOOKERS

_ODDS, _TOLD, _STAKE, _NEWS, _UNTOLD = range(5)
_DIALS_WEIGHED = 4


@define(eq=False)
class Odds:
    # By face: how many copies are out of common sight, and whether such a card would pass the test.
    copies: list[int]
    passes: list[bool]


_NO_ODDS: list[Odds] = []


def odds_now(m: Machine, senses: Senses, seat: int) -> list[Odds]:
    """One for each test."""
    if not senses.card_tests:
        return _NO_ODDS
    copies, examples = [0] * len(senses.labels), [0] * len(senses.labels)
    for card, who in enumerate(m.known):
        if not who & ONLOOKERS:
            copies[m.faces[card]] += 1
            examples[m.faces[card]] = card
    return [
        Odds(
            copies,
            [copies[f] > 0 and measured(m, test, seat, c) != 0 for f, c in enumerate(examples)],
        )
        for test in senses.card_tests
    ]


def describe_own(
    m: Machine, senses: Senses, odds: Odds, found: Features, key: int, card: int
) -> None:
    """A card that the asked seat may pick without seeing it."""
    sureness = _sureness(odds, _candidates(m, odds, m.asked, card))
    found.add(joined(key, _ODDS) + sureness)
    for query in glimpses.of_card(m, 1 << m.asked, card):
        told = joined(joined(joined(key, _TOLD), query.column), sureness)
        found.add(told + glimpses.answer(m, query, m.faces[card]))
    for dial in senses.table_dials[:_DIALS_WEIGHED]:
        found.add(
            joined(joined(joined(key, _STAKE), dial.slot), sureness) + band(m.values[dial.slot])
        )


def describe_held(m: Machine, odds: Odds, found: Features, key: int, holder: int) -> None:
    """Another's cards, as they are and as their holder takes them to be."""
    for card in _unseen_hand(m, holder):
        sureness = _sureness(odds, _candidates(m, odds, holder, card))
        both = joined(joined(joined(key, _ODDS), int(odds.passes[m.faces[card]])), sureness)
        found.add(both)
        for query in glimpses.of_card(m, 1 << holder, card):
            if glimpses.answer(m, query, m.faces[card]):
                found.add(joined(both, _TOLD) + query.column)


def describe_telling(
    m: Machine, odds: Odds, found: Features, key: int, holder: int, has_it: list[bool]
) -> None:
    """What the holder would make of hearing which cards have a value. `has_it` is by face."""
    for card in _unseen_hand(m, holder):
        face, before = m.faces[card], _candidates(m, odds, holder, card)
        after = [other for other in before if has_it[other] == has_it[face]]
        news = joined(joined(key, _NEWS), 2 * int(odds.passes[face]) + int(has_it[face]))
        if len(after) < len(before):
            found.add(news)
            found.add(joined(news, _sureness(odds, before)) + _sureness(odds, after))
        else:
            found.add(joined(news, _UNTOLD))


def _unseen_hand(m: Machine, holder: int) -> list[int]:
    cards: list[int] = []
    for number, zone in enumerate(m.program.zones):
        if zone.owner == holder and zone.seers and not zone.seers >> holder & 1:
            cards += m.zones[number]
    return cards


def _candidates(m: Machine, odds: Odds, holder: int, card: int) -> list[int]:
    if m.known[card] >> holder & 1:
        return [m.faces[card]]
    faces = [face for face, copies in enumerate(odds.copies) if copies]
    for query in glimpses.of_card(m, 1 << holder, card):
        told = glimpses.answer(m, query, m.faces[card])
        faces = [face for face in faces if glimpses.answer(m, query, face) == told]
    return faces


def _sureness(odds: Odds, faces: list[int]) -> int:
    """0 for never and 5 for certain, with quarters between."""
    passing, every = 0, 0
    for face in faces:
        every += odds.copies[face]
        passing += odds.copies[face] * odds.passes[face]
    return 0 if not passing else 1 + 4 * passing // every
