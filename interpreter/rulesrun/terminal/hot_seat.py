"""Several people at one screen.

The game asks only those who can react, so handing them the keyboard would give their cards away.
Instead, as at a real table, there is an open call after everything that could be reacted to,
whether or not anyone can, and whoever wants to speaks up.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from rulesrun.terminal.screen import Screen
from rulesrun.terminal.seated_match import SeatedMatch
from rulesrun.wording.events import Event
from rulesrun.wording.words import player_name

_ANNOUNCEMENTS = ("action", "reaction", "event")


class HotSeat:
    def __init__(self, seated: SeatedMatch, screen: Screen, read: Callable[[str], str]) -> None:
        self._seated = seated
        self._screen = screen
        self._read = read
        routines = seated.game.rules.routines
        self._reactions = {routine.name for routine in routines if routine.kind == "reaction"}
        self._answerable = {
            answered.name
            for routine in routines
            for answered in routine.reacts_to
            if answered.allows_reactions
        }
        # Whose cards are on the screen.
        self.holder: int | None = None
        self._told = 0
        self.start_afresh()

    def start_afresh(self) -> None:
        """After an undo, or on resuming: what has happened so far needs no call."""
        self._called = len(self._seated.match.state.log)
        self._told = self._called if self._seated.match.moves else 0
        self._open_at = -1
        self._claims: list[int] = []

    def hand_to(self, seat: int, end: int | None = None) -> bool:
        """Whether the screen had to change hands."""
        if seat == self.holder:
            return False
        self.show_everyone(end)
        self._screen.console.line()
        self._screen.note(f"Pass the keyboard to {player_name(seat)}. Others, look away.", "bold")
        self._read(f"{player_name(seat)}, press Enter> ")
        self._screen.wipe()
        self.holder = seat
        return True

    def show_everyone(self, end: int | None = None) -> None:
        """Hides the cards and tells the public news, up to entry `end` of the log."""
        if self.holder is not None:
            self._screen.wipe()
            self.holder = None
        screen, state = self._screen, self._seated.match.state
        end = len(state.log) if end is None else end
        screen.show(*screen.news(screen.teller.lines(state, None, self._told, end)))
        self._told = max(self._told, end)

    def wants_to_react(self, seat: int) -> bool:
        """For a person whom the game asks to react."""
        end = len(self._seated.match.state.log)
        if self._open_at != end:
            self.make_calls(keep_last=True)
            self._open_at = end
            self._call(end)
        if seat not in self._claims:
            return False
        self._turn_down_claims(until=seat)
        self._claims.remove(seat)
        return True

    def make_calls(self, keep_last: bool = False) -> None:
        """The calls for what the game has passed over because no person could react."""
        self._turn_down_claims()
        log = self._seated.match.state.log
        ends = [i + 1 for i in range(self._called, len(log)) if self._opens_reactions(log[i])]
        self._called = len(log)
        for end in ends[:-1] if keep_last else ends:
            self._call(end)
            self._turn_down_claims()

    def _opens_reactions(self, event: Event) -> bool:
        name = event.details.get("name")
        if event.kind in _ANNOUNCEMENTS:
            return name in self._answerable
        # The action underneath still stands, so it is open again.
        return event.kind == "redirect" or (event.kind == "cancel" and name in self._reactions)

    def _call(self, end: int) -> None:
        self.show_everyone(end)
        people = {str(seat + 1): seat for seat in self._seated.people}
        self._screen.console.line()
        self._screen.note("Does anyone want to react?", "bold")
        while True:
            line = self._read("Type your seats, or press Enter for nobody> ").lower()
            claims = [word.removeprefix("p") for word in re.findall(r"\w+", line)]
            if all(claim in people for claim in claims):
                self._claims = self._in_order({people[claim] for claim in claims}, end)
                return
            seats = ", ".join(map(player_name, self._seated.people))
            self._screen.note(f"The people here are {seats}.", "yellow")

    def _in_order(self, seats: set[int], end: int) -> list[int]:
        """As the game asks them, so that the order of the hand-overs tells nothing."""
        log = self._seated.match.state.log
        last = next((e.player for e in reversed(log[:end]) if e.kind in _ANNOUNCEMENTS), -1)
        return sorted(seats, key=lambda seat: (seat - last - 1) % self._seated.game.players)

    def _turn_down_claims(self, until: int | None = None) -> None:
        while self._claims and self._claims[0] != until:
            self.hand_to(self._claims.pop(0), self._told)
            self._screen.note("You have no reaction to make now.")
            self._read("Press Enter> ")
