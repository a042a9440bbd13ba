"""Playing a game's moves again, perhaps under other rules, and saying how that went."""

from __future__ import annotations

import secrets
from typing import Any

from attrs import frozen

from rulesrun.api.game import Game
from rulesrun.api.match import Match, Played
from rulesrun.wording.words import EVERYTHING

Notice = dict[str, Any]


@frozen
class Replay:
    """`match` has played the first `count` of `moves`, and the next is not legal."""

    match: Match
    moves: list[Played]
    count: int

    @property
    def is_whole(self) -> bool:
        return self.count == len(self.moves)

    @property
    def obstacle(self) -> str:
        seat, label = self.moves[self.count]
        return f"move {self.count + 1}, {label} by P{seat + 1}, is no longer legal"

    def reload_notice(self) -> Notice:
        text, count = "Rules reloaded.", self.count
        if not self.is_whole:
            text += (
                f" Replayed {count} of {len(self.moves)} moves: {self.obstacle}."
                " The longer game is in Earlier games, and undoing the edit brings it back."
            )
        elif count:
            text += f" Replayed {f'all {count} moves' if count > 1 else 'the one move'}."
        return notice(text, not self.is_whole)


def replayed(original: Match, moves: list[Played], game: Game | None = None) -> Replay:
    match = Match(game or original.game, original.seed)
    count = match.replay(moves)
    match.recall_order(original.order)
    return Replay(ready(match), moves, count)


def ready(match: Match) -> Match:
    """Brings out any mistake that awaits the later seats of a simultaneous choice."""
    match.waiting_for()
    return match


def whole_table(match: Match) -> object:
    return match.moves, match.held, match.state.view(EVERYTHING)


def where_cards_lie(match: Match) -> object:
    """Whatever the zones are called."""
    zones = match.state.view(EVERYTHING).to_dict()["zones"]
    piles = ((str(z["owner"]), sorted(card["name"] for card in z["cards"])) for z in zones)
    return sorted(pile for pile in piles if pile[1])


def notice(text: str, is_warning: bool = False) -> Notice:
    return {"id": secrets.token_hex(4), "text": text, "is_warning": is_warning}
