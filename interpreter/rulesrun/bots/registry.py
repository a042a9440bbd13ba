"""Bots by name: `smart`, `expert:500`, a strategy of the game's, or a user's `module:Class`."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Sequence

from attrs import evolve

from rulesrun.api.game import Game
from rulesrun.bots.built_in import BuiltInBot
from rulesrun.bots.custom import CustomBot, find_class
from rulesrun.bots.seat import Bot
from rulesrun.bots.strategies import leanings_of
from rulesrun.engine.bots.players import EXPERT, GREEDY, RANDOM, SMART, Mind
from rulesrun.ir.strategies import BOTS
from rulesrun.syntax.diagnostics import Diagnostic, UsageError, did_you_mean
from rulesrun.syntax.words import fold

_KINDS = {"random": RANDOM, "greedy": GREEDY, "smart": SMART, "expert": EXPERT}
BOT_NAMES = tuple(BOTS)
# Who a person plays against, unless they say.
USUAL_BOT = "expert"
LARGEST_BUDGET = 1_000_000
_SEEDS_PER_RUN = 10_000_000


def make_bot(
    name: str, game_seed: int, seat: int, game: Game | None = None, *, is_hurried: bool = False
) -> Bot:
    """The bot for one seat of one game. Raises UsageError for a name that is no bot.

    Only a strategy needs the `game`. A hurried `expert` plays as `smart` while it learns.
    """
    seed = seed_of_bot(game_seed, seat)
    if mind_of(name, game) is None:
        return CustomBot(name, seed)
    return BuiltInBot(functools.partial(_mind_for_now, name, is_hurried), seed)


def _mind_for_now(name: str, is_hurried: bool, game: Game) -> Mind:
    mind = mind_of(name, game)
    assert mind
    if mind.kind != EXPERT:
        return mind
    from rulesrun.bots.lessons import is_learnt, taught

    if is_hurried and not is_learnt(game):
        return evolve(mind, kind=SMART, budget=BOTS["smart"])
    return taught(mind, game)


def bot_names(game: Game | None) -> tuple[str, ...]:
    """The built-in bots, and the game's strategies."""
    return (*BOT_NAMES, *(game.strategies if game else ()))


def seed_of_bot(game_seed: int, seat: int) -> int:
    """Hashed, so that a bot's luck is unrelated to the deal and to the other bots'."""
    digest = hashlib.sha256(f"bot {game_seed} {seat}".encode()).digest()
    return int.from_bytes(digest[:8], "big")


def check_bot(name: str, game: Game | None = None) -> None:
    """Raises UsageError for a name that is no bot."""
    mind_of(name, game)


def is_built_in(name: str, game: Game | None = None) -> bool:
    """Whether the name can be used without importing anybody's code."""
    kind, _, rest = name.partition(":")
    # A user's expert.py is older than the bot.
    if kind == "expert" and rest.isidentifier():
        return False
    return fold(kind) in map(fold, bot_names(None if rest else game))


def fill_seats(names: Sequence[str], players: int, game: Game | None = None) -> tuple[str, ...]:
    """A checked bot for every seat. The last name fills the seats that are left."""
    if not 0 < len(names) <= players:
        message = f"There are {len(names)} bots for {players} players."
        raise UsageError(Diagnostic(message, None, "Name one for each seat, or one for all."))
    for name in names:
        check_bot(name, game)
    return (*names, *[names[-1]] * (players - len(names)))


def seed_of_game(run_seed: int, number: int) -> int:
    """The seed of one game in a run of many. Runs with neighbouring seeds share no games."""
    return run_seed * _SEEDS_PER_RUN + number


def mind_of(name: str, game: Game | None = None) -> Mind | None:
    """None for a user's own bot. Raises UsageError for a name that is no bot."""
    if game and (strategy := game.rules.strategies.get(fold(name))):
        leanings = leanings_of(strategy, game.build)
        return Mind(_KINDS[strategy.bot], strategy.budget or 1, leanings=leanings)
    kind, colon, budget = (part.strip() for part in name.lower().partition(":"))
    if not is_built_in(name):
        if colon and budget.isdigit() and is_built_in(kind, game):
            hint = "Give it one in the rules, like: plays as expert:50"
            raise UsageError(Diagnostic("A strategy takes no budget here.", None, hint))
        if colon:
            find_class(name)
            return None
        hint = did_you_mean(name, bot_names(game)) or (
            f"The bots are {', '.join(bot_names(game))}, or your own class, like mybots:Careful."
        )
        raise UsageError(Diagnostic(f"There is no bot called `{name}`.", None, hint))
    if not colon:
        return Mind(_KINDS[kind], BOTS[kind])
    if kind == "random":
        raise UsageError(Diagnostic("`random` takes no budget.", None, "Write just: random"))
    is_number = budget.isascii() and budget.isdigit() and len(budget) < 10
    if not is_number or not 1 <= int(budget) <= LARGEST_BUDGET:
        hint = f"After the colon comes a number from 1 to {LARGEST_BUDGET:,}, like {kind}:50."
        raise UsageError(Diagnostic(f"`{name}` has no budget that I can use.", None, hint))
    return Mind(_KINDS[kind], int(budget))
