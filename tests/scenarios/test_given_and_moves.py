"""Setting a table, and moving a game on."""

import pytest

TURN = "given 2 players, at the start of P1's turn\n"

PASSING = {
    "settings": """
        given 3 players, price = 3, tipping = yes
        P1: Buy
        expect count of players is 3 and tipping and P1's coins is 0
    """,
    "any player can be first": """
        given 3 players, at the start of P3's turn
        P3: Work
        expect P1 is asked
    """,
    "a phase is held before its first line": """
        given at the start of Stock
        expect P1's hand is empty
        play on
        expect P1's hand is 2 Apple
    """,
    "with no starting point, the table is set at the first decision": """
        given 2 players
          P1's hand: Pear
        expect P1 can Sell Pear
        expect P1 cannot Sell Apple
    """,
    "a zone holds exactly its cards, and everyone else's is emptied": """
        given at the start of P1's turn
          P1's hand: Pear
        expect P1's hand is Pear
        expect P2's hand is empty
        expect the deck has 6 Apple
    """,
    "unless it is listed as unchanged": """
        given at the start of P1's turn
          P1's hand: Pear
          P2's hand: unchanged
        expect P2's hand is 2 Apple
    """,
    "a card taken from a zone that is not listed leaves a stand-in": """
        given at the start of P1's turn
          P1's stall: 6 Apple
        expect each player's hand has 2 cards
    """,
    "cards are listed from the top, and the rest go to the box": """
        given at the start of P1's turn
          the deck: "Gold Ingot", Pear
        expect the box has 2 Pear
        P1: Buy
        expect P1's hand has "Gold Ingot"
        expect the deck is Pear
    """,
    "top of a zone keeps what is under it": """
        given at the start of P1's turn
          top of the deck: Veto
        expect the deck has 8 cards and top of the deck is Veto
    """,
    "placing a card sets off no trigger": """
        given at the start of P1's turn
          P1's stall: "Gold Ingot"
        expect not the bell
    """,
    "counters take values": """
        given at the start of P1's turn
          P2's coins: -4
          the bell: yes
        expect P2's coins is -4 and P1's coins is 3 and the bell
    """,
    "a later given changes the table again": """
        P1: Work
        given
          P2's hand: Pear
        P2: Sell Pear
        expect P1's coins is 4 and P2's score is 5
    """,
    "choices go on one line or several": """
        P1: Gift P2, 2
        P2: Gift P1
        P2: 5
        expect P1's coins is 6
    """,
    "a move may be written as its label": """
        P1: "sell apple"
        expect P1's stall is Apple
    """,
    "nobody reacts unless the test says so": """
        given at the start of P1's turn
          P2's hand: Veto
        P1: Work
        P2: Work
        expect P1's coins is 4 and P2's coins is 4
    """,
    "can looks past a reaction without passing it up": """
        given at the start of P1's turn
          P2's hand: Veto
        P1: Work
        expect P2 can Buy
        P2: Veto
        expect P1's coins is 3
    """,
    "players who choose at once go in any order": """
        given at the start of Auction
          P1's hand: Apple
          P2's hand: Pear
        P2: Pear
        P1: Decline
        expect P2's bid is Pear
        expect P1's bid is empty
    """,
    "play until stops short of the phase": """
        play until Auction starts
        expect turn-number is 4
        expect the game is not over
    """,
    "a move that is only tried is made if it is offered": """
        P1 tries Work
        P2 tries Gift P1, 3
        expect P1's coins is 7
    """,
    "a move that is tried and not offered ends the test": """
        given price = 9
        P1 tries Buy
        expect P1's coins is 99
    """,
}


@pytest.mark.parametrize("lines", PASSING.values(), ids=PASSING)
def test_what_passes(run_test, lines):
    assert run_test(lines).problems == ()


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("P2: Work", "P2 can't do that here"),
        ("P1: Sell Pear", "P1 can't do that here"),
        ("P1: Gift P2, 4", "P1 can't do that here"),
        ("P1: Work, Work", "P1 can't do that here"),
        ("P1: Work Apple", "P1 can't do that here"),
        ("play to the end\nP1: Work", "P1 can't do that here"),
        ("P1 tries Work\nexpect P1's coins is 3", "not so"),
        ("play until Auction starts\nplay until Trade starts", "did not reach `Trade`"),
        (TURN + "  P1's hand: 4 Pear\nplay on", "only 3"),
        (TURN + "  P1's hand: 2 Pear\n  P2's stall: 2 Pear\nplay on", "only 3"),
        (TURN + "  P1's hand: Fruit\nplay on", "not the name of one card"),
        (TURN + "  P1's score: 3\nplay on", "can't be set up"),
        ("P1: Work\ngiven 3 players", "settled already"),
        ("given 9 players\nplay on", "2 to 3"),
        ("given cost = 1\nplay on", "cost"),
        ("given price = 10\nplay on", "0 to 9"),
    ],
)
def test_what_fails(run_test, lines, message):
    (problem,) = run_test(lines).problems
    assert message in str(problem)
    assert problem.span.source.path == "game.test.rules"


def test_an_error_in_play_points_at_the_rule_and_names_the_test_line(run_test):
    (problem,) = run_test(TURN + "  the deck: nothing\nP1: Buy").problems
    assert problem.span.text == "draw a card from the deck into my hand"
    assert "while running the test's line 4" in problem.notes


def test_the_seed_decides_random_play(run_test):
    def told(seed):
        events = run_test(f"given seed {seed}\nplay to the end").events
        return [event.parts for event in events]

    assert told(1) == told(1) != told(2)
