"""What each game adds to each figure of a report: a number above the line, and one below."""

from __future__ import annotations

from enum import IntEnum, auto

from attrs import define

from rulesrun.engine.bots.objective import Objective
from rulesrun.engine.events import seat_set
from rulesrun.engine.lab.items import item_of
from rulesrun.engine.lab.watching import PARTS, Notes
from rulesrun.engine.tables import ABSENT, NO_ITEMS


class Figure(IntEnum):
    """In lower case, their names are those of the report."""

    UNFINISHED = 0
    TIES = auto()
    NO_WINNER = auto()
    DECISIONS = auto()
    TURNS = auto()
    CHOICES = auto()
    FORCED = auto()
    WINNING_SCORE = auto()
    SCORE_SPREAD = auto()
    WINNING_MARGIN = auto()
    LEAD_CHANGES = auto()
    COMEBACKS = auto()
    IDLE_TURNS = auto()
    # These are for the time that a game takes.
    CHOOSING = auto()
    OBEYING = auto()
    SHUFFLES = auto()
    # These are for finding a run's most extreme games.
    AN_UNFINISHED_LENGTH = auto()
    A_GAP = auto()
    A_DEFICIT = auto()
    A_COUNT_OF_LEADS = auto()
    # These have a column for each seat.
    SEAT = auto()
    ORDER = auto()
    SCORE = auto()


def column_of(figure: int, seat: int, seats: int) -> int:
    return figure if figure < Figure.SEAT else Figure.SEAT + (figure - Figure.SEAT) * seats + seat


@define(eq=False)
class Sheet:
    """Each list of numbers has one for each game. A game that failed leaves zeros."""

    seats: int
    # A win is counted as this many parts, so that any number of winners can split it exactly.
    whole: int
    xs: list[list[int]]
    ys: list[list[int]]
    # The set of winners; ABSENT unless the game finished.
    winners: list[int]
    sightings: list[list[int]]
    # Every item that was sighted.
    items: list[int]


@define(eq=False)
class _Row:
    sheet: Sheet
    game: int

    def put(self, figure: int, x: int, y: int = 1, seat: int = 0) -> None:
        column = column_of(figure, seat, self.sheet.seats)
        self.sheet.xs[column][self.game], self.sheet.ys[column][self.game] = x, y


def sheet_of(games: list[Notes | None], objective: Objective, seats: int, whole: int) -> Sheet:
    columns = column_of(Figure.SCORE, seats, seats)
    sheet = Sheet(
        seats,
        whole,
        [[0] * len(games) for _ in range(columns)],
        [[0] * len(games) for _ in range(columns)],
        [ABSENT] * len(games),
        [NO_ITEMS if notes is None else notes.sightings for notes in games],
        [],
    )
    for game, notes in enumerate(games):
        if notes is not None:
            _observe(_Row(sheet, game), notes, objective)
    sheet.items = _all_sighted(sheet.sightings)
    return sheet


def _observe(row: _Row, notes: Notes, objective: Objective) -> None:
    row.put(Figure.UNFINISHED, int(not notes.is_finished))
    if not notes.is_finished:
        row.put(Figure.AN_UNFINISHED_LENGTH, notes.decisions)
        return
    seats, whole, winners = row.sheet.seats, row.sheet.whole, notes.winners
    row.sheet.winners[row.game] = seat_set(winners)
    for seat in range(seats):
        won = whole // len(winners) if seat in winners else 0
        row.put(Figure.SEAT, won, whole, seat)
        if notes.first_player != ABSENT:
            row.put(Figure.ORDER, won, whole, (seat - notes.first_player) % seats)
    row.put(
        Figure.TIES, int(any(winners[0] not in objective.fixed_team_of(seat) for seat in winners))
    )
    row.put(Figure.NO_WINNER, int(not winners))
    row.put(Figure.DECISIONS, notes.decisions)
    row.put(Figure.TURNS, notes.turns)
    row.put(Figure.CHOICES, notes.options, notes.decisions)
    row.put(Figure.FORCED, notes.forced, notes.decisions)
    row.put(Figure.IDLE_TURNS, notes.idle_turns, notes.turns)
    row.put(Figure.CHOOSING, notes.choosing, PARTS)
    row.put(Figure.OBEYING, notes.obeying, PARTS)
    row.put(Figure.SHUFFLES, notes.shuffles)
    row.put(Figure.A_COUNT_OF_LEADS, notes.lead_changes)
    if not objective.is_cooperative:
        row.put(Figure.LEAD_CHANGES, notes.lead_changes)
        if winners and notes.halfway_leaders:
            row.put(Figure.COMEBACKS, int(not seat_set(winners) & notes.halfway_leaders))
    if notes.scores:
        _observe_scores(row, notes, objective)


def _observe_scores(row: _Row, notes: Notes, objective: Objective) -> None:
    winners, scores, direction = notes.winners, notes.scores, objective.direction
    for seat, score in enumerate(scores):
        row.put(Figure.SCORE, score, 1, seat)
    row.put(Figure.A_GAP, max(scores) - min(scores))
    row.put(Figure.A_DEFICIT, notes.deficit)
    if winners:
        row.put(Figure.WINNING_SCORE, direction * max(direction * scores[s] for s in winners))
    if not objective.is_cooperative:
        row.put(Figure.SCORE_SPREAD, max(scores) - min(scores))
        if winners:
            team = objective.fixed_team_of(winners[0])
            rivals = [direction * score for seat, score in enumerate(scores) if seat not in team]
            row.put(Figure.WINNING_MARGIN, direction * scores[winners[0]] - max(rivals))


def _all_sighted(games: list[list[int]]) -> list[int]:
    last = max((max(sightings) for sightings in games if sightings), default=0)
    is_sighted = [False] * (item_of(last) + 1)
    for sightings in games:
        for sighting in sightings:
            is_sighted[item_of(sighting)] = True
    return [item for item, was in enumerate(is_sighted) if was]
