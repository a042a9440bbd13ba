"""The answers that a question allows, in a fixed order, and never two that look alike.

An option is one number. From the low bits up it holds the item chosen, the form in which that is
put to the player, the action that it starts and the card that the action is played with. A number
or a combo is given by its place in the machine's `numbers` or `combos`.
"""

from __future__ import annotations

from rulesrun.engine import chance, targets
from rulesrun.engine.lists import distinct, random_item
from rulesrun.engine.machine import Machine
from rulesrun.engine.records import Combo
from rulesrun.engine.tables import (
    ABSENT,
    CARDS,
    CARDS_OF_ONE_ZONE,
    COMBOS,
    NAMES,
    NUMBERS,
    PLAYERS,
    TARGETS,
    ZONES,
)
from rulesrun.subset import ALL_BITS, Unsigned

DECLINE = -1
DONE = -2

ITEM = (1 << 20) - 1
_BITS = 63
# The key of `any amount` holds that amount, and is larger than every other.
_OPEN_KEY, _AMOUNT_BITS, _LARGEST = 1 << 62, 32, 1 << 31
_FORM_SHIFT, _ACTION_SHIFT, _CARD_SHIFT = 20, 24, 44
# The forms. A card is put by its face if that says all; else by its face, counters and perhaps its
# zone; else by its position; or, in an unseen hand, blindly.
FACE, PLACED, PLACED_BY_ZONE, POSITION, BLIND = range(5)
PLAYER, NUMBER, NAME, TRUTH, COMBO = range(5, 10)
# An action with no first choice; agreeing to a text; a waiting rule, about a known card or not.
ALONE, TEXT, RULE, HIDDEN_RULE = range(10, 14)
ZONE = 14


def option(form: int, item: int) -> int:
    return (form << _FORM_SHIFT) + item


def starting(action: int, card: int) -> int:
    """What is added to an option so that it starts an action."""
    return ((action + 1) << _ACTION_SHIFT) + ((card + 1) << _CARD_SHIFT)


def form_of(option: int) -> int:
    return option >> _FORM_SHIFT & 15


def action_of(option: int) -> int:
    return (option >> _ACTION_SHIFT & ITEM) - 1


def card_of(option: int) -> int:
    return (option >> _CARD_SHIFT) - 1


def item_of(m: Machine, option: int) -> int:
    return m.numbers[option & ITEM] if form_of(option) == NUMBER else option & ITEM


def numbered(m: Machine, combos: list[Combo]) -> list[int]:
    """Makes combos into items."""
    start = len(m.combos)
    m.combos = m.combos + combos
    return list(range(start, len(m.combos)))


def options_for(m: Machine, seat: int, kind: int, items: list[int]) -> list[int]:
    """A new list, with an option for each item that the seat can tell from the others."""
    if kind <= CARDS_OF_ONE_ZONE:
        zone = m.where[items[0]]
        is_one_zone = kind == CARDS_OF_ONE_ZONE or all(m.where[card] == zone for card in items)
        if not is_one_zone or not m.program.zones[zone].plain_to >> seat & 1:
            return _by_place(m, seat, items, PLACED if is_one_zone else PLACED_BY_ZONE)
        # Cards start out numbered in the order of their faces.
        cards = _by_face(m, items) if m.is_imagined else sorted(items)
        return _last_copies(m, cards) if m.program.has_twins else cards
    if kind == TARGETS:
        cards = targets.cards_among(items)
        players = [option(PLAYER, player) for player in distinct(targets.players_among(items))]
        return options_for(m, seat, CARDS, cards) + players if cards else players
    if kind == COMBOS:
        return _different_combos(m, items)
    if kind == NUMBERS:
        start = len(m.numbers)
        m.numbers = m.numbers + distinct(items)
        return [option(NUMBER, place) for place in range(start, len(m.numbers))]
    if kind == ZONES:
        return [option(ZONE, item) for item in distinct(items)]
    form = PLAYER if kind == PLAYERS else NAME if kind == NAMES else TRUTH
    return [option(form, item) for item in distinct(items)]


def key_of(m: Machine, option: int) -> int:
    """The same for options that look the same, in whatever world or at whatever time."""
    if option < 0:
        return option
    form, item = form_of(option), option & ITEM
    without_item = option % (1 << _CARD_SHIFT) - item
    if form == FACE:
        return without_item + m.faces[item]
    if form == RULE:
        return m.faces[card_of(option)]
    if form == HIDDEN_RULE:
        return without_item
    if form == NUMBER:
        if is_open(m, option):
            return _OPEN_KEY + (action_of(option) + 1 << _AMOUNT_BITS) + m.numbers[item] + _LARGEST
        return _digest(without_item, [m.numbers[item]])
    if form == COMBO:
        return _digest(without_item, look_of_combo(m, m.combos[item]))
    if form <= BLIND:
        return _digest(without_item, look_of_card(m, form, item))
    return without_item + item


