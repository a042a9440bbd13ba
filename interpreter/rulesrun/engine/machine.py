"""A game's program, the whole state of one game as plain data, and the loop that runs it."""

from __future__ import annotations

from collections.abc import Callable

from attrs import define

from rulesrun.engine.combos import ComboTable
from rulesrun.engine.faults import Trouble
from rulesrun.engine.records import (
    NO_COMBOS,
    NOTHING_HELD,
    Change,
    Clue,
    Combo,
    Event,
    Frame,
    Glimpse,
    Held,
)
from rulesrun.engine.tables import (
    ABSENT,
    NO_ITEMS,
    ONLOOKERS,
    Blocks,
    Clearance,
    Holder,
    Routine,
    Site,
    Trigger,
    Working,
    Zone,
)
from rulesrun.subset import Fault, Shared, Unsigned, clone
from rulesrun.syntax import limits

# Why a machine is not running.
DECIDING, ALL_DECIDING, SEAT_DONE, AT_PHASE, AT_TURN, OVER, UNFINISHED = range(7)
_NO_LISTS: list[list[int]] = []
_NO_LISTS_OF_COMBOS: list[list[Combo]] = []
_STEPS = limits.STEPS_BETWEEN_DECISIONS


@define(eq=False)
class Program:
    """Every state of a game shares one. To compiled code it is a constant."""

    edition: int
    seats: int
    # By first seat, all the seats in order.
    clockwise: list[list[int]]
    anticlockwise: list[list[int]]
    zones: list[Zone]
    routines: list[Routine]
    triggers: list[Trigger]
    sites: list[Site]
    combos: list[ComboTable]
    # By combo table, the name of each recipe.
    recipe_names: list[list[int]]
    on_drawing: list[int]
    instead_of_drawing: list[int]
    whenever: list[int]
    # By face, with one more entry for "no card": the names that it answers to, and its own.
    names_of: list[list[int]]
    name_of: list[int]
    # By column, the same for its cells.
    columns: list[list[int]]
    has_twins: bool
    has_mixed_zones: bool
    # Whether a list could hold the same card twice.
    can_repeat_cards: bool
    # See tokens.py: the zone where they wait, or ABSENT; and by face.
    unmade: int
    is_token: list[bool]
    # By card, with one more entry for "no card".
    first_faces: list[int]
    first_where: list[int]
    first_zones: list[list[int]]
    # By counter slot: its value at the start, who is told of it, and the card that has it.
    first_values: list[int]
    audiences: list[int]
    card_with: list[int]
    # Whether any counter is seen by some players and not by others.
    has_private_counters: bool
    # The first slot of each shown counter that cards have, and of every one.
    card_counters: list[int]
    all_card_counters: list[int]
    # Each runs up to the next jump, and returns True if the game must now wait.
    steps: list[Callable[[Machine, Frame], bool]]
    # By step: the blocks around it, and if it takes an answer, a step that only asks again.
    blocks: list[Blocks]
    asked_by: list[int]
    # Conditions and the score, each given `me` and `it`.
    tests: list[Callable[[Machine, int, int], int]]
    invariants: list[int]
    # The zones with a `never holds`.
    guarded_zones: list[int]
    score: int
    # The test that gives a player's side, where teams change; or ABSENT.
    side: int
    winners: Callable[[Machine, int, int], list[int]]
    # Given `me`, its card, `it` and the mode: the values of an action's first choice that lead to
    # no dead end. With NO_CHOICE, any one value if the action is possible.
    options: list[Callable[[Machine, int, int, int, int], list[int]]]
    # See secrets.py. Each working has a function that does it again.
    holders: list[Holder]
    workings: list[Working]
    redo: list[Callable[[Machine, Frame], list[int]]]
    clearances: list[Clearance]
    # In a build for tests, where each combo table's recipes start in `Machine.reached`.
    is_for_tests: bool
    first_recipe_mark: list[int]


