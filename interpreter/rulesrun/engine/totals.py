"""Choosing cards that add up. They are picked one at a time, and a card is offered only if the
total can still be made with it, so the sets themselves are never listed."""

from __future__ import annotations

from rulesrun.engine.choices import choose_more
from rulesrun.engine.faults import Trouble
from rulesrun.engine.lists import distinct
from rulesrun.engine.machine import Machine
from rulesrun.engine.tables import NO_ITEMS
from rulesrun.subset import Fault

# As factors, the last two make either into "at least".
EXACTLY, AT_LEAST, AT_MOST = 0, 1, -1
_SUMS_IN_A_STEP = 4


def can_total(
    m: Machine, amounts: list[int], least: int, most: int, bound: int, total: int
) -> bool:
    """Whether from `least` to `most` of the amounts can add up to the total."""
    least = max(least, 0)
    if least > min(most, len(amounts)):
        return False
    if bound == EXACTLY:
        return _can_hit(m, amounts, least, most, total)
    m.steps_left -= len(amounts) // _SUMS_IN_A_STEP
    best = sorted([amount * bound for amount in amounts])[::-1]
    extra = sum(max(amount, 0) for amount in best[least : min(most, len(best))])
    return sum(best[:least]) + extra >= total * bound


def _can_hit(m: Machine, amounts: list[int], least: int, most: int, total: int) -> bool:
    # By number of cards, the sums that can still lead to the total. If any number of cards will
    # do, the last row is for that many or more.
    is_open = most >= len(amounts)
    last = least if is_open else most
    sums: list[list[int]] = [NO_ITEMS] * (last + 1)
    sums[0] = [0]
    rise, fall = sum(max(one, 0) for one in amounts), sum(min(one, 0) for one in amounts)
    for amount in amounts:
        rise, fall = rise - max(amount, 0), fall - min(amount, 0)
        for count in range(last, -1, -1):
            before = sums[count - 1] if count else NO_ITEMS
            if is_open and count == last:
                before = before + sums[count]
            grown = sums[count] + [earlier + amount for earlier in before]
            sums[count] = distinct([one for one in grown if fall <= total - one <= rise])
            if count >= least and total in sums[count]:
                return True
            m.steps_left -= 1 + len(grown) // _SUMS_IN_A_STEP
            if m.steps_left < 0:
                raise Fault(Trouble.TOO_MANY_SUMS)
    return least == 0 and total == 0


def choose_towards(
    m: Machine,
    site: int,
    seat: int,
    kind: int,
    cards: list[int],
    into: int,
    chosen: list[int],
    least: int,
    most: int,
    amounts: list[int],
    bound: int,
    total: int,
) -> bool:
    """As `choose_more`. Each card has its amount, and the open question's numbers are the total
    and what has been chosen towards it."""
    places = [place for place, card in enumerate(cards) if card not in chosen]
    left = [amounts[place] for place in places]
    due, needed, room = total - sum(amounts) + sum(left), least - len(chosen), most - len(chosen)
    useful: list[int] = []
    for amount in distinct(left):
        others = left.copy()
        others.remove(amount)
        if can_total(m, others, needed - 1, room - 1, bound, due - amount):
            useful.append(amount)
    places = [place for place in places if amounts[place] in useful]
    if not can_total(m, NO_ITEMS, needed, room, bound, due):
        if not places and not m.program.sites[site].is_optional:
            raise Fault(Trouble.NO_SUCH_TOTAL, seat, total)
        takes_all = (
            bound != AT_MOST
            and all(amount > 0 for amount in useful)
            and sum(amounts[place] for place in places) == due
        )
        needed = max(needed, len(places) if takes_all else 0, 1)
    offered = chosen + [cards[place] for place in places]
    if not choose_more(m, site, seat, kind, offered, into, chosen, len(chosen) + needed, most):
        return False
    m.least, m.most, m.numbers = least, most, [total, total - due]
    return True
