"""Follows one game, and notes what a balance report needs to know of it."""

from __future__ import annotations

from attrs import define, field

from rulesrun.engine import outcome
from rulesrun.engine.bots.objective import Objective
from rulesrun.engine.events import seat_set
from rulesrun.engine.lab.items import Spotter
from rulesrun.engine.machine import OVER, Machine, begin_peeking
from rulesrun.engine.play import Play, is_over, shared_table
from rulesrun.engine.records import Event, Kind
from rulesrun.engine.tables import ABSENT, NO_ITEMS
from rulesrun.subset import Fault

PARTS = 60


@define(eq=False)
class Notes:
    is_finished: bool = False
    winners: list[int] = NO_ITEMS
    # Empty if the game keeps no score, or did not finish.
    scores: list[int] = NO_ITEMS
    # ABSENT if everything is decided at once.
    first_player: int = ABSENT
    decisions: int = 0
    options: int = 0
    forced: int = 0
    turns: int = 0
    # Turns in which the player never had two moves to choose between, and shuffles.
    idle_turns: int = 0
    shuffles: int = 0
    # Decisions with several moves, and with one, in parts: players who decide at once share them.
    choosing: int = 0
    obeying: int = 0
    lead_changes: int = 0
    # The set of seats that led halfway through; empty if all were level.
    halfway_leaders: int = 0
    # The most points that the winner was ever behind by.
    deficit: int = 0
    sightings: list[int] = NO_ITEMS


@define(eq=False)
class _Standing:
    decisions: int
    leaders: list[int]
    scores: list[int]


@define(eq=False)
class Watch:
    """The game must be recorded."""

    play: Play
    objective: Objective
    notes: Notes = field(factory=Notes)
    # One for each decision that changed the standing, and how long the record was at the last look.
    history: list[_Standing] = field(factory=list)
    heard: int = ABSENT
    # How long the record was at each decision that gave the player whose turn it was a choice.
    choices: list[int] = field(factory=list)

    def look(self) -> None:
        """Before each decision, and at the end."""
        play, notes = self.play, self.notes
        heard = len(shared_table(play).log)
        if play.table is None or heard != self.heard:
            self.heard = heard
            self._note_standing()
        if not is_over(play):
            if notes.first_player == ABSENT and play.table is None:
                notes.first_player = play.m.asked
            notes.options += len(play.m.options)
            notes.forced += len(play.m.options) == 1
            parts = PARTS // (1 if play.table is None else len(play.table.together))
            if len(play.m.options) == 1:
                notes.obeying += parts
            else:
                notes.choosing += parts
                if play.m.asked == play.m.turn:
                    self.choices.append(heard)

    def finish(self, spotter: Spotter) -> Notes:
        m, notes = self.play.m, self.notes
        notes.decisions = self.play.decisions
        if m.pause != OVER:
            return notes
        notes.is_finished, notes.winners = True, outcome.winners(m)
        notes.scores = outcome.scores(m) if self.objective.direction else NO_ITEMS
        turns = [event.player for event in m.log if event.kind == Kind.TURN]
        notes.turns = len(turns)
        notes.idle_turns = len(turns) - _turns_with(self.choices, m.log)
        notes.shuffles = sum(event.kind == Kind.SHUFFLE for event in m.log)
        notes.first_player = turns[0] if turns else notes.first_player
        _follow_the_lead(notes, self.history, m.program.seats)
        if m.program.combos:
            _record_scoring(m)
        notes.sightings = spotter.spot(m.program, m.log)
        return notes

    def _note_standing(self) -> None:
        scores = self.objective.scores(self.play)
        if scores and self.history and scores == self.history[-1].scores:
            return
        leaders = self.objective.leaders(self.play, scores)
        if self.history:
            last = self.history[-1]
            if (scores or leaders) == (last.scores or last.leaders):
                return
        self.history.append(_Standing(self.play.decisions, leaders, scores))


def _turns_with(choices: list[int], log: list[Event]) -> int:
    count, done, is_counted = 0, 0, True
    for length, event in enumerate(log, 1):
        is_counted = is_counted and event.kind != Kind.TURN
        while done < len(choices) and choices[done] <= length:
            count += not is_counted
            done, is_counted = done + 1, True
    return count


def _follow_the_lead(notes: Notes, history: list[_Standing], seats: int) -> None:
    """The lead changes when none of those who had it has it any longer. A draw is no change."""
    holders = 0
    for standing in history:
        is_level = not standing.leaders or len(standing.leaders) == seats
        leaders, scores = seat_set(standing.leaders), standing.scores
        if standing.decisions * 2 <= notes.decisions:
            notes.halfway_leaders = 0 if is_level else leaders
        if is_level:
            continue
        notes.lead_changes += holders != 0 and not holders & leaders
        holders = holders & leaders or leaders
        if scores and notes.winners:
            behind = min(abs(scores[standing.leaders[0]] - scores[seat]) for seat in notes.winners)
            notes.deficit = max(notes.deficit, behind)


def _record_scoring(m: Machine) -> None:
    """Combos that only `score:` or `winner:` looks at leave nothing in the game's own record."""
    program = m.program
    m.is_recording = True
    try:
        for seat in range(0 if program.score == ABSENT else program.seats):
            _begin_looking_openly(m)
            program.tests[program.score](m, seat, ABSENT)
        _begin_looking_openly(m)
        program.winners(m, ABSENT, ABSENT)
    except Fault:
        pass


def _begin_looking_openly(m: Machine) -> None:
    begin_peeking(m)
    m.is_peeking = False
