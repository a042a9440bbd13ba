"""A game's fixed tables, and its lowered code. Every state of the game shares one Program."""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import FrameType, TracebackType
from typing import TYPE_CHECKING, Any

from attrs import define, field

from rulesrun import subset
from rulesrun.check.model import BOX, Counter, Routine, Rules, Trigger, Zone
from rulesrun.check.typed import ABSENT, GAME, TURN
from rulesrun.engine import combos
from rulesrun.runtime.faults import Fault
from rulesrun.syntax.diagnostics import Span
from rulesrun.wording.combos import too_many_ways

if TYPE_CHECKING:
    from rulesrun.runtime.machine import Machine

Frame = list[Any]
# Runs up to the next jump. It returns True if the game must now wait.
Step = Callable[["Machine", Frame], bool | None]
GENERATED = "<rules>"

# The slots that every frame starts with. A routine's values or choices follow, in order.
STEP, ME, ROUTINE, IT, CARD, STATUS, NEW_TARGET, MODE, GIVEN, NEW_TARGETS, FIRST_VALUE = range(11)
# STATUS: where an action is in its life.
CHOOSING, PENDING, CANCELLED, RESOLVING = range(4)
# MODE: how it was started.
FREE, PAID, FORCED = range(3)
# What kind of value a choice is among. Cards known to share a zone are the quick case.
CARDS, CARDS_OF_ONE_ZONE, PLAYERS, NUMBERS, NAMES, TRUTHS, COMBOS, NO_CHOICE = range(8)
# Labels of blocks that only the engine looks for.
TOGETHER = "together"
AT_ONCE = "at once"
# Around the rules that run as a game or a turn ends, in which ending it again does nothing.
ENDING = {GAME: "game ending", TURN: "turn ending"}


@define
class Site:
    """A place where a player is asked something."""

    kind: str  # choose, action, reaction, confirm or order
    span: Span | None
    noun: str = ""
    is_optional: bool = False
    # Others are not told who is being asked, since being asked may give away a card.
    is_quiet: bool = False
    is_about_cards: bool = False
    has_budget: bool = False
    is_one_of_many: bool = False
    is_ordering: bool = False


@define
class Action:
    routine: Routine
    # The kind of its first choice, which is offered along with the action itself.
    kind: int
    # (machine, me, card, it, mode): the values of that choice that lead to no dead end. With
    # NO_CHOICE, just whether the action is possible.
    options: Callable[..., Any]
    moves: dict[Any, Any]
    # Its move when it has no first choice, and whether that choice is among cards of one zone,
    # all different.
    alone: Any
    is_among_unique_cards: bool
    face: int
    # The zone that each seat plays its card from.
    sources: tuple[int, ...] = ()
    reactions: tuple[int, ...] = ()


