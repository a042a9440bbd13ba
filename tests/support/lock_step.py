"""Plays a game and writes down all that it goes through. It is in the compilable subset."""

from __future__ import annotations

import os

from attrs import define

from rulesrun import subset
from rulesrun.engine import chance, outcome
from rulesrun.engine.imagining import imagine
from rulesrun.engine.machine import DECIDING, Machine
from rulesrun.engine.options import key_of
from rulesrun.engine.play import Play, advance, apply, shared_table
from rulesrun.subset import Fault, Unsigned, clone

PROGRAMS = 12 * int(os.environ.get("RULESRUN_FUZZ", "1"))


@define
class Run:
    play: Play
    rows: list[list[int]]


def story(start: Play, dice: Unsigned, decisions: int) -> list[list[int]]:
    """A row for each position, some imagined ones, the result or fault, and last the events."""
    point = subset.mark()
    run = Run(clone(start), [])
    try:
        advance(run.play)
        while run.play.m.pause == DECIDING and run.play.decisions < decisions:
            m = run.play.m
            run.rows.append([digest(position(m))])
            dice = chance.advanced(dice)
            if run.play.decisions % 9 == 0:
                run.rows.append([digest(position(imagine(run.play, m.asked, dice).m))])
            apply(run.play, chance.below(dice, len(m.options)))
            run = subset.tidy(point, run)
        run.rows.append(position(run.play.m))
        run.rows.append(outcome.scores(run.play.m) + outcome.winners(run.play.m))
    except Fault as fault:
        run.rows.append([fault.kind, fault.first, fault.second, int(fault.third)])
    told: list[int] = []
    for event in shared_table(run.play).log:
        told += [int(event.kind), event.line, event.player, event.audience, *event.numbers]
        for shown in event.shown:
            told += shown.items + shown.knowers + [combo.worth for combo in shown.combos]
    return [*run.rows, told]


def position(m: Machine) -> list[int]:
    row = [m.pause, m.asked, m.turn, m.steps_left, chance.below(m.chance, 1 << 30)]
    row += [key_of(m, option) for option in m.options]
    row += [m.faces[card] for zone in m.zones for card in zone]
    return row + m.where + m.known + m.values + m.active


def digest(numbers: list[int]) -> int:
    state: Unsigned = 0
    for number in numbers:
        state = chance.output((chance.advanced(state) + number) & subset.ALL_BITS)
    return state >> 2
