"""The whole state of a game as flat data, and the loop that runs it to the next decision."""

from __future__ import annotations

from typing import Any

from rulesrun.check.typed import ABSENT
from rulesrun.runtime.faults import Fault
from rulesrun.runtime.program import STEP, Frame, Program
from rulesrun.syntax import limits

_STEPS = limits.STEPS_BETWEEN_DECISIONS
# Why a machine is not running.
DECIDING, ALL_DECIDING, SEAT_DONE, AT_PHASE, AT_TURN, OVER, UNFINISHED = range(7)


class Machine:
    """Cards are numbered, and `faces` says what each number is. Everything else refers to cards
    by number, so another `faces` is another world that fits all that has happened.

    Lists are copied by `clone`. Every other field is replaced whole, never changed in place.
    """

    __slots__ = (
        "active", "answer", "asked", "chance", "clues", "direction", "due_to_leave", "expiring",
        "extra_turns", "faces", "final_turns", "frames", "fuel", "known", "lacks", "last_actor",
        "log", "moves", "options", "outer_turns", "pause", "pools", "program", "question", "script",
        "skips", "turn", "values", "waiting", "where", "zones",
    )  # fmt: skip

    def __init__(self, program: Program, chance: int) -> None:
        rules = program.rules
        self.program = program
        self.faces = program.first_faces
        self.where = program.first_where[:]
        # Each zone from bottom to top.
        self.zones = [*map(list.copy, program.first_zones)]
        self.values = program.first_values[:]
        # See knowledge.py.
        self.known = [0] * rules.players + [(1 << len(self.where)) - 1]
        self.pools: list[tuple[int, ...]] = [()] * rules.players
        self.clues: dict[int, dict[tuple[int, bool], int]] = {}
        self.lacks: dict[int, tuple[int, ...]] = {}
        self.frames: list[Frame] = [program.blank_frames[0][:]]
        self.chance = chance
        # Outcomes that a test supplies: the top cards of coming shuffles, and coming picks.
        self.script: tuple[tuple[tuple[int, ...], ...], tuple[int, ...]] | None = None
        self.active = tuple(range(rules.players))
        self.turn = ABSENT
        # For each `take turns` under way: whose turn it was as that began, and their actions left.
        self.outer_turns: tuple[tuple[int, int], ...] = ()
        # What a seat has ended from inside `each player at once`, which waits for the others.
        self.due_to_leave = ABSENT
        self.direction = 1
        self.skips: tuple[int, ...] = ()
        self.extra_turns: tuple[int, ...] = ()
        self.final_turns: tuple[int, ...] | None = None
        self.last_actor = ABSENT
        # Triggers not yet fired: (trigger, me, card).
        self.waiting: tuple[tuple[int, int, int], ...] = ()
        # Changes that will wear off: (when, player, slot, is_restore, amount).
        self.expiring: tuple[tuple[int, int, int, bool, int], ...] = ()
        self.log: list[Any] | None = None
        self.fuel = 0
        self.pause = DECIDING
        # The open question: who, where it is asked and its details, moves, and the answer of each.
        self.asked = ABSENT
        self.question: tuple[Any, ...] = ()
        self.moves: list[Any] = []
        self.options: list[Any] = []
        self.answer: Any = None

    def clone(self) -> Machine:
        twin = Machine.__new__(Machine)
        twin.zones = [*map(list.copy, self.zones)]
        twin.frames = [*map(list.copy, self.frames)]
        twin.where = self.where.copy()
        twin.values = self.values.copy()
        twin.known = self.known.copy()
        twin.pools = self.pools.copy()
        twin.log = None if self.log is None else self.log[:]
        twin.program = self.program
        twin.faces = self.faces
        twin.clues = self.clues
        twin.lacks = self.lacks
        twin.chance = self.chance
        twin.script = self.script
        twin.active = self.active
        twin.turn = self.turn
        twin.outer_turns = self.outer_turns
        twin.due_to_leave = self.due_to_leave
        twin.direction = self.direction
        twin.skips = self.skips
        twin.extra_turns = self.extra_turns
        twin.final_turns = self.final_turns
        twin.last_actor = self.last_actor
        twin.waiting = self.waiting
        twin.expiring = self.expiring
        twin.fuel = self.fuel
        twin.pause = self.pause
        twin.asked = self.asked
        twin.question = self.question
        twin.moves = self.moves
        twin.options = self.options
        twin.answer = self.answer
        return twin

    def run(self) -> None:
        frames, steps = self.frames, self.program.steps
        self.fuel = _STEPS
        while not steps[(frame := frames[-1])[0]](self, frame):
            self.fuel -= 1
            if self.fuel < 0:
                raise endless()

    def take_back_question(self) -> None:
        """The next step will ask the open question afresh."""
        frame = self.frames[-1]
        frame[STEP] = self.program.asked_by[frame[STEP]]

    def spend(self, fuel: int) -> None:
        self.fuel -= fuel
        if self.fuel < 0:
            raise endless()


def endless() -> Fault:
    return Fault(
        f"The rules ran {limits.STEPS_BETWEEN_DECISIONS:,} steps without asking anyone anything.",
        "Look for a loop whose condition never comes true.",
    )