@define
class Program:
    rules: Rules
    # By zone slot:
    zone_of: list[Zone] = field(factory=list)
    owner: list[int] = field(factory=list)
    seers: list[tuple[int, ...]] = field(factory=list)
    blind: list[tuple[int, ...]] = field(factory=list)
    # Which entries of Machine.known a card is added to on arriving.
    tells: list[tuple[int, ...]] = field(factory=list)
    # A hand is a zone whose owner can rearrange it unseen.
    is_hand: list[bool] = field(factory=list)
    on_entering: list[tuple[int, ...]] = field(factory=list)
    on_leaving: list[tuple[int, ...]] = field(factory=list)
    instead_of_entering: list[tuple[int, ...]] = field(factory=list)
    # By destination, then source: whether a card can just be moved, with nothing to account for.
    is_plain_route: list[list[bool]] = field(factory=list)
    # By seat: the zones where it tells cards apart by their faces alone.
    in_plain_view: list[frozenset[int]] = field(factory=list)
    on_drawing: tuple[int, ...] = ()
    instead_of_drawing: tuple[int, ...] = ()
    # By counter slot:
    counter_of: list[Counter] = field(factory=list)
    card_counters: list[Counter] = field(factory=list)
    # By face, with one more entry for "no card":
    names_of: list[frozenset[int]] = field(factory=list)
    name_of: list[int] = field(factory=list)
    has_twins: bool = False
    # By direction of play, then first seat: all the seats in order.
    rounds: dict[int, list[tuple[int, ...]]] = field(factory=dict)
    # Where the cards start: the face and zone of each, and each zone from bottom to top.
    first_faces: list[int] = field(factory=list)
    first_where: list[int] = field(factory=list)
    first_zones: list[list[int]] = field(factory=list)
    first_values: list[int] = field(factory=list)
    # Filled in by lowering:
    combo_tables: list[combos.ComboTable] = field(factory=list)
    steps: list[Step] = field(factory=list)
    # For each step: the labelled blocks that it can leave, and the step after each.
    exits: list[dict[Any, int]] = field(factory=list)
    # For each step that takes an answer: a step that only asks its question.
    asked_by: dict[int, int] = field(factory=dict)
    # For each step: how many `take turns` of its own routine it is inside.
    turn_depths: list[int] = field(factory=list)
    labels: list[Any] = field(factory=list)
    blank_frames: list[Frame] = field(factory=list)
    functions: list[Callable[..., Any]] = field(factory=list)
    actions: dict[int, Action] = field(factory=dict)
    sites: list[Site] = field(factory=list)
    step_spans: list[Span | None] = field(factory=list)
    line_spans: list[Span | None] = field(factory=list)
    # In a build for tests: each line that could run, and the numbers of those that have.
    coverable: list[Span] = field(factory=list)
    covered: set[int] = field(factory=set)
    combos_made: set[tuple[int, int]] = field(factory=set)
    # The moves of plain choices: see moves.MoveTable.
    moves: dict[Any, Any] = field(factory=dict)
    face_moves: list[Any] = field(factory=list)

    def __attrs_post_init__(self) -> None:
        rules = self.rules
        for zone in rules.zones:
            for owner in range(rules.players) if zone.is_personal else (ABSENT,):
                self._add_zone(zone, owner)
        self.on_drawing = self._triggers("draws", None, is_instead=False)
        self.instead_of_drawing = self._triggers("draws", None, is_instead=True)
        for counter in rules.counters:
            self.counter_of += [counter] * rules.slots(counter.holder)
        self.card_counters = [c for c in rules.counters if c.holder == "card" and c.is_shown]
        self.names_of = [frozenset(face.symbols) for face in rules.faces] + [frozenset()]
        ids = {symbol.name.casefold(): symbol.id for symbol in rules.symbols}
        self.name_of = [ids[face.name.casefold()] for face in rules.faces] + [ABSENT]
        self.has_twins = any(face.count > 1 for face in rules.faces)
        slots = range(len(self.zone_of))
        quiet = [not self.on_leaving[zone] for zone in slots]
        quiet_piles = [quiet[zone] and not self.is_hand[zone] for zone in slots]
        never = [False] * len(slots)
        for to in slots:
            is_open = self.zone_of[to].sight == "face up" and not self.has_twins
            is_watched = self.on_entering[to] or self.instead_of_entering[to]
            self.is_plain_route.append(never if is_watched else quiet if is_open else quiet_piles)
        self.in_plain_view = [
            frozenset(z for z in slots if seat in self.seers[z] and not self.card_counters)
            for seat in range(rules.players)
        ]
        seats = range(rules.players)
        for step in (1, -1):
            self.rounds[step] = [tuple((a + b * step) % len(seats) for b in seats) for a in seats]
        self._lay_out_cards()

    def solve(self, table: int, hand: list[int]) -> combos.Solution:
        try:
            return combos.solve(self.combo_tables[table], hand)
        except subset.Fault:
            raise Fault(*too_many_ways(self.rules.combos[table].table, len(hand))) from None

    def matches(self, table: int, hand: list[int]) -> list[combos.Match]:
        try:
            return combos.matches(self.combo_tables[table], hand)
        except subset.Fault:
            raise Fault(*too_many_ways(self.rules.combos[table].table, len(hand))) from None

    def _lay_out_cards(self) -> None:
        """Cards start in table order, the first row on top."""
        rules = self.rules
        faces = [index for index, face in enumerate(rules.faces) for _ in range(face.count)]
        homes = {face: zone.base for zone in rules.zones for face in zone.starts_with}
        # The last entry is the face of "no card".
        self.first_faces = [*faces, len(rules.faces)]
        self.first_where = [homes.get(face, BOX) for face in faces]
        self.first_zones = [[] for _ in self.zone_of]
        for card in reversed(range(len(faces))):
            self.first_zones[self.first_where[card]].append(card)
        self.first_values = [counter.initial for counter in self.counter_of]

    def _add_zone(self, zone: Zone, owner: int) -> None:
        seats = range(self.rules.players)
        seers = {
            "hidden": (),
            "face up": tuple(seats),
            "seen by owner": (owner,),
            "seen by others": tuple(seat for seat in seats if seat != owner),
        }[zone.sight]
        self.zone_of.append(zone)
        self.owner.append(owner)
        self.seers.append(seers)
        self.blind.append(tuple(seat for seat in seats if seat not in seers))
        self.tells.append((len(seats),) if zone.sight == "face up" else seers)
        self.is_hand.append(zone.sight == "seen by owner")
        self.on_entering.append(self._triggers("enters", zone, is_instead=False))
        self.on_leaving.append(self._triggers("leaves", zone, is_instead=False))
        self.instead_of_entering.append(self._triggers("enters", zone, is_instead=True))

    def _triggers(self, happening: str, zone: Zone | None, is_instead: bool) -> tuple[int, ...]:
        def applies(trigger: Trigger) -> bool:
            is_here = zone is None or zone in trigger.subjects
            return is_here and (trigger.happening, trigger.is_instead) == (happening, is_instead)

        return tuple(i for i, trigger in enumerate(self.rules.triggers) if applies(trigger))

    def running_line(self) -> Span | None:
        """The rule being carried out, read off Python's stack so that play pays nothing for it."""
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_code.co_filename != GENERATED:
            frame = frame.f_back
        return self.line_spans[frame.f_lineno] if frame else None

    def failed_line(self, traceback: TracebackType | None) -> Span | None:
        span = None
        while traceback:
            if traceback.tb_frame.f_code.co_filename == GENERATED:
                span = self.line_spans[traceback.tb_lineno] or span
            traceback = traceback.tb_next
        return span
