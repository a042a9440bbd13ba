"""Restricted play: a deal is played freely, then again for each thing that a seat is denied.

Whether a trial is held never hangs on what happens after it starts, so a difference in the result
is one that the thing causes.
"""

from __future__ import annotations

from attrs import define

from rulesrun import subset
from rulesrun.engine import cards, chance, hands, outcome
from rulesrun.engine.lab.contacts import Contact, new_contacts, note_choice, note_deals
from rulesrun.engine.lab.items import Catalogue
from rulesrun.engine.lab.restricted import Deal, Restriction, heard
from rulesrun.engine.lab.schedule import Schedule
from rulesrun.engine.machine import OVER, Program
from rulesrun.engine.options import key_of
from rulesrun.engine.play import Play, advance, is_over, shared_table
from rulesrun.engine.records import Event, Kind
from rulesrun.engine.tables import ABSENT, NO_ITEMS
from rulesrun.subset import Fault
from rulesrun.syntax import limits

# What a seat is denied: being dealt a card, choosing a card or an action, or making a combo.
DEALT, CHOSEN, MADE = range(3)
# A trial's figures: what denial loses, what being made to use the thing gains, and the two added.
DENIED, FORCED, BOTH = range(3)
FIGURES = 3
# What is counted of each item, over all seats: see Results.
OFFERS, USES, DEALS, DEALS_FIRST, OWNS = range(5)
COUNTS = 5
# A restricted game may never end. It is given up at this many times the free one's length.
_PATIENCE, _SPARE_DECISIONS = 3, 100
_COPIES_TRIED = 8


@define(eq=False)
class Trial:
    way: int
    item: int
    # For how many seats of each deal it is held.
    seats: int
    # In what percentage of the games where a seat passes the thing over it is made to use it.
    forcing: int


@define(eq=False)
class Plan:
    trials: list[Trial]
    catalogue: Catalogue
    # A win is counted as this many parts, and so is a point.
    whole: int
    is_by_score: bool


@define(eq=False)
class Results:
    # By trial, then figure, then deal: what the seats gained, and how many seats that is about.
    xs: list[list[int]]
    ys: list[list[int]]
    # By trial, how many choices bots thought about.
    thoughts: list[int]
    # The rest is about the free games. By item: in how many of them a seat was offered it, used
    # it, was dealt it, was dealt it before any offer, and already had it when it was first offered.
    counts: list[int]
    free_thoughts: int = 0
    decisions: int = 0
    steps: int = 0


@define(eq=False)
class _Free:
    """The game with no restriction."""

    play: Play
    contacts: list[list[Contact]]
    # By decision: the answer's key, and how long the record was.
    keys: list[int]
    heard: list[int]


def hold_trials(program: Program, schedule: Schedule, plan: Plan, reached: list[bool]) -> Results:
    deals, columns = len(schedule.deals), len(plan.trials) * FIGURES
    results = Results(
        [[0] * deals for _ in range(columns)],
        [[0] * deals for _ in range(columns)],
        [0] * len(plan.trials),
        [0] * (plan.catalogue.of_zone[0] * COUNTS),
    )
    marks = reached.copy()
    for number in range(deals):
        point = subset.mark()
        deal = Deal(schedule, plan.catalogue, number, marks, [0] * program.seats)
        try:
            _hold_all(program, deal, plan, results)
        except Fault:
            # Games that fail are told by the ordinary games of the same report.
            results.free_thoughts += deal.thoughts
        subset.release(point)
    return results


def _hold_all(program: Program, deal: Deal, plan: Plan, results: Results) -> None:
    free = _play_freely(program, deal, results)
    worths = [_worth(free.play, deal, plan, seat) for seat in range(program.seats)]
    results.free_thoughts += deal.thoughts
    if free.play.m.pause != OVER:
        return
    note_deals(free.contacts, program, plan.catalogue, free.play.m.log)
    _count(free, results)
    for index, trial in enumerate(plan.trials):
        deal.thoughts = 0
        for turn in range(trial.seats):
            seat = (deal.schedule.deals[deal.number] + turn) % program.seats
            point = subset.mark()
            _hold(program, deal, plan, free, index, seat, worths[seat], results)
            subset.release(point)
        results.thoughts[index] += deal.thoughts


def _play_freely(program: Program, deal: Deal, results: Results) -> _Free:
    point = subset.mark()
    free = _Free(deal.unstarted(program, True), new_contacts(program, deal.catalogue), [], [])
    advance(free.play)
    while not is_over(free.play):
        play, m = free.play, free.play.m
        results.steps += limits.STEPS_BETWEEN_DECISIONS - m.steps_left
        results.decisions += 1
        place = deal.choose(play, None)
        note_choice(free.contacts[m.asked], m, deal.catalogue, place, play.decisions, heard(play))
        free.keys.append(key_of(m, m.options[place]))
        free.heard.append(heard(play))
        deal.answer(play, place)
        free = subset.tidy(point, free)
    return free


def _count(free: _Free, results: Results) -> None:
    zones = free.play.m.program.zones
    for seat, contacts in enumerate(free.contacts):
        for item, contact in enumerate(contacts):
            is_offered, is_dealt = contact.offered_at != ABSENT, contact.dealt_at != ABSENT
            is_dealt_first = is_dealt and (not is_offered or contact.dealt_at < contact.offered_at)
            results.counts[item * COUNTS + OFFERS] += is_offered
            results.counts[item * COUNTS + USES] += contact.used_at != ABSENT
            results.counts[item * COUNTS + DEALS] += is_dealt
            results.counts[item * COUNTS + DEALS_FIRST] += is_dealt_first
            if is_offered and contact.zone != ABSENT:
                results.counts[item * COUNTS + OWNS] += zones[contact.zone].owner == seat


