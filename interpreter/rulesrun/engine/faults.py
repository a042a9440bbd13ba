"""What can go wrong in play. Each comment names the numbers that go with the Fault."""

from enum import IntEnum, auto


class Trouble(IntEnum):
    ENDLESS = auto()
    ENDLESS_CHAIN = auto()
    DEPENDS_ON_ITSELF = auto()
    NUMBER_TOO_LARGE = auto()
    RANGE_TOO_LONG = auto()
    DIVIDES_BY_ZERO = auto()
    NO_PLAYER = auto()
    NO_CARD = auto()
    NO_NAME = auto()
    NO_ZONE = auto()
    NO_SUCH_PILE = auto()  # the first zone of the row, the key
    CANNOT_LIE_SO = auto()  # zone, whether face up
    TARGET_IS_A_CARD = auto()
    TARGET_IS_A_PLAYER = auto()  # seat
    SEVERAL_PLAYERS_FIT = auto()  # two of them
    NOT_ONE_TEAM = auto()
    TOO_MANY_WAYS = auto()  # combo table, cards in the hand
    ZONE_RAN_OUT = auto()  # zone, the name wanted
    UNTRUE_CLUE = auto()  # zone, name, whether the zone is said to have it
    SHUFFLE_LACKS_CARD = auto()  # face
    TOO_MANY_TOKENS = auto()  # face
    TOO_FEW_TO_CHOOSE = auto()  # seat, needed, found
    NO_SUCH_TOTAL = auto()  # seat, total
    TOO_MANY_SUMS = auto()
    NO_LEGAL_MOVE = auto()  # seat, menu
    NO_TARGET_TO_REDIRECT = auto()  # routine, whether the new target is a card
    NOT_UNDER_WAY = auto()  # label
    AT_ONCE_INSIDE_ANOTHER = auto()
    ASKED_OUT_OF_TURN = auto()  # the seat asked, the seat deciding
    ALL_TAKE_FROM_ONE_ZONE = auto()  # zone
    ALL_TAKE_AND_ADD = auto()  # zone
    OPTIONS_CHANGED = auto()  # seat
    INVARIANT_BROKEN = auto()  # function
    ZONE_HOLDS_BANNED_CARD = auto()  # zone, face
