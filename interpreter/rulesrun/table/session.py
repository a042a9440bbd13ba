"""One table: its game, its seats, and all that can be done to them. It knows of no sockets.

A change either succeeds or leaves the game as it was.
"""

from __future__ import annotations

import copy
import re
import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve, frozen

from rulesrun.api import notes, saved
from rulesrun.api.game import Game, from_sources
from rulesrun.api.match import Match, Played
from rulesrun.check.sources import Sources
from rulesrun.syntax import editions
from rulesrun.syntax.diagnostics import Diagnostic, RulesError
from rulesrun.syntax.words import fold
from rulesrun.table.catalogue import catalogue_of
from rulesrun.table.replaying import (
    Notice,
    Replay,
    notice,
    ready,
    replayed,
    where_cards_lie,
    whole_table,
)
from rulesrun.table.seating import (
    GUEST,
    YOU,
    Chair,
    gist_of,
    new_secret,
    saved_seats,
    seated,
    tidy_name,
)

HOST = -1
_NO_EDIT_WAITS = "The game already has the rules as they are saved."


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
        # Guests whose seats have gone to others. Each has the same link on getting the seat back.
        self.former_guests: dict[int, Chair] = {}
        self.options = {fold(name): value for name, value in options.items()}
        self.host_secret = new_secret()
        # The files as they last loaded, with their usual settings: what a new game starts from.
        self.latest = match.game
        self.files = set(match.game.sources.texts) if not match.game.sources.sealed else {path}
        # Why the files on disk are not the rules in play.
        self.problems: Sequence[Diagnostic] = ()
        self.notice: Notice | None = None
        # What the host last did to the game, for each seat that has not moved since.
        self.announcements: dict[int, Notice] = {}
        self.pauses_bots = False
        # The game under an edit that changes its past. The table waits for the host's choice.
        self.revision: Replay | None = None
        self.keeps_old_rules = False
        # What Redo brings back, the latest last, each with whether the bots were paused.
        self.undone: tuple[tuple[Match, bool], ...] = ()
        # Moves that an edit or a mistake in the rules cut short, and how many of them were legal.
        # They are tried again after each edit, until a person plays on.
        self.cut_short: tuple[list[Played], int] | None = None
        # The table as it stood whenever it gave up a game, until the autosave has kept that.
        self.left_behind: list[Session] = []
        self.notes: tuple[notes.Note, ...] = ()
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
        chairs = seated(setup.seats, game)
        session = cls(sources.main, ready(Match(game, setup.seed)), chairs, setup.options)
        session.latest = _usual(sources, game)
        return session

    @property
    def moves(self) -> list[Played]:
        return self.match.moves + self.match.held

    @property
    def is_held(self) -> bool:
        return self.revision is not None and not self.keeps_old_rules

    @property
    def is_paused(self) -> bool:
        """Whether the bots must wait."""
        return self.pauses_bots or self.is_held

    @is_paused.setter
    def is_paused(self, is_on: bool) -> None:
        self.pauses_bots = is_on

    @property
    def guests(self) -> dict[int, Chair]:
        """By seat, the last guest to have had it."""
        return self.former_guests | {s: c for s, c in enumerate(self.chairs) if c.kind == GUEST}

    def download(self) -> bytes:
        """A saved game with its notes, and none of the table's secrets."""
        extra = notes.to_extra(self.notes, self.match)
        return saved.to_bytes(self.match, saved_seats(self.chairs), extra)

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
        if all(
            move.label != label for move in self.match.state_of(seat).moves_with(label.split()[-1:])
        ):
            raise Refused("That is not one of your moves.")

    def play(self, seat: int, ticket: str, label: str) -> None:
        """If the move runs into a mistake in the rules, the game goes back to just before it."""
        self.check_move(seat, ticket, label)
        before, is_at_once = self.moves, self.match.state.is_simultaneous
        try:
            self.match.play(seat, label)
            self.match.waiting_for()
        except RulesError as error:
            # The pages have been told nothing of this move, so their story still holds.
            self.match = replayed(self.match, before).match
            self.fault = error.diagnostics
            self.cut_short = [*before, (seat, label)], len(before)
            raise Refused("That move ran into a mistake in the rules, and was not made.") from None
        self.tickets[seat] = new_secret()
        self.fault = ()
        self.announcements.pop(seat, None)
        if not self.chairs[seat].is_bot:
            self.cut_short = self.notice = None
        # Bots that choose along with a person are quick to choose again after an Undo.
        if not (self.chairs[seat].is_bot and is_at_once and self.match.state.is_simultaneous):
            self.undone = ()

    def take_back(self, seat: int, ticket: str, index: int) -> None:
        """Drops one of several cards that the seat is still in the middle of choosing."""
        self._check_ticket(seat, ticket)
        chosen = self.match.state_of(seat).view(seat).to_dict()["decision"]["chosen"]
        if not 0 <= index < len(chosen):
            raise Refused("That can't be taken back.")
        self._drop_steps(seat, len(chosen) - index, 1)

    def step_back(self, seat: int, ticket: str, steps: int) -> None:
        """Drops the latest steps of a move that the seat has yet to finish."""
        self._check_ticket(seat, ticket)
        self._drop_steps(seat, steps, steps)

    def _drop_steps(self, seat: int, ago: int, count: int) -> None:
        if not 0 < ago <= self.match.open_steps[seat]:
            raise Refused("That can't be taken back.")
        dropped = [at for at, (who, _) in enumerate(self.moves) if who == seat][-ago:][:count]
        moves = [move for at, move in enumerate(self.moves) if at not in dropped]
        again = replayed(self.match, moves)
        if not again.is_whole or len(again.match.state.log) != len(self.match.state.log):
            raise Refused("That can't be taken back.")
        self.match = again.match
        self.tickets[seat] = new_secret()

    def undo(self) -> None:
        """Goes back to before the last move that a person made, since a bot would only play on."""
        self._check_not_held()
        order = self.match.order
        people = [at for at, seat in enumerate(order) if not self.chairs[seat].is_bot]
        if not order:
            raise Refused("No move has been made yet.")
        kept = self.match.first_made(people[-1] if people else len(order) - 1)
        self._go_back(replayed(self.match, kept).match)
        # Whose it was could tell that they had been asked to react.
        self._announce("The host undid the last move.")

    def rewind(self, count: int) -> None:
        self._check_not_held()
        match = self.position(count)
        if count == len(self.moves):
            self._adopt(match)
            return
        self.leave_behind()
        self._go_back(match)
        self.notice = notice("The game as it was is kept in Earlier games. Redo brings it back.")
        self._announce("The host took the game back to an earlier move.")

    def _go_back(self, match: Match) -> None:
        self.undone += ((self.match, self.pauses_bots),)
        self._adopt(match)
        self.cut_short = self.notice = None
        self.pauses_bots |= all(self.chairs[seat].is_bot for seat in self.match.waiting_for())

    def redo(self) -> None:
        self._check_not_held()
        if not self.undone:
            raise Refused("There is nothing to redo.")
        (match, self.pauses_bots), self.undone = self.undone[-1], self.undone[:-1]
        self._adopt(match)
        self.cut_short = self.notice = None
        self._announce("The host put back what was undone.")

    def position(self, count: int) -> Match:
        if not 0 <= count <= len(self.moves):
            raise Refused("The game has no such move.")
        return replayed(self.match, self.moves[:count]).match

    def new_game(self, setup: Setup) -> None:
        usual = {fold(name): str(value) for name, value in self.latest.options.items()}
        options = {fold(k): v for k, v in setup.options.items() if usual.get(fold(k)) != str(v)}
        game = from_sources(self.latest.sources, setup.players, options)
        chairs = seated(setup.seats, game, self.chairs, self.guests)
        match = ready(Match(game, setup.seed))
        self.leave_behind()
        self._seat(chairs)
        self.options, self.pauses_bots, self.notes = options, False, ()
        self._switch_to(match)
        self.cut_short = self.notice = None
        self._announce("The host dealt a new game.")
        if self.problems:
            # They may have been about the old game alone.
            self.reload()

    def take_up(self, earlier: Session) -> None:
        """Goes on with another table's game. The links to this one stay open where they can."""
        self.leave_behind()
        kinds = [chair.kind for chair in earlier.chairs]
        today = seated(kinds, earlier.match.game, self.chairs, self.guests)
        chairs = zip(today, earlier.chairs, strict=True)
        self._seat([evolve(then, secret=now.secret) for now, then in chairs])
        self.options, self.pauses_bots = earlier.options, earlier.pauses_bots
        self.latest, self.files, self.problems = earlier.latest, earlier.files, earlier.problems
        self.cut_short, self.notice, self.notes = earlier.cut_short, earlier.notice, earlier.notes
        self._switch_to(earlier.match)
        self.revision, self.keeps_old_rules = earlier.revision, earlier.keeps_old_rules
        self._announce("The host went back to an earlier game.")

    def leave_behind(self) -> None:
        self.left_behind.append(copy.copy(self))

    def reseat(self, kinds: Sequence[str]) -> None:
        self._seat(seated(kinds, self.match.game, self.chairs, self.guests))

    def invite(self, guests: Mapping[int, Chair]) -> None:
        """Gives the guests of another game their links again."""
        kinds = [chair.kind for chair in self.chairs]
        self.chairs = seated(kinds, self.match.game, guests=guests)
        self.former_guests = dict(guests)

    def renew_link(self, seat: int) -> None:
        if not 0 <= seat < len(self.chairs) or self.chairs[seat].kind != GUEST:
            raise Refused("Only a guest's seat has a link.")
        self._seat([Chair(GUEST) if s == seat else chair for s, chair in enumerate(self.chairs)])

    def _seat(self, chairs: list[Chair]) -> None:
        self.former_guests, self.chairs = self.guests, chairs

    def rename(self, seat: int, name: str) -> None:
        name = tidy_name(name)
        gist = gist_of(name)
        if gist == f"p{seat + 1}":
            name = ""
        elif re.fullmatch(r"p\d+|you", gist):
            raise Refused(f"“{name}” would be taken for another seat. Choose another name.")
        elif name and any(gist_of(c.name) == gist for s, c in enumerate(self.chairs) if s != seat):
            raise Refused(f"Another player is called “{name}”. Choose another name.")
        self.chairs[seat].name = name

    def add_note(self, seat: int | None, text: str, count: int) -> None:
        """About the game as it stood after `count` moves."""
        if not 0 < len(text.strip()) <= notes.LONGEST or len(self.notes) >= notes.MOST:
            raise Refused(f"A game holds {notes.MOST} notes of up to {notes.LONGEST:,} letters.")
        by = "an onlooker"
        if seat is not None and not self.chairs[seat].is_bot:
            name = self.chairs[seat].name
            by = f"{name} (P{seat + 1})" if name else f"P{seat + 1}"
        self.notes += (notes.Note(by, text.strip(), tuple(self.match.moves[: max(0, count)])),)

    def remove_note(self, index: int) -> None:
        self.notes = tuple(note for at, note in enumerate(self.notes) if at != index)

    def reload(self, is_resuming: bool = False) -> None:
        """Reads the files again, and replays the game under them unless that changes its past."""
        sources, old = Sources(self.path), self.match.game
        try:
            replay = self._carry_over(self._load(sources))
        except RulesError as error:
            self.problems = error.diagnostics
            self.files |= set(sources.texts)
            return
        self.problems, self.files = (), set(sources.texts)
        is_old = old.sources.edition != editions.LATEST
        if sources.texts == old.sources.texts and not old.sources.sealed:
            self.catalogue = catalogue_of(old)
            self.revision, self.keeps_old_rules = None, False
        elif is_resuming and is_old and whole_table(replay.match) != whole_table(self.match):
            # An upgrade may have corrected a bundled game.
            text = "This game goes on under the rules that it began with. A new one has today's."
            self.notice = notice(text, is_warning=True)
        elif self._changes_the_past(replay):
            self.revision, self.notice = replay, None
        else:
            is_restoring = not self.fault and replay.count > len(self.moves)
            self._revise(replay)
            if not is_resuming:
                gain = "The moves that were cut off are back." if is_restoring else ""
                self._announce(f"The host changed the rules. {gain}".strip())

    def keep_old_rules(self) -> None:
        """For the rest of this game. An edit that leaves its past alone is still taken up."""
        if not self.revision:
            raise Refused(_NO_EDIT_WAITS)
        self.keeps_old_rules = True
        self._announce("This game goes on from where it was, under the old rules.")

    def take_new_rules(self) -> None:
        if not self.revision:
            raise Refused(_NO_EDIT_WAITS)
        replay = self._carry_over(self.revision.match.game)
        if replay.count >= len(self.moves):
            self.leave_behind()
        self._revise(replay)
        self._announce(
            "The game was replayed under the new rules, so some cards have changed."
            if replay.is_whole
            else "The game went back to an earlier move, and goes on under the new rules."
        )

    def _changes_the_past(self, replay: Replay) -> bool:
        if self.cut_short and replay.moves is self.cut_short[0]:
            # It only brings back what an edit or a mistake had cut off, or takes more.
            return replay.count < self.cut_short[1]
        if not replay.is_whole:
            return True
        # A designer alone at the table wants to see an edit at once.
        has_guests = any(chair.kind == GUEST for chair in self.chairs)
        is_at_stake = has_guests and bool(self.moves)
        return is_at_stake and where_cards_lie(replay.match) != where_cards_lie(self.match)

    def _revise(self, replay: Replay) -> None:
        if replay.count < len(self.moves):
            self.leave_behind()
        self._switch_to(replay.match)
        if not replay.is_whole:
            self.cut_short = replay.moves, replay.count
        elif self.cut_short and self.cut_short[0] == replay.moves:
            self.cut_short = None
        self.notice = replay.reload_notice()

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

    def _carry_over(self, game: Game) -> Replay:
        if self.cut_short:
            moves, before = self.cut_short
            replay = replayed(self.match, moves, game)
            if replay.count > before or self.moves == moves[:before]:
                return replay
        return replayed(self.match, self.moves, game)

    def _announce(self, text: str) -> None:
        self.announcements = dict.fromkeys(range(len(self.chairs)), notice(text))

    def _switch_to(self, match: Match) -> None:
        """To another game, or other rules."""
        self.revision, self.keeps_old_rules, self.undone = None, False, ()
        self._adopt(match)

    def _adopt(self, match: Match) -> None:
        self.match = match
        self.catalogue = catalogue_of(match.game)
        self.fault = ()
        # Changes whenever the past does, so that every page is told the story afresh.
        self.story = object()
        self.tickets = [new_secret() for _ in range(match.game.players)]

    def _check_not_held(self) -> None:
        if self.is_held:
            raise Refused("The table is on hold until the host chooses which rules to go on with.")

    def _check_ticket(self, seat: int, ticket: str) -> None:
        self._check_not_held()
        is_asked = seat in self.match.waiting_for()
        if not is_asked or ticket != self.tickets[seat]:
            raise Refused("That choice is no longer open.")


def _usual(sources: Sources, game: Game) -> Game:
    try:
        return from_sources(sources)
    except RulesError:
        return game