def _hold(
    program: Program,
    deal: Deal,
    plan: Plan,
    free: _Free,
    index: int,
    seat: int,
    worth: int,
    results: Results,
) -> None:
    trial = plan.trials[index]
    contact = free.contacts[seat][trial.item]
    lost, gained, is_forced = 0, 0, False
    try:
        if trial.way == MADE:
            lost = worth - _worth(
                _without_combo(program, deal, free, seat, trial), deal, plan, seat
            )
        elif trial.way == DEALT:
            undealt = _without_card(program, deal, free, trial.item, contact)
            if undealt is None:
                return
            lost = worth - _worth(undealt, deal, plan, seat)
        elif contact.offered_at == ABSENT:
            return
        else:
            if contact.used_at != ABSENT:
                ban = Restriction(seat, trial.item, contact.zone, False)
                lost = worth - _worth(_banned(program, deal, free, contact, ban), deal, plan, seat)
            luck = chance.branch(deal.schedule.deals[deal.number], trial.item)
            is_forced = contact.refused_at != ABSENT and chance.below(luck, 100) < trial.forcing
            if is_forced:
                duty = Restriction(seat, trial.item, contact.zone, True)
                gained = (
                    _worth(_forced(program, deal, free, contact, duty), deal, plan, seat) - worth
                )
    except Fault:
        # A restriction can lead where the rules never allowed for. That tells us nothing.
        return
    first, number = index * FIGURES, deal.number
    results.xs[first + DENIED][number] += lost
    results.ys[first + DENIED][number] += plan.whole
    results.xs[first + FORCED][number] += gained
    results.ys[first + FORCED][number] += plan.whole * is_forced
    results.xs[first + BOTH][number] += lost + gained
    results.ys[first + BOTH][number] += plan.whole


def _worth(play: Play, deal: Deal, plan: Plan, seat: int) -> int:
    """What the seat's team has won. A game that did not end is won by nobody."""
    objective = deal.schedule.objective
    if plan.is_by_score:
        return objective.direction * outcome.scores(shared_table(play))[seat] * plan.whole
    winners, team = outcome.winners(play.m), objective.team_of(play.m, seat)
    return sum(plan.whole // len(winners) for winner in winners if winner in team)


def _longest(free: _Free) -> int:
    return _PATIENCE * len(free.keys) + _SPARE_DECISIONS


def _up_to(program: Program, deal: Deal, free: _Free, decision: int) -> Play:
    play = deal.unstarted(program, False)
    advance(play)
    deal.replay(play, free.keys, decision)
    return play


def _banned(program: Program, deal: Deal, free: _Free, contact: Contact, ban: Restriction) -> Play:
    return deal.play_on(_up_to(program, deal, free, contact.used_at), ban, _longest(free))


def _forced(program: Program, deal: Deal, free: _Free, contact: Contact, duty: Restriction) -> Play:
    """The seat uses the thing just once, where it first passed it over."""
    play = _up_to(program, deal, free, contact.refused_at)
    deal.answer(play, deal.choose(play, duty))
    return deal.play_on(play, None, _longest(free))


def _without_combo(program: Program, deal: Deal, free: _Free, seat: int, trial: Trial) -> Play:
    play = deal.unstarted(program, False)
    for table, items in enumerate(deal.catalogue.of_recipe):
        if trial.item in items:
            play.m.denied_combo = hands.denial(seat, table, items.index(trial.item))
    advance(play)
    return deal.play_on(play, None, _longest(free))


def _without_card(
    program: Program, deal: Deal, free: _Free, face: int, contact: Contact
) -> Play | None:
    """The card changes places with the one at the bottom of the pile. The record does not say which
    copy it was, so the likeliest are tried. None if the seat gets the card all the same."""
    if contact.dealt_at == ABSENT:
        return None
    copies = list(range(program.first_faces[: len(program.first_where)].count(face)))
    copies.sort(key=lambda copy: abs(4 * (copy - contact.copies_gone) - 1))
    for copy in copies[:_COPIES_TRIED]:
        play = deal.unstarted(program, True)
        play.m.stacks = [NO_ITEMS] * contact.shuffle + [cards.burying(face, copy)]
        if _goes_without(deal, play, free, face, contact.dealt_at):
            return deal.play_on(play, None, _longest(free))
    return None


def _goes_without(deal: Deal, play: Play, free: _Free, face: int, event: int) -> bool:
    """Plays as far as the event. Bots make the last decisions before it again, since in
    `each player at once` they see cards before those are in the record."""
    before = [length for length in free.heard if length <= event]
    try:
        advance(play)
        deal.replay(play, free.keys, before.index(before[-1]) if before else 0)
        while heard(play) <= event and not is_over(play) and play.decisions < len(before):
            deal.answer(play, deal.choose(play, None))
    except Fault:
        return False
    log = shared_table(play).log
    return len(log) > event and _brings_fewer(log[event], free.play.m.log[event], face)


def _brings_fewer(event: Event, other: Event, face: int) -> bool:
    if event.kind != Kind.MOVE or event.numbers != other.numbers:
        return False
    return event.shown[0].items.count(face) < other.shown[0].items.count(face)