def place_of_key(m: Machine, key: int) -> int:
    """Which of the open question's options has this key, or ABSENT."""
    if key >= _OPEN_KEY:
        admit(m, key % (1 << _AMOUNT_BITS) - _LARGEST)
    for place, offered in enumerate(m.options):
        if key_of(m, offered) == key:
            return place
    return ABSENT


def is_open(m: Machine, offered: int) -> bool:
    """Whether it is one of the few that stand for `any amount`."""
    if offered < 0 or form_of(offered) != NUMBER:
        return False
    action = action_of(offered)
    return (
        m.program.sites[m.site].is_open if action == ABSENT else m.program.routines[action].is_open
    )


def amounts_like(m: Machine, offered: int) -> list[int]:
    return [item_of(m, other) for other in m.options if other | ITEM == offered | ITEM]


def admit(m: Machine, amount: int) -> None:
    """Adds an option for this amount wherever `any amount` takes it in."""
    for offered in m.options:
        amounts = amounts_like(m, offered) if is_open(m, offered) else [amount]
        if amount not in amounts and min(amounts) < amount < max(amounts):
            m.options = [*m.options, offered - (offered & ITEM) + len(m.numbers)]
            m.numbers = [*m.numbers, amount]


def position_of(m: Machine, card: int) -> int:
    pile = m.zones[m.where[card]]
    return len(pile) - pile.index(card)


def _digest(start: int, numbers: list[int]) -> int:
    """62 bits, so that two different looks are as good as never confused."""
    state: Unsigned = start
    for number in numbers:
        state = chance.output((chance.advanced(state) + number) & ALL_BITS)
    return state >> 2


def _by_face(m: Machine, cards: list[int]) -> list[int]:
    faces, program = m.faces, m.program
    if program.has_twins or program.can_repeat_cards or len(program.name_of) > _BITS:
        return sorted(cards, key=faces.__getitem__)
    # With a bit for each face, a card's place is the number of bits below its own.
    present = 0
    for card in cards:
        present |= 1 << faces[card]
    found = cards[: present.bit_count()]
    for card in cards:
        found[(present & (1 << faces[card]) - 1).bit_count()] = card
    return found


def _last_copies(m: Machine, cards: list[int]) -> list[int]:
    faces, kept = m.faces, 0
    for card in cards:
        if faces[card] != faces[cards[kept]]:
            kept += 1
        cards[kept] = card
    del cards[kept + 1 :]
    return cards


def look_of_card(m: Machine, form: int, card: int) -> list[int]:
    look = [form, m.where[card]]
    if form == POSITION:
        look.append(position_of(m, card))
    elif form != BLIND:
        look.append(m.faces[card])
        look += [m.values[first + card] for first in m.program.card_counters]
    return look


def look_of_combo(m: Machine, combo: Combo) -> list[int]:
    return [combo.table, combo.recipe, *sorted([m.faces[card] for card in combo.cards])]


def _by_place(m: Machine, seat: int, cards: list[int], known_form: int) -> list[int]:
    zones = m.program.zones
    unseen = distinct([m.where[card] for card in cards if not m.known[card] >> seat & 1])
    blind_hands = [zone for zone in unseen if zones[zone].is_hand]
    found = [
        option(known_form if m.known[card] >> seat & 1 else POSITION, card)
        for card in cards
        if m.where[card] not in blind_hands
    ]
    for hand in distinct([m.where[card] for card in cards if m.where[card] in blind_hands]):
        held = [card for card in cards if m.where[card] == hand]
        found.append(option(BLIND, random_item(m, held, ABSENT)))
    looks = [look_of_card(m, form_of(offered), offered & ITEM) for offered in found]
    order = list(range(len(found)))
    order.sort(key=lambda place: looks[place])
    return [
        found[place]
        for index, place in enumerate(order)
        if index + 1 == len(order) or looks[place] != looks[order[index + 1]]
    ]


def _different_combos(m: Machine, items: list[int]) -> list[int]:
    """Of those that look alike, the last takes the place of the first."""
    found: list[int] = []
    keys: list[int] = []
    for item in items:
        key = key_of(m, option(COMBO, item))
        if key in keys:
            found[keys.index(key)] = option(COMBO, item)
        else:
            keys.append(key)
            found.append(option(COMBO, item))
    return found
