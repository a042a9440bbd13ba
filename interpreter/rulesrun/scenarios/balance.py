"""Expectations about many games. Each returns the lines of a failure, or None."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.api.game import Game
from rulesrun.api.state import State
from rulesrun.bots.registry import BOT_NAMES, make_bot
from rulesrun.bots.seat import Seat
from rulesrun.check.model import Function
from rulesrun.check.scenarios import Setting
from rulesrun.runtime import outcome
from rulesrun.runtime.events import player_name
from rulesrun.syntax.diagnostics import mistake

Failure = tuple[str, ...] | None


def check_wins(
    game: Game, setting: Setting, seats: tuple[int, ...], low: int, high: int, games: int
) -> Failure:
    wins = [0.0] * game.players
    for state in _finished_games(game, setting, games):
        for seat in (winners := state.winners):
            wins[seat] += 1 / len(winners)
    shares = {seat: 100 * wins[seat] / games for seat in seats}
    if all(low <= round(share, 9) <= high for share in shares.values()):
        return None
    actual = ", ".join(f"{player_name(seat)} {share:.1f}%" for seat, share in shares.items())
    return "The wins are out of bounds.", f"expected: {low}% to {high}%", f"actual:   {actual}"


def check_average(
    game: Game, setting: Setting, wording: str, figure: Function, low: int, high: int, games: int
) -> Failure:
    ends = _finished_games(game, setting, games)
    mean = sum(outcome.evaluate(state.machine, figure) for state in ends) / games
    if low <= mean <= high:
        return None
    return f"`{wording}` is out of bounds.", f"expected: {low} to {high}", f"actual:   {mean:.2f}"


def _finished_games(game: Game, setting: Setting, games: int) -> Iterator[State]:
    names = [name.lower() for name in setting.bots or ("random",)]
    # A rules file must not be able to name Python code to run.
    if strangers := [name for name in names if name not in BOT_NAMES]:
        hint = f"A test can use: {', '.join(BOT_NAMES)}."
        raise mistake(f"There is no bot called `{strangers[0]}`.", None, hint)
    for seed in range(setting.seed, setting.seed + games):
        bots = [make_bot(names[min(s, len(names) - 1)], seed, s) for s in range(game.players)]
        state = game.new_state(seed)
        while not state.is_over:
            state.apply(bots[state.current_player].choose(Seat(state)))
        yield state
