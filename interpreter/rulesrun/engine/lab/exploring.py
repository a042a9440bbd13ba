"""The random games of a test run: which go wrong, and what the others do with each card."""

from __future__ import annotations

from attrs import define

from rulesrun import subset
from rulesrun.engine import outcome
from rulesrun.engine.bots.dice import new_dice
from rulesrun.engine.bots.players import at_random
from rulesrun.engine.knowledge import never_imagine
from rulesrun.engine.machine import OVER, Machine, Program, new_machine
from rulesrun.engine.play import advance, apply, is_over, new_play
from rulesrun.engine.records import Event, Kind
from rulesrun.subset import Fault


@define(eq=False)
class Explored:
    # How many games ended well. If that is not all, the next one did not.
    games: int
    reached: list[bool]
    # Only those in which something happens to a card for the first time.
    events: list[Event]


def explore(program: Program, first_seed: int, count: int, reached: list[bool]) -> Explored:
    found = Explored(0, reached.copy(), [])
    # By face, what has happened to it.
    happened: list[list[int]] = [[] for _ in program.name_of]
    while found.games < count:
        point = subset.mark()
        log = _record_of(program, first_seed + found.games, found.reached)
        if log is None:
            break
        news = subset.keep_only(
            point, [event for event in log if _is_new(program, happened, event)]
        )
        for event in news:
            if _is_new(program, happened, event, is_noted=True):
                found.events.append(event)
        found.games += 1
    return found


def _record_of(program: Program, seed: int, reached: list[bool]) -> list[Event] | None:
    dice = new_dice(seed)
    point = subset.mark()
    play = new_play(new_machine(program, seed, True, reached))
    never_imagine(play.m)
    try:
        advance(play)
        play = subset.tidy(point, play)
        while not is_over(play):
            apply(play, at_random(play, dice))
            play = subset.tidy(point, play)
        return play.m.log if _has_result(play.m) else None
    except Fault:
        return None


def _has_result(m: Machine) -> bool:
    """Working it out can go wrong too."""
    if m.pause == OVER:
        outcome.scores(m)
        outcome.winners(m)
    return m.pause == OVER


def _is_new(
    program: Program, happened: list[list[int]], event: Event, is_noted: bool = False
) -> bool:
    """A happening is a kind of event, its zones or its action, and the card's part in it."""
    if event.kind == Kind.MOVE:
        subject = _row_of(program, event.numbers[0]) << 20 | _row_of(program, event.numbers[1])
    elif event.kind == Kind.ACTION:
        subject = event.numbers[0] << 20 | event.numbers[1]
    elif event.kind == Kind.REVEAL:
        subject = 0
    else:
        return False
    is_new = False
    for part, shown in enumerate(event.shown):
        happening = (subject << 12 | part) << 8 | event.kind
        # Only cards have knowers.
        for face in shown.items[: len(shown.knowers)]:
            if happening not in happened[face]:
                is_new = True
                if is_noted:
                    happened[face].append(happening)
    return is_new


def _row_of(program: Program, zone: int) -> int:
    """The same for each player's zone of one name."""
    return zone - max(program.zones[zone].owner, 0)
