"""Plays games of one version: in the engine, or move by move for a user's bot or a message."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

from attrs import frozen

from rulesrun.api.game import Game
from rulesrun.bots.compiling import fast
from rulesrun.bots.custom import BotError
from rulesrun.bots.objective import objective_of
from rulesrun.bots.registry import is_built_in, make_bot
from rulesrun.bots.scheduling import schedule_of
from rulesrun.bots.seat import Seat
from rulesrun.engine.lab.figures import Sheet, sheet_of
from rulesrun.engine.lab.items import Spotter, new_spotter
from rulesrun.engine.lab.runs import play_watched
from rulesrun.engine.lab.watching import Notes, Watch
from rulesrun.lab.figures import whole_win
from rulesrun.lab.items import Items, items_of
from rulesrun.syntax.diagnostics import RulesError

Lineup = tuple[str, ...]


@frozen
class Failure:
    seed: int
    seats: Lineup
    message: str
    # "rules", "bot", or "worker" for a game that brought down its process.
    cause: str


@frozen
class Played:
    seed: int
    seats: Lineup
    notes: Notes


@frozen
class Games:
    game: Game
    items: Items
    seeds: Sequence[int]
    sheet: Sheet
    # The failures and, if they were asked for, all the other games.
    told: list[Played | Failure]


class Round:
    """Some seeds to play on a game. They take the lineups of bots in rotation."""

    def __init__(self, game: Game, seeds: Sequence[int], lineups: Sequence[Lineup]) -> None:
        self._game, self._seeds, self._lineups = game, seeds, lineups
        self._items = items_of(game)
        self._spotter: Spotter = new_spotter(self._items.catalogue)

    def play(self, keeps_games: bool) -> Games:
        if all(is_built_in(name, self._game) for lineup in self._lineups for name in lineup):
            # Whatever stops the whole, playing the games one by one finds which it was.
            with contextlib.suppress(Exception):
                return self._in_engine(keeps_games)
        return self._games([self._by_moves(number) for number in range(len(self._seeds))])

    def lose(self) -> Games:
        message = "error: The process playing this game died each time that it was tried."
        numbers = range(len(self._seeds))
        return self._games([Failure(*self._game_at(n), message, "worker") for n in numbers])

    def _game_at(self, number: int) -> tuple[int, Lineup]:
        return self._seeds[number], self._lineups[number % len(self._lineups)]

    def _in_engine(self, keeps_games: bool) -> Games:
        game, build = self._game, self._game.build
        schedule = schedule_of(game, self._seeds, self._lineups, objective_of(game))
        catalogue, whole = self._items.catalogue, whole_win(game.players)
        watched = fast(game, play_watched)(
            build.program, schedule, catalogue, whole, keeps_games, build.reached
        )
        told: dict[int, Played | Failure] = {
            number: Played(*self._game_at(number), notes)
            for number, notes in enumerate(watched.games)
            if notes
        }
        for number in watched.failed:
            told[number] = self._by_moves(number)
            assert isinstance(told[number], Failure)
        in_order = [told[number] for number in sorted(told)]
        return Games(game, self._items, self._seeds, watched.sheet, in_order)

    def _games(self, told: list[Played | Failure]) -> Games:
        game = self._game
        notes = [each.notes if isinstance(each, Played) else None for each in told]
        sheet = sheet_of(notes, objective_of(game), game.players, whole_win(game.players))
        return Games(game, self._items, self._seeds, sheet, told)

    def _by_moves(self, number: int) -> Played | Failure:
        seed, seats = self._game_at(number)
        try:
            return Played(seed, seats, self._watched(seed, seats))
        except RulesError as error:
            cause = "bot" if isinstance(error, BotError) else "rules"
            return Failure(seed, seats, str(error), cause)
        except Exception as error:
            # Whatever it was, it must not cost the other games.
            message = f"error: rulesrun itself failed: {type(error).__name__}: {error}"
            return Failure(seed, seats, message, "worker")

    def _watched(self, seed: int, seats: Lineup) -> Notes:
        bots = [make_bot(name, seed, seat, self._game) for seat, name in enumerate(seats)]
        state = self._game.new_state(seed, record=True)
        watch = Watch(state.play, objective_of(self._game))
        while True:
            watch.look()
            if state.is_over:
                return state.read(lambda _: watch.finish(self._spotter))
            state.apply(bots[state.current_player].choose(Seat(state)))
