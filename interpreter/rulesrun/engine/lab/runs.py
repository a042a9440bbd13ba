"""Plays a schedule of games. One that goes wrong is only listed: plain Python can then say how."""

from __future__ import annotations

from attrs import define

from rulesrun import subset
from rulesrun.engine.lab.figures import Sheet, sheet_of
from rulesrun.engine.lab.items import Catalogue, Spotter, new_spotter
from rulesrun.engine.lab.schedule import Schedule
from rulesrun.engine.lab.watching import Notes, Watch
from rulesrun.engine.machine import OVER, Program
from rulesrun.engine.play import Play, is_over
from rulesrun.engine.tables import NO_ITEMS
from rulesrun.subset import Fault


@define(eq=False)
class Watched:
    sheet: Sheet
    failed: list[int]
    # If they were asked for. None stands for a game that failed.
    games: list[Notes | None]


@define(eq=False)
class Ends:
    # They stop before a game that fails, and with one that is unfinished.
    plays: list[Play]
    reached: list[bool]


def play_watched(
    program: Program,
    schedule: Schedule,
    catalogue: Catalogue,
    whole: int,
    keeps_games: bool,
    reached: list[bool],
) -> Watched:
    spotter, marks = new_spotter(catalogue), reached.copy()
    games: list[Notes | None] = []
    for number in range(len(schedule.deals)):
        point = subset.mark()
        notes = subset.keep_only(point, _watched(program, schedule, number, spotter, marks))
        games.append(notes)
    sheet = sheet_of(games, schedule.objective, program.seats, whole)
    failed = [number for number, notes in enumerate(games) if notes is None]
    for kept in games:
        if kept is not None:
            kept.sightings = NO_ITEMS  # The sheet has them.
    return Watched(sheet, failed, games if keeps_games else games[:0])


def play_to_ends(program: Program, schedule: Schedule, reached: list[bool]) -> Ends:
    ends = Ends([], reached.copy())
    for number in range(len(schedule.deals)):
        point = subset.mark()
        try:
            play = subset.keep_only(point, _played_out(program, schedule, number, ends.reached))
        except Fault:
            break
        ends.plays.append(play)
        if play.m.pause != OVER:
            break
    return ends


def _played_out(program: Program, schedule: Schedule, number: int, reached: list[bool]) -> Play:
    bots = schedule.bots(number)
    point = subset.mark()
    play = subset.tidy(point, schedule.start(program, number, False, reached))
    while not is_over(play):
        bots.move(play)
        play = subset.tidy(point, play)
    return play


def _watched(
    program: Program, schedule: Schedule, number: int, spotter: Spotter, reached: list[bool]
) -> Notes | None:
    bots = schedule.bots(number)
    point = subset.mark()
    try:
        watch = Watch(schedule.start(program, number, True, reached), schedule.objective)
        while True:
            watch = subset.tidy(point, watch)
            watch.look()
            if is_over(watch.play):
                return watch.finish(spotter)
            bots.move(watch.play)
    except Fault:
        return None