@define(eq=False)
class Machine:
    """Cards are numbered, and `faces` says what each number is. Everything else refers to cards
    by number, so another `faces` is another world that fits all that has happened."""

    program: Shared[Program]
    faces: Shared[list[int]]
    where: list[int]
    # Each from bottom to top.
    zones: list[list[int]]
    values: list[int]
    frames: list[Frame]
    chance: Unsigned
    # See knowledge.py.
    known: list[int]
    pools: list[list[int]]
    clues: Shared[list[Clue]]
    lacks: Shared[list[Clue]]
    glimpses: Shared[list[Glimpse]]
    active: Shared[list[int]]
    changes: Shared[list[Change]]
    # The seats that decide at once, their branches of chance, and those whose blocks are to run.
    together: Shared[list[int]]
    streams: Shared[list[Unsigned]]
    seats_to_run: Shared[list[int]]
    # What the open question's options refer to: see options.py.
    numbers: Shared[list[int]]
    combos: Shared[list[Combo]]
    # The lines and combos that tests have reached. All of a build's games mark the same list.
    reached: Shared[list[bool]]
    # Outcomes that a test supplies: the top cards of coming shuffles, and coming picks.
    stacks: Shared[list[list[int]]]
    # See secrets.py. `held` is for counters.
    trail: Shared[list[Entry]]
    held: Shared[list[Held]]
    log: list[Shared[Event]]
    is_recording: bool
    # How many events and cards the record holds.
    recorded: int = 0
    picks: Shared[list[int]] = NO_ITEMS
    # For restricted play: see `hands.denial`.
    denied_combo: int = ABSENT
    # By card, once any has been turned: see turning.py.
    is_down: Shared[list[int]] = NO_ITEMS
    # Pairs of zones between which cards have gone uncounted: see sizes.py.
    blurred: Shared[list[int]] = NO_ITEMS
    pools_made: int = 0
    secrets_made: int = 0
    # Play that will never be imagined from need not follow secrets.
    keeps_secrets: bool = True
    is_imagined: bool = False
    turn: int = ABSENT
    direction: int = 1
    # For each `take turns` under way: whose turn it was as that began, and their actions left.
    outer_turns: Shared[list[int]] = NO_ITEMS
    outer_budgets: Shared[list[int]] = NO_ITEMS
    skips: Shared[list[int]] = NO_ITEMS
    extra_turns: Shared[list[int]] = NO_ITEMS
    is_final_round: bool = False
    final_turns: Shared[list[int]] = NO_ITEMS
    last_actor: int = ABSENT
    # Triggers not yet fired: see triggers.py.
    waiting: Shared[list[int]] = NO_ITEMS
    chance_afterwards: Unsigned = 0
    # What a seat has ended from inside `each player at once`, which waits for the others.
    due_to_leave: int = ABSENT
    # The line that events are put down to.
    line: int = ABSENT
    # Worked out once, as the game ends.
    final_scores: Shared[list[int]] = NO_ITEMS
    steps_left: int = 0
    # How many `can` tests are inside each other.
    depth: int = 0
    # Whether a value is being looked at from outside the game, which must leave no record.
    is_peeking: bool = False
    pause: int = DECIDING
    # The open question. The last four are for a `choose`.
    asked: int = ABSENT
    site: int = 0
    options: Shared[list[int]] = NO_ITEMS
    into: int = ABSENT
    chosen: Shared[list[int]] = NO_ITEMS
    least: int = 1
    most: int = 1
    answer: int = ABSENT


@define(eq=False)
class Entry:
    """One working of a secret, on the table as it stood."""

    serial: int
    working: int
    table: Machine
    # The entries that made the secrets which it reads.
    parents: list[int]
    # The seats that know what it came to, and for them, that value.
    knowers: int
    value: list[int]


def new_machine(
    program: Program, seed: Unsigned, is_recorded: bool, reached: list[bool]
) -> Machine:
    cards = len(program.first_where)
    m = Machine(
        program=program,
        faces=program.first_faces,
        where=program.first_where.copy(),
        zones=[zone.copy() for zone in program.first_zones],
        values=program.first_values.copy(),
        frames=[],
        chance=seed,
        known=[all_seats(program) | ONLOOKERS] * cards,
        pools=[[0] * cards for _ in range(program.seats)],
        clues=[],
        lacks=[],
        glimpses=[],
        active=list(range(program.seats)),
        changes=[],
        together=NO_ITEMS,
        streams=[],
        seats_to_run=NO_ITEMS,
        numbers=NO_ITEMS,
        combos=NO_COMBOS,
        reached=reached,
        stacks=[],
        trail=[],
        held=NOTHING_HELD,
        log=[],
        is_recording=is_recorded,
    )
    enter(m, 0, ABSENT, ABSENT)
    return m


def all_seats(program: Program) -> int:
    return (1 << program.seats) - 1


def run(m: Machine) -> None:
    """Runs to the next pause."""
    frames, steps = m.frames, m.program.steps
    m.steps_left = _STEPS
    m.is_peeking = False
    frame = frames[-1]
    while not steps[frame.step](m, frame):
        m.steps_left -= 1
        if m.steps_left < 0:
            raise Fault(Trouble.ENDLESS)
        frame = frames[-1]


def enter(m: Machine, number: int, me: int, it: int) -> Frame:
    if len(m.frames) >= limits.RULES_IN_PROGRESS:
        raise Fault(Trouble.ENDLESS_CHAIN)
    routine = m.program.routines[number]
    frame = Frame(
        routine.first_step,
        number,
        me,
        it,
        [ABSENT] * routine.numbers if routine.numbers else NO_ITEMS,
        [NO_ITEMS] * routine.lists if routine.lists else _NO_LISTS,
        [NO_COMBOS] * routine.combos if routine.combos else _NO_LISTS_OF_COMBOS,
    )
    m.frames.append(frame)
    return frame


def unrecorded_clone(m: Machine) -> Machine:
    log, m.log = m.log, []
    twin = clone(m)
    m.log, twin.is_recording = log, False
    return twin


def spend(m: Machine, steps: int) -> None:
    m.steps_left -= steps
    if m.steps_left < 0:
        raise Fault(Trouble.ENDLESS)


def begin_peeking(m: Machine) -> None:
    """Readies a paused machine for working out a value."""
    m.steps_left, m.depth, m.is_peeking = _STEPS, 0, True


def take_back_question(m: Machine) -> None:
    """The next step will ask the open question afresh."""
    frame = m.frames[-1]
    frame.step = m.program.asked_by[frame.step]


def lies_face_up(m: Machine, card: int) -> bool:
    zone = m.program.zones[m.where[card]]
    return zone.is_face_up or (zone.is_mixed and (not m.is_down or m.is_down[card] == 0))


def face_of(m: Machine, card: int) -> int:
    """There may be no card."""
    return m.faces[card if card >= 0 else len(m.where)]
