"""What never changes during a game: the facts about its zones, routines, rules and questions."""

from __future__ import annotations

from attrs import define, field

from rulesrun.syntax import limits

# The value of `nobody` and `nothing`.
ABSENT = -1
NO_ITEMS: list[int] = []
# Sets of seats have a bit for each. This bit stands for anyone else who is watching.
ONLOOKERS = 1 << limits.PLAYERS
# Where cards and players are mixed, the first seat's number. See targets.py.
FIRST_PLAYER = 1 << 19

# The built-in zone and counters come first, so their places are known.
BOX = 0
TURN_NUMBER = 0
ACTIONS_LEFT = 1

# The blocks that can be left from anywhere inside them. Each routine's label follows these.
GAME, TURN, TURNS, GAME_ENDING, TURN_ENDING, TOGETHER, AT_ONCE, FIRST_ROUTINE_LABEL = range(8)
# What a choice is among.
CARDS, CARDS_OF_ONE_ZONE, PLAYERS, NUMBERS, NAMES, TRUTHS, COMBOS, TARGETS, ZONES, NO_CHOICE = (
    range(10)
)
# The shapes of a value.
ONE, ONE_CARD, MANY, MANY_CARDS, ONE_COMBO, MANY_COMBOS, ONE_TARGET, MANY_TARGETS = range(8)
# Where a value that may be a secret is kept: in one of a frame's three lists, or in a counter.
IN_NUMBERS, IN_LISTS, IN_COMBOS, IN_COUNTERS = range(4)


@define(eq=False)
class Zone:
    """A zone that each player has is one of these for each seat, numbered in a row."""

    owner: int
    # Sets of seats: who sees its cards, onlookers included, and who does not.
    seers: int
    blind: int
    # Who can tell its cards apart by their faces alone.
    plain_to: int
    # Its owner can rearrange it unseen.
    is_hand: bool
    is_face_up: bool
    # Each of its cards lies face up or face down: see turning.py.
    is_mixed: bool
    shows_top: bool
    # Who knows how many cards it holds.
    size_known_to: int
    may_run_out: bool
    refills_from: int
    can_have_clues: bool
    # Whether the result of the game rests on it.
    is_scored: bool
    # By face; empty if it may hold anything.
    never_holds: list[bool]
    # Triggers, by number.
    on_entering: list[int]
    on_leaving: list[int]
    instead_of_entering: list[int]


@define(eq=False)
class Given:
    """Where a routine's frame keeps a value that it was given, or chose."""

    shape: int
    slot: int
    # What a redirection can put there.
    takes_player: bool
    takes_card: bool
    is_choice: bool


@define(eq=False)
class Routine:
    first_step: int
    # How many slots of each kind its frame has.
    numbers: int
    lists: int
    combos: int
    # Whether it is `play` or a phase.
    is_phase: bool
    given: list[Given]
    # The rest is for actions. What an option that starts it has added, if it needs no card.
    starts: int
    # Its first choice is offered along with the action itself.
    choice: int = NO_CHOICE
    options: int = ABSENT
    # Whether that is `any amount`.
    is_open: bool = False
    # The card that it is played with, and the zone that each seat plays that from.
    face: int = ABSENT
    sources: list[int] = field(factory=list)
    reactions: list[int] = field(factory=list)
    is_once_for_each_action: bool = False
    is_once_for_each_player: bool = False


@define(eq=False)
class Trigger:
    routine: int
    test: int
    is_instead: bool
    is_for_any_card: bool
    faces: list[int]


@define(eq=False)
class Site:
    """A place where a player is asked something."""

    is_optional: bool
    is_one_of_many: bool
    is_ordering: bool
    # It asks for `any amount`.
    is_open: bool
    # The actions on offer.
    menu: list[int]


@define(eq=False)
class Blocks:
    """The labelled blocks around a step, innermost first, and the step after each. Beyond an
    `each player at once`, that step is ABSENT."""

    labels: list[int]
    afters: list[int]


@define(eq=False)
class Holder:
    """A place that may hold a secret. A counter is one, with all its slots."""

    store: int
    slot: int
    size: int


@define(eq=False)
class Working:
    """A line that sets a holder, or with none, that gives something away."""

    holder: int
    reads: list[int]
    # Whether it makes a secret even out of what is public, and whether a player does that.
    is_fresh: bool
    is_choice: bool


@define(eq=False)
class Clearance:
    """A rule that takes cards out of a zone as soon as they could be, so none such lie there."""

    zone: int
    trigger: int
    test: int
