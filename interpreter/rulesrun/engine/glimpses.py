"""What players know of cards that they can't name: a column, whether it has some value, a counter.

A glimpse keeps the question that was answered, and the card's face gives the answer. So in an
imagined world every glimpse is true, also those of other seats. It lasts for as long as the seat
can follow the card.
"""

from __future__ import annotations

from rulesrun.engine.machine import Machine, all_seats, spend
from rulesrun.engine.records import Glimpse, Query
from rulesrun.engine.tables import ONLOOKERS

# In place of a query's column: whether the card answers to a name, and a counter that it shows.
ANY_NAME, COUNTER = -1, -2


def answer(m: Machine, query: Query, face: int) -> int:
    if query.column == COUNTER:
        return 0
    if query.column == ANY_NAME:
        return int(query.value in m.program.names_of[face])
    cell = m.program.columns[query.column][face]
    return cell if query.is_whole else int(cell == query.value)


def learn(m: Machine, cards: list[int], query: Query, seats: int) -> None:
    spend(m, len(cards) + len(m.glimpses))
    kept: list[Glimpse] = []
    learners = [seats] * len(cards)
    for old in m.glimpses:
        if old.card in cards and _key(old.query) == _key(query):
            learners[cards.index(old.card)] |= old.seats
        elif not m.known[old.card] & ONLOOKERS:
            kept.append(old)
    m.glimpses = kept + [Glimpse(card, query, learners[n]) for n, card in enumerate(cards)]


def show_counter(m: Machine, slot: int) -> None:
    """Everyone sees a counter go on a card, even if they can't see which card it is."""
    card = m.program.card_with[slot]
    if not m.known[card] & ONLOOKERS:
        learn(m, [card], Query(COUNTER, slot - card, True), all_seats(m.program) | ONLOOKERS)


def forget(m: Machine, seats: int, cards: list[int]) -> None:
    _take_away(m, seats, cards, True)


def of_card(m: Machine, eyes: int, card: int) -> list[Query]:
    """What was learnt of a card's face. `eyes` is a set of seats."""
    return [
        glimpse.query
        for glimpse in m.glimpses
        if glimpse.card == card and glimpse.seats & eyes and glimpse.query.column != COUNTER
    ]


def fits(m: Machine, queries: list[Query], card: int, face: int) -> bool:
    """Whether a card could have this face, for all that the answers to these queries say."""
    return all(answer(m, query, face) == answer(m, query, m.faces[card]) for query in queries)


def summary(m: Machine, eyes: int, card: int) -> list[list[int]]:
    """The same for two cards of which the same is known."""
    found = [[*_key(query), answer(m, query, m.faces[card])] for query in of_card(m, eyes, card)]
    found.sort()
    return found


def knows(m: Machine, seat: int, cards: list[int], column: int, value: int, is_whole: int) -> bool:
    """Whether what the seat has seen and been told of each card settles the query."""
    query = Query(column, value, is_whole != 0)
    for card in cards:
        if not m.known[card] >> seat & 1:
            queries, truth = of_card(m, 1 << seat, card), answer(m, query, m.faces[card])
            for face in m.faces[: len(m.where)]:
                if fits(m, queries, card, face) and answer(m, query, face) != truth:
                    return False
    return True


def show_from_hand(m: Machine, cards: list[int], hand: int, seats: int) -> None:
    """A card from a hand could be any of which something fitting was known. So what is still known
    of the others must not depend on which it really is."""
    for seat in range(m.program.seats):
        if seats >> seat & 1 and seat != m.program.zones[hand].owner:
            _show_to(m, cards, hand, 1 << seat)
    if seats & ONLOOKERS:
        _show_to(m, cards, hand, ONLOOKERS)


def _show_to(m: Machine, cards: list[int], hand: int, eyes: int) -> None:
    shown = [card for card in cards if m.program.has_twins or not m.known[card] & eyes]
    suspects: list[int] = []
    for held in m.zones[hand]:
        queries = of_card(m, eyes, held)
        is_told_of = bool(queries) and not m.known[held] & eyes
        if is_told_of and any(fits(m, queries, held, m.faces[card]) for card in shown):
            suspects.append(held)
    if suspects and all(summary(m, eyes, c) == summary(m, eyes, suspects[0]) for c in suspects):
        # They are all alike, so there is just one fewer for each card that fits.
        queries = of_card(m, eyes, suspects[0])
        count = sum(fits(m, queries, suspects[0], m.faces[card]) for card in shown)
        suspects.sort(key=lambda card: int(card not in cards))
        suspects = suspects[:count]
    _take_away(m, eyes, suspects, False)


def _take_away(m: Machine, seats: int, cards: list[int], counters_too: bool) -> None:
    kept: list[Glimpse] = []
    for old in m.glimpses:
        if old.card not in cards or (old.query.column == COUNTER and not counters_too):
            kept.append(old)
        elif old.seats & ~seats:
            kept.append(Glimpse(old.card, old.query, old.seats & ~seats))
    m.glimpses = kept


def _key(query: Query) -> list[int]:
    return [query.column, query.value, int(query.is_whole)]
