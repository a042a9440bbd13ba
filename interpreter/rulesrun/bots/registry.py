"""Bots by name."""

from __future__ import annotations

import random

from rulesrun.bots.seat import Bot, Seat
from rulesrun.runtime.moves import Move
from rulesrun.syntax.diagnostics import Diagnostic, UsageError

BOT_NAMES = ("random", "greedy", "smart")


class RandomBot:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)

    def choose(self, seat: Seat) -> Move:
        return seat.moves[int(self._random.random() * len(seat.moves))]


def make_bot(name: str, game_seed: int, seat: int) -> Bot:
    """The bot for one seat of one game. Raises UsageError for a name that is no bot."""
    if name not in BOT_NAMES:
        raise UsageError(Diagnostic(f"There is no bot called `{name}`."))
    return RandomBot(game_seed * 31 + seat)
