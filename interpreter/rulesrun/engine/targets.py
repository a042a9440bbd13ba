"""A value that is a card or a player. A card keeps its number, and players follow FIRST_PLAYER."""

from __future__ import annotations

from rulesrun.engine.events import show_cards
from rulesrun.engine.faults import Trouble
from rulesrun.engine.machine import Machine
from rulesrun.engine.records import NO_COMBOS, Shown
from rulesrun.engine.tables import ABSENT, FIRST_PLAYER
from rulesrun.subset import Fault


def of_player(seat: int) -> int:
    return ABSENT if seat == ABSENT else FIRST_PLAYER + seat


def of_players(seats: list[int]) -> list[int]:
    return [FIRST_PLAYER + seat for seat in seats]


def card_if_any(target: int) -> int:
    return target if target < FIRST_PLAYER else ABSENT


def as_card(target: int) -> int:
    if target >= FIRST_PLAYER:
        raise Fault(Trouble.TARGET_IS_A_PLAYER, target - FIRST_PLAYER)
    return target


def as_player(target: int) -> int:
    if 0 <= target < FIRST_PLAYER:
        raise Fault(Trouble.TARGET_IS_A_CARD)
    return ABSENT if target == ABSENT else target - FIRST_PLAYER


def as_cards(targets: list[int]) -> list[int]:
    return [as_card(target) for target in targets]


def as_players(targets: list[int]) -> list[int]:
    return [as_player(target) for target in targets]


def cards_among(targets: list[int]) -> list[int]:
    return [target for target in targets if 0 <= target < FIRST_PLAYER]


def players_among(targets: list[int]) -> list[int]:
    return [target for target in targets if target >= FIRST_PLAYER]


def belongs_to(m: Machine, target: int, seat: int) -> bool:
    """Whether it is that player, or a card of theirs."""
    if target >= FIRST_PLAYER:
        return target == FIRST_PLAYER + seat
    return target != ABSENT and m.program.zones[m.where[target]].owner == seat


def show(m: Machine, targets: list[int]) -> Shown:
    return with_players(show_cards(m, cards_among(targets)), targets)


def with_players(cards: Shown, targets: list[int]) -> Shown:
    """The seats come after the cards, and have no knowers."""
    items = cards.items + as_players(players_among(targets))
    return Shown(items, cards.knowers, NO_COMBOS, cards.zone, cards.position)
