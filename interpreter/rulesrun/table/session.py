"""One table: its game, its seats, and all that can be done to them. It knows of no sockets.

A change either succeeds or leaves the game as it was.
"""

from __future__ import annotations

import copy
import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve, frozen

from rulesrun.api.game import Game, from_sources
from rulesrun.api.match import Match, Played
from rulesrun.check.sources import Sources
from rulesrun.syntax import editions
from rulesrun.syntax.diagnostics import Diagnostic, RulesError
from rulesrun.syntax.words import fold
from rulesrun.table.catalogue import catalogue_of
from rulesrun.table.seating import GUEST, YOU, Chair, new_secret, seated
from rulesrun.wording.words import EVERYTHING

HOST = -1


class Refused(Exception):
    """A request that changes nothing. The message is for the person who made it."""


@frozen
class Setup:
    players: int | None = None
    # Only the options that were changed, so that editing a default takes effect.
    options: Mapping[str, Any] = {}
    seed: int | None = None
    seats: Sequence[str] = (YOU,)


class Session:
    def __init__(self, path: str, match: Match, chairs: list[Chair], options: Mapping[str, Any]):
        self.path = path
        self.chairs = chairs
        self.options = {fold(name): value for name, value in options.items()}
        self.host_secret = new_secret()
        # The files as they last loaded, with their usual settings: what a new game starts from.
        self.latest = match.game
        self.files = set(match.game.sources.texts) if not match.game.sources.sealed else {path}
        # Why the files on disk are not the rules in play.
        self.problems: Sequence[Diagnostic] = ()
        self.notice: dict[str, Any] | None = None
        self.is_paused = False
        # Moves that an edit or a mistake in the rules cut short, and how many of them were legal.
        # They are tried again after each edit, until a person plays on.
        self.cut_short: tuple[list[Played], int] | None = None
        # The table as it stood whenever it gave up a game, until the autosave has kept that.
        self.left_behind: list[Session] = []
        self.match = match
        # The mistake in the rules that the last attempt to move ran into.
        self.fault: Sequence[Diagnostic] = ()
        # A ticket is good for one move. Being random, it says nothing of others' moves.
        self.tickets: list[str] = []
        self._adopt(match)

    @classmethod
    def open(cls, path: str, setup: Setup) -> Session:
        sources = Sources.of(path)
        game = from_sources(sources, setup.players, setup.options)
        chairs = seated(setup.seats, game.players)
        session = cls(sources.main, _replayed(game, setup.seed, [])[0], chairs, setup.options)
        session.latest = _usual(sources, game)
        return session

    @property
    def moves(self) -> list[Played]:
        return self.match.moves + self.match.held

    def admit(self, secret: str) -> int | None:
        """The seat that a secret opens, or HOST."""
        doors = [(s, chair.secret) for s, chair in enumerate(self.chairs) if chair.kind == GUEST]
        given = secret.encode(errors="replace")
        for seat, known in [(HOST, self.host_secret), *doors]:
            if secrets.compare_digest(given, known.encode()):
                return seat
        return None

    def check_move(self, seat: int, ticket: str, label: str) -> None:
        self._check_ticket(seat, ticket)
        if all(move.label != label for move in self.match.state_of(seat).legal_moves()):
            raise Refused("That is not one of your moves.")

    def play(self, seat: int, ticket: str, label: str) -> None:
        """If the move runs into a mistake in the rules, the game goes back to just before it."""
        self.check_move(seat, ticket, label)
        before = self.moves
        try:
            self.match.play(seat, label)
            self.match.waiting_for()
        except RulesError as error:
            # The pages have been told nothing of this move, so their story still holds.
            self.match = _replayed(self.match.game, self.match.seed, before)[0]
            self.fault = error.diagnostics
            self.cut_short = [*before, (seat, label)], len(before)
            raise Refused("That move ran into a mistake in the rules, and was not made.") from None
        self.tickets[seat] = new_secret()
        self.fault = ()
        if not self.chairs[seat].is_bot:
            self.cut_short = self.notice = None

    def take_back(self, seat: int, ticket: str, index: int) -> None:
        """Drops one of several cards that the seat is still in the middle of choosing."""
        self._check_ticket(seat, ticket)
        chosen = self.match.state_of(seat).view(seat).to_dict()["decision"]["chosen"]
        moves = self.moves
        own = [at for at, (who, _) in enumerate(moves) if who == seat]
        # An unseen card stays chosen: picking again would roll the dice again.
        if not 0 <= index < len(chosen) <= len(own) or None in chosen:
            raise Refused("That can't be taken back.")
        del moves[own[index - len(chosen)]]
        match, count = _replayed(self.match.game, self.match.seed, moves)
        if count < len(moves) or len(match.state.log) != len(self.match.state.log):
            raise Refused("That can't be taken back.")
        self.match = match
        self.tickets[seat] = new_secret()

    def undo(self) -> None:
        """Goes back to before a person's last move, since a bot would only play on."""
        moves = self.moves
        people = [at for at, (seat, _) in enumerate(moves) if not self.chairs[seat].is_bot]
        if not moves:
            raise Refused("No move has been made yet.")
        self._go_back(self.position(people[-1] if people else len(moves) - 1))

    def rewind(self, count: int) -> None:
        match, is_shorter = self.position(count), count < len(self.moves)
        if is_shorter:
            self.leave_behind()
        self._go_back(match)
        if is_shorter:
            self.notice = _notice("The game as it was is kept in Earlier games.")

    def _go_back(self, match: Match) -> None:
        self._adopt(match)
        self.cut_short = self.notice = None
        self.is_paused |= all(self.chairs[seat].is_bot for seat in self.match.waiting_for())

    def position(self, count: int) -> Match:
        if not 0 <= count <= len(self.moves):
            raise Refused("The game has no such move.")
        return _replayed(self.match.game, self.match.seed, self.moves[:count])[0]

    def new_game(self, setup: Setup) -> None:
        usual = {fold(name): str(value) for name, value in self.latest.options.items()}
        options = {fold(k): v for k, v in setup.options.items() if usual.get(fold(k)) != str(v)}
        game = from_sources(self.latest.sources, setup.players, options)
        chairs = seated(setup.seats, game.players, self.chairs)
        match = _replayed(game, setup.seed, [])[0]
        self.leave_behind()
        self.chairs, self.options, self.is_paused = chairs, options, False
        self._adopt(match)
        self.cut_short = self.notice = None
        if self.problems:
            # They may have been about the old game alone.
            self.reload()

    def take_up(self, earlier: Session) -> None:
        """Goes on with another table's game. The links to this one stay open where they can."""
        self.leave_behind()
        kinds = [chair.kind for chair in earlier.chairs]
        chairs = zip(seated(kinds, len(kinds), self.chairs), earlier.chairs, strict=True)
        self.chairs = [evolve(then, secret=now.secret) for now, then in chairs]
        self.options, self.is_paused = earlier.options, earlier.is_paused
        self.latest, self.files, self.problems = earlier.latest, earlier.files, earlier.problems
        self.cut_short, self.notice = earlier.cut_short, earlier.notice
        self._adopt(earlier.match)

    def leave_behind(self) -> None:
        self.left_behind.append(copy.copy(self))

    def reseat(self, kinds: Sequence[str]) -> None:
        self.chairs = seated(kinds, self.match.game.players, self.chairs)

    def reload(self, is_resuming: bool = False) -> None:
        """Reads the files again, and replays the game as far as the new rules allow."""
        sources, old = Sources(self.path), self.match.game
        try:
            game = self._load(sources)
            match, moves, count = self._carry_over(game)
        except RulesError as error:
            self.problems = error.diagnostics
            self.files |= set(sources.texts)
            return
        self.problems, self.files = (), set(sources.texts)
        if sources.texts == old.sources.texts and not old.sources.sealed:
            self.catalogue = catalogue_of(old)
            return
        is_old = old.sources.edition != editions.LATEST
        if is_resuming and is_old and _all_cards(match) != _all_cards(self.match):
            # An upgrade may have corrected a bundled game.
            text = "This game goes on under the rules that it began with. A new one has today's."
            self.notice = _notice(text, is_warning=True)
            return
        if count < len(self.moves):
            self.leave_behind()
        self._adopt(match)
        if count < len(moves):
            self.cut_short = moves, count
        elif self.cut_short and self.cut_short[0] == moves:
            self.cut_short = None
        self.notice = _reload_notice(moves, count)

    def _load(self, sources: Sources) -> Game:
        players = self.match.game.players
        try:
            self.latest = from_sources(sources)
        except RulesError:
            # The rules may still be sound for the players at this table.
            self.latest = from_sources(sources, players)
        options = {k: v for k, v in self.options.items() if k in self.latest.rules.options}
        edition = self.match.game.sources.edition
        if (players, edition) == (self.latest.players, sources.edition) and not options:
            return self.latest
        return from_sources(evolve(sources, edition=edition), players, options)

    def _carry_over(self, game: Game) -> tuple[Match, list[Played], int]:
        if self.cut_short:
            moves, before = self.cut_short
            match, count = _replayed(game, self.match.seed, moves)
            if count > before or self.moves == moves[:before]:
                return match, moves, count
        match, count = _replayed(game, self.match.seed, self.moves)
        return match, self.moves, count

    def _adopt(self, match: Match) -> None:
        self.match = match
        self.catalogue = catalogue_of(match.game)
        self.fault = ()
        # Changes whenever the past does, so that every page is told the story afresh.
        self.story = object()
        self.tickets = [new_secret() for _ in range(match.game.players)]

    def _check_ticket(self, seat: int, ticket: str) -> None:
        is_asked = seat in self.match.waiting_for()
        if not is_asked or ticket != self.tickets[seat]:
            raise Refused("That choice is no longer open.")


def _usual(sources: Sources, game: Game) -> Game:
    try:
        return from_sources(sources)
    except RulesError:
        return game


def _replayed(game: Game, seed: int | None, moves: list[Played]) -> tuple[Match, int]:
    match = Match(game, seed)
    count = match.replay(moves)
    # Brings out any mistake that awaits the later seats of a simultaneous choice.
    match.waiting_for()
    return match, count


def _all_cards(match: Match) -> object:
    return match.moves, match.held, match.state.view(EVERYTHING)


def _notice(text: str, is_warning: bool = False) -> dict[str, Any]:
    return {"id": secrets.token_hex(4), "text": text, "is_warning": is_warning}


def _reload_notice(moves: list[Played], count: int) -> dict[str, Any]:
    text = "Rules reloaded."
    if count < len(moves):
        seat, label = moves[count]
        text += (
            f" Replayed {count} of {len(moves)} moves: move {count + 1}, {label} by P{seat + 1},"
            " is no longer legal. To get the rest back, undo the edit before a person plays on."
        )
    elif moves:
        text += f" Replayed {f'all {count} moves' if count > 1 else 'the one move'}."
    return _notice(text, count < len(moves))
