"""Bots by name: `random`, `greedy`, `smart`, `expert`, `expert:500`, or a user's `module:Class`."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence

from rulesrun.bots.built_in import BuiltInBot
from rulesrun.bots.custom import CustomBot, find_class
from rulesrun.bots.seat import Bot
from rulesrun.engine.bots.players import EXPERT, GREEDY, RANDOM, SMART, Mind
from rulesrun.syntax.diagnostics import Diagnostic, UsageError, did_you_mean

_USUAL = {
    "random": Mind(RANDOM),
    "greedy": Mind(GREEDY, 2),
    "smart": Mind(SMART, 100),
    "expert": Mind(EXPERT, 100),
}
BOT_NAMES = tuple(_USUAL)
LARGEST_BUDGET = 1_000_000
_SEEDS_PER_RUN = 10_000_000


def make_bot(name: str, game_seed: int, seat: int) -> Bot:
    """The bot for one seat of one game. Raises UsageError for a name that is no bot."""
    mind, seed = mind_of(name), seed_of_bot(game_seed, seat)
    return BuiltInBot(mind, seed) if mind else CustomBot(name, seed)


def seed_of_bot(game_seed: int, seat: int) -> int:
    """Hashed, so that a bot's luck is unrelated to the deal and to the other bots'."""
    digest = hashlib.sha256(f"bot {game_seed} {seat}".encode()).digest()
    return int.from_bytes(digest[:8], "big")


def check_bot(name: str) -> None:
    """Raises UsageError for a name that is no bot."""
    mind_of(name)


def is_built_in(name: str) -> bool:
    """Whether the name can be used without importing anybody's code."""
    return name.partition(":")[0].strip().lower() in BOT_NAMES


def fill_seats(names: Sequence[str], players: int) -> tuple[str, ...]:
    """A checked bot for every seat. The last name fills the seats that are left."""
    if not 0 < len(names) <= players:
        message = f"There are {len(names)} bots for {players} players."
        raise UsageError(Diagnostic(message, None, "Name one for each seat, or one for all."))
    for name in names:
        check_bot(name)
    return (*names, *[names[-1]] * (players - len(names)))


def seed_of_game(run_seed: int, number: int) -> int:
    """The seed of one game in a run of many. Runs with neighbouring seeds share no games."""
    return run_seed * _SEEDS_PER_RUN + number


def mind_of(name: str) -> Mind | None:
    """None for a user's own bot. Raises UsageError for a name that is no bot."""
    kind, colon, budget = (part.strip() for part in name.lower().partition(":"))
    if not is_built_in(name):
        if colon:
            find_class(name)
            return None
        hint = did_you_mean(name, BOT_NAMES) or (
            f"The bots are {', '.join(BOT_NAMES)}, or your own class, like mybots:Careful."
        )
        raise UsageError(Diagnostic(f"There is no bot called `{name}`.", None, hint))
    if not colon:
        return _USUAL[kind]
    if kind == "random":
        raise UsageError(Diagnostic("`random` takes no budget.", None, "Write just: random"))
    is_number = budget.isascii() and budget.isdigit() and len(budget) < 10
    if not is_number or not 1 <= int(budget) <= LARGEST_BUDGET:
        hint = f"After the colon comes a number from 1 to {LARGEST_BUDGET:,}, like {kind}:50."
        raise UsageError(Diagnostic(f"`{name}` has no budget that I can use.", None, hint))
    return Mind(_USUAL[kind].kind, int(budget))
