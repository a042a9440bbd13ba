"""What only a test does to a game: holding it still, and looking at any of its values."""

from __future__ import annotations

from typing import Any

from rulesrun.api.state import State
from rulesrun.engine import events, play, targets
from rulesrun.engine.machine import (
    AT_PHASE,
    AT_TURN,
    DECIDING,
    Machine,
    begin_peeking,
    take_back_question,
)
from rulesrun.ir.types import ABSENT, ITEM_OF, Type
from rulesrun.ir.values import Function
from rulesrun.wording.values import describe
from rulesrun.wording.words import EVERYTHING, tell


def is_held(state: State) -> bool:
    return state.play.m.pause in (AT_PHASE, AT_TURN)


def resume(state: State) -> None:
    if is_held(state):
        state.change(play.advance)


def ask_afresh(state: State) -> None:
    """After the table has been rearranged."""
    if state.play.m.pause == DECIDING:
        take_back_question(state.play.m)
        state.change(play.advance)


def evaluate(state: State, function: Function) -> Any:
    def peek(m: Machine) -> Any:
        begin_peeking(m)
        return state.game.build.module.names[f"f{function.id}"](m, ABSENT, ABSENT)

    return state.read(peek)


def in_words(state: State, type: Type, value: Any) -> str:
    m, items = state.play.m, value if type in ITEM_OF else [value]
    if type in (Type.CARD, Type.CARDS):
        shown = events.show_cards(m, [card for card in items if card != ABSENT])
    elif type in (Type.TARGET, Type.TARGETS):
        shown = targets.show(m, items)
    elif type in (Type.COMBO, Type.COMBOS):
        shown = events.show_combos(m, items)
    else:
        shown = events.show_items(items)
    return tell([describe(state.game.build, type, shown)], EVERYTHING)
