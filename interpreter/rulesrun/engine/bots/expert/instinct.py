"""How good each option looks at a glance: the sum of the learnt weights of its features."""

from __future__ import annotations

from attrs import define

from rulesrun.engine.bots.expert.features import Features, band, joined, new_features, size
from rulesrun.engine.bots.expert.hunches import describe_own
from rulesrun.engine.bots.expert.outlook import (
    Outlook,
    describe_card,
    describe_fit,
    describe_player,
    describe_table,
    describe_taking,
    given_player,
    new_outlook,
)
from rulesrun.engine.bots.expert.senses import Lessons, pile_measures
from rulesrun.engine.bots.objective import Objective
from rulesrun.engine.machine import Machine
from rulesrun.engine.options import (
    BLIND,
    COMBO,
    HIDDEN_RULE,
    ITEM,
    NAME,
    NUMBER,
    PLAYER,
    POSITION,
    RULE,
    TRUTH,
    action_of,
    card_of,
    form_of,
    item_of,
    position_of,
)
from rulesrun.engine.play import Play
from rulesrun.engine.tables import ABSENT

# The keys of actions, and of the answers to other questions, start from these.
_ACTIONS, _SITES = 100, 101
_MOST_VALUES_TOLD_APART = 8


@define(eq=False)
class Glance:
    scores: list[float]
    features: Features
    # For each option, where two runs of features end. The first is of the table, as it bears on
    # that sort of option. It is empty if the option before is of the same sort, and shares it.
    ends: list[int]


def glance(play: Play, lessons: Lessons, objective: Objective, is_kept: bool) -> Glance:
    m = play.m
    first = m.options[0]
    is_choice = first >= 0 and action_of(first) == ABSENT and form_of(first) <= BLIND
    look = new_outlook(play, lessons.senses, objective.team_of(m, m.asked), is_choice)
    sorts = [_sort_of(m, option) for option in m.options]
    table = new_features(lessons.moves, True)
    if any(sort != sorts[0] for sort in sorts):
        describe_table(look, table)
    found = new_features(lessons.moves, is_kept)
    seen = Glance([0.0] * len(sorts), found, [])
    shared = 0.0
    for place, sort in enumerate(sorts):
        if not place or sort != sorts[place - 1]:
            found.add(sort)
            for slot, amount in zip(table.slots, table.amounts, strict=True):
                found.add(sort + slot, amount)
            shared = found.take_total()
        middle = len(found.slots)
        if m.options[place] >= 0:
            _describe(look, found, m.options[place])
        seen.scores[place] = shared + found.take_total()
        if is_kept:
            seen.ends.append(middle)
            seen.ends.append(len(found.slots))
    return seen


def _kind_of(m: Machine, option: int) -> int:
    if option < 0:
        return joined(joined(_SITES, m.site), option)
    action = action_of(option)
    return joined(_SITES, m.site) if action == ABSENT else joined(_ACTIONS, action)


def _sort_of(m: Machine, option: int) -> int:
    """A few names or numbers are each a sort of move by themselves, as bids are."""
    kind = _kind_of(m, option)
    is_value = option >= 0 and NUMBER <= form_of(option) <= TRUTH
    if is_value and len(m.options) <= _MOST_VALUES_TOLD_APART:
        return joined(kind, band(item_of(m, option)))
    return kind


def _describe(look: Outlook, found: Features, option: int) -> None:
    m, form, item = look.m, form_of(option), option & ITEM
    key = joined(_kind_of(m, option), form if form >= POSITION else 0)
    if form < POSITION:
        describe_card(look, found, key, item)
    elif form <= BLIND:
        key = joined(key, look.place(m.where[item]))
        found.add(key)
        if form == POSITION:
            found.add_number(joined(key, 0), position_of(m, item))
            for which, odds in enumerate(look.odds):
                describe_own(m, look.senses, odds, found, joined(key, 1 + which), item)
    elif form == PLAYER:
        found.add(key + (item - look.seat) % m.program.seats)
        key = joined(joined(key, look.relation(item)), look.relation(given_player(look)))
        found.add(key)
        describe_player(look, found, key, item)
    elif form == NUMBER:
        found.add_number(key, item_of(m, option))
        describe_fit(look, found, key, item_of(m, option), False)
    elif form == NAME:
        found.add(key + item)
        describe_fit(look, found, key, item, True)
    elif form == COMBO:
        combo = m.combos[item]
        found.add(key + combo.recipe)
        found.add(key - 2, size(combo.worth))
        found.add(joined(key, 0) + band(len(combo.cards)))
        if combo.cards and pile_measures(m, look.senses):
            describe_taking(look, found, joined(key, 1), combo.cards, combo.recipe)
    elif form == RULE:
        found.add(key + m.faces[card_of(option)])
    elif form != HIDDEN_RULE:
        found.add(key + item)
