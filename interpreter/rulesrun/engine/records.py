"""The small records that a game's state is made of. Only a Frame is ever changed."""

from __future__ import annotations

from enum import IntEnum, auto

from attrs import define

from rulesrun.engine.tables import ABSENT, NO_ITEMS
from rulesrun.subset import Shared

# Where an action is in its life.
CHOOSING, PENDING, CANCELLED, RESOLVING = range(4)
# How it was started.
FREE, PAID, FORCED = range(3)
# An audience that includes onlookers. Any other has a bit for each seat.
EVERYONE = -1


@define(eq=False)
class Combo:
    """With no `recipe`, it is the best that `cards` can do."""

    worth: int
    tie: list[int]
    table: int
    recipe: int
    cards: list[int]


NO_COMBO = Combo(0, NO_ITEMS, ABSENT, ABSENT, NO_ITEMS)
NO_COMBOS: list[Combo] = []


@define(eq=False)
class Held:
    """A holder has the secret that this entry of the machine's `trail` made."""

    holder: int
    serial: int


NOTHING_HELD: list[Held] = []


@define(eq=False)
class Frame:
    """A routine in progress. The engine's own frames have no routine."""

    step: int
    routine: int
    me: int
    # The card, or the frame of the action, that it is about.
    it: int
    # The values that it has named. One combo is kept as a list of one.
    numbers: list[int]
    lists: list[Shared[list[int]]]
    combos: list[Shared[list[Combo]]]
    held: Shared[list[Held]] = NOTHING_HELD
    # The rest is for actions.
    card: int = ABSENT
    status: int = CHOOSING
    mode: int = FREE
    # Whether its first choice was made along with it.
    has_first: int = 0
    # The first of its choices that had nothing to choose from.
    lapsed_at: int = ABSENT
    new_target: int = ABSENT
    # Everyone that it has been redirected to.
    new_targets: Shared[list[int]] = NO_ITEMS
    # The set of seats whose reactions have kept it off them.
    spared: int = 0


@define(eq=False)
class Clue:
    """A public fact: at least `count` of a zone's cards do, or do not, answer to a name."""

    zone: int
    name: int
    has: bool
    count: int


@define(eq=False)
class Query:
    """Of a card: what its cell in a column is, or else whether that is `value`."""

    column: int
    value: int
    is_whole: bool


@define(eq=False)
class Glimpse:
    """These seats know the answer to a query about a card. See glimpses.py."""

    card: int
    query: Query
    seats: int


@define(eq=False)
class Change:
    """A change to a counter that will wear off: an addition, or the value to put back."""

    when: int
    whose: int
    slot: int
    is_restore: bool
    amount: int


@define(eq=False)
class Shown:
    """A value as it stood when it was told. Cards are given as faces, also within combos."""

    items: list[int]
    # For each card, the audience that knew it.
    knowers: list[int]
    combos: list[Combo]
    # Where a single chosen card lay, counting from the top, unless that was a hand.
    zone: int = ABSENT
    position: int = 0


class Kind(IntEnum):
    """Each comment names the event's numbers, and after a semicolon what it shows."""

    MOVE = auto()  # source, destination; the cards
    SWAP = auto()  # zone
    SHUFFLE = auto()  # zone
    REVEAL = auto()  # zone; the cards, the seats that see them
    CLUE = auto()  # zone, name, whether it has one
    TURN = auto()  # its number
    SKIPPED = auto()
    OUT = auto()
    BACK_IN = auto()
    EXTRA_TURN = auto()
    REVERSED = auto()
    FINAL_ROUND = auto()
    PHASE = auto()  # routine
    SAY = auto()  # text; its values
    COUNTER = auto()  # slot, value, the zone of the card that has it; that card
    CHOICE = auto()  # its type; what was chosen
    ACTION = auto()  # routine, status, and the routine and player answered; its card, its choices
    CANCEL = auto()  # routine, and the routine and player answered
    REDIRECT = auto()  # as for CANCEL, then the new target if it is a player; the new target
    AMEND = auto()  # the action's routine, status and player; its choices
    FIZZLE = auto()  # routine
    TRIGGER = auto()  # routine
    COMBO = auto()  # table, recipe
    TURN_OVER = auto()  # zone, whether face up; the card
    GLIMPSE = auto()  # zone, a query's parts, who is told; positions, answers, those seats
    TOO_LONG = auto()


@define(eq=False)
class Event:
    """One thing that happened. With `audience` 0 it is for statistics, and is told to nobody."""

    kind: int
    line: int
    player: int
    audience: int
    numbers: list[int]
    shown: list[Shown]
