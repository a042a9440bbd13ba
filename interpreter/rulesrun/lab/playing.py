"""Plays one game, and notes what a balance report needs to know of it."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

from attrs import define, field, frozen

from rulesrun.api.game import Game
from rulesrun.api.state import State
from rulesrun.bots.custom import BotError
from rulesrun.bots.objective import objective_of
from rulesrun.bots.registry import make_bot
from rulesrun.bots.seat import Seat
from rulesrun.engine.bots.objective import Objective
from rulesrun.ir.types import ABSENT, BOX
from rulesrun.subset import Fault, clone
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import RulesError
from rulesrun.wording.events import Event, worded

# A thing that can go with winning: its kind, its name, and for a "place", the card's zone.
Item = tuple[str, str, str]
_ITEM_OF_EVENT = {"action": "action", "reaction": "reaction", "event": "event", "trigger": "rule"}


@frozen
class Failure:
    seed: int
    seats: tuple[str, ...]
    message: str
    # "rules", "bot", or "worker" for a game that brought down its process.
    cause: str


@define
class Played:
    seed: int
    seats: tuple[str, ...]
    is_finished: bool = False
    winners: list[int] = field(factory=list)
    # Empty if the game keeps no score, or did not finish.
    scores: list[int] = field(factory=list)
    # ABSENT if everything is decided at once.
    first_player: int = ABSENT
    decisions: int = 0
    options: int = 0
    forced: int = 0
    turns: int = 0
    lead_changes: int = 0
    # Who led halfway through; empty if all were level.
    halfway_leaders: list[int] = field(factory=list)
    # The most points that the winner was ever behind by.
    deficit: int = 0
    # For each item: how many times it came up, and a bit for each seat that it came up for.
    items: dict[Item, list[int]] = field(factory=dict)


def play(game: Game, seats: Sequence[str], seed: int, with_items: bool = True) -> Played | Failure:
    try:
        return _play(game, tuple(seats), seed, with_items)
    except RulesError as error:
        cause = "bot" if isinstance(error, BotError) else "rules"
        return Failure(seed, tuple(seats), str(error), cause)
    except Exception as error:
        # Whatever it was, it must not cost the other games.
        message = f"error: rulesrun itself failed: {type(error).__name__}: {error}"
        return Failure(seed, tuple(seats), message, "worker")


def _play(game: Game, seats: tuple[str, ...], seed: int, with_items: bool) -> Played:
    objective = objective_of(game)
    bots = [make_bot(name, seed, seat) for seat, name in enumerate(seats)]
    state = game.new_state(seed, record=True)
    played = Played(seed, seats)
    # The standing after each decision that changed it.
    history: list[tuple[int, list[int], list[int] | None]] = []
    standing: list[int] | None = None
    heard = -1
    while True:
        if not state.is_simultaneous or len(state.log) != heard:
            heard = len(state.log)
            if (now := objective.standing(state.play)) != standing:
                standing = now
                scores = objective.scores(state.play)
                history.append((state.decisions, objective.leaders(state.play, scores), scores))
        if state.is_over:
            break
        seat = Seat(state)
        if played.first_player == ABSENT and not state.is_simultaneous:
            played.first_player = seat.number
        played.options += len(seat.moves)
        played.forced += len(seat.moves) == 1
        state.apply(bots[seat.number].choose(seat))
    played.decisions = state.decisions
    if state.is_unfinished:
        return played
    played.is_finished, played.winners = True, state.winners
    played.scores = state.scores if objective.direction else []
    turns = [event.player for event in state.log if event.kind == "turn"]
    played.turns = len(turns)
    played.first_player = turns[0] if turns else played.first_player
    _follow_the_lead(played, history, objective)
    if with_items:
        played.items = _items(game, [*state.log, *_scoring_events(state)])
    return played


def _follow_the_lead(
    played: Played, history: list[tuple[int, list[int], list[int] | None]], objective: Objective
) -> None:
    """The lead changes when none of those who had it has it any longer. A draw is no change."""
    holders: set[int] = set()
    for decisions, leaders, scores in history:
        is_level = len(leaders) in (0, len(played.seats))
        if decisions * 2 <= played.decisions:
            played.halfway_leaders = [] if is_level else leaders
        if is_level:
            continue
        played.lead_changes += bool(holders) and holders.isdisjoint(leaders)
        holders = holders.intersection(leaders) or set(leaders)
        if scores and played.winners:
            behind = min(abs(scores[leaders[0]] - scores[seat]) for seat in played.winners)
            played.deficit = max(played.deficit, behind)


def _scoring_events(state: State) -> list[Event]:
    """Combos that only `score:` or `winner:` looks at leave nothing in the game's own log."""
    rules = state.game.rules
    if not rules.combos:
        return []
    m, program = clone(state.play.m), state.game.build.program
    m.log, m.is_recording = [], True
    with contextlib.suppress(Fault):
        for seat in range(program.seats) if rules.score else ():
            m.steps_left, m.is_peeking = limits.STEPS_BETWEEN_DECISIONS, False
            program.tests[program.score](m, seat, ABSENT)
        m.steps_left, m.is_peeking = limits.STEPS_BETWEEN_DECISIONS, False
        program.winners(m, ABSENT, ABSENT)
    return [worded(state.game.build, event) for event in m.log]


def _items(game: Game, log: list[Event]) -> dict[Item, list[int]]:
    zones = game.rules.zones
    open_zones = {z.name for z in zones if z.sight == "face up" and z.base != BOX}
    items: dict[Item, list[int]] = {}

    def note(item: Item, seat: int | None) -> None:
        entry = items.setdefault(item, [0, 0])
        entry[0] += 1
        if seat is not None and seat != ABSENT:
            entry[1] |= 1 << seat

    for event in log:
        kind, details = event.kind, event.details
        if kind == "move":
            giver, taker, zone = (
                details["source"]["owner"],
                details["to"]["owner"],
                details["to"]["name"],
            )
            if taker is None and zone not in open_zones:
                continue
            for name, _ in details["cards"].cards:
                note(("place", name, zone), giver if taker is None else taker)
                if taker is not None and taker != giver:
                    note(("card", name, ""), taker)
                elif taker is None and giver is None:
                    note(("card", name, ""), None)
        elif kind == "combo":
            table = details["table"] if len(game.rules.combos) > 1 else ""
            note(("combo", details["name"], table), event.player)
        elif kind in _ITEM_OF_EVENT:
            note((_ITEM_OF_EVENT[kind], details["name"], ""), event.player)
    return items


def declared_items(game: Game) -> list[Item]:
    """Everything that could come up, so that a report can say what never did."""
    rules = game.rules
    items = [("card", face.name, "") for face in rules.faces if face.count]
    for combos in rules.combos:
        table = combos.name if len(rules.combos) > 1 else ""
        items += [("combo", recipe.name, table) for recipe in combos.table.recipes]
    routines = [r for r in rules.routines if r.kind in _ITEM_OF_EVENT and not rules.is_removed(r)]
    items += [(_ITEM_OF_EVENT[routine.kind], routine.name, "") for routine in routines]
    return list(dict.fromkeys(items))
