"""Every kind of `expect` passes when it is so, and fails at its own line when it is not."""

import pytest

TURN = """\
given 2 players, at the start of P1's turn
  P1's hand: Apple, 2 Pear
  P2's stall: "Gold Ingot"
"""
VETO = TURN + "  P2's hand: Veto\nP1: Work\n"
AUCTION = "given 2 players, at the start of Auction\n  P1's hand: Apple\n  P2's hand: Pear\n"
# P1 ends on 5 coins and P2 on 3 coins and two Apples: a shared win.
WHOLE = "P1: Work\nP2: Sell Apple\nP1: Work\nP2: Sell Apple\nP1: Decline\n"

# The lines before, a claim that holds, and one that does not.
CLAIMS = [
    (TURN, "P1's coins is 3", "P1's coins is 4"),
    (TURN, "P1's coins is not 4", "P1's coins is not 3"),
    (TURN, "P1's coins is at least 3", "P1's coins is more than 3"),
    (TURN, "P1's coins is between 3 and 4", "P1's coins is between 4 and 5"),
    (TURN, "P1's coins is 3 and P2's score is 8", "P1's coins is 3 and P2's score is 7"),
    (TURN, "P1's coins is 2 or 3", "P1's coins is 2 or 4"),
    (TURN, "not the bell", "the bell"),
    (TURN, "the bell is no", "the bell is yes"),
    (TURN, "each player's coins is 3", "each player's score is 3"),
    (TURN, "any player's score is 8", "no player's score is 8"),
    (TURN + "play on\n", "the current player is P1", "the current player is P2"),
    (TURN, "P1's hand has 2 Pear", "P1's hand has 1 Pear"),
    (TURN, "P1's hand has no Metal", "P1's hand has no Fruit"),
    (TURN, "P2's hand is empty", "P1's hand is empty"),
    (TURN, "P2's hand is nothing", "P1's hand is nothing"),
    (TURN, "P1's hand is Pear, Apple, Pear", "P1's hand is Pear, Apple"),
    (TURN, "P1's hand is Apple, 2 Pear", "P1's hand is Apple, 3 Pear"),
    (TURN, "P1's hand is 2 Pear, Apple", "P1's hand is 2 Pear, Apple, Veto"),
    (TURN, "P1's hand has Apple", "P1's hand is Apple"),
    (TURN, 'P2\'s stall is "Gold Ingot"', 'P1\'s stall is "Gold Ingot"'),
    (TURN, "Pear in P1's hand is 2 Pear", "Pear in P1's hand is Pear"),
    (TURN, "top of P1's hand is Apple", "top of P1's hand is Pear"),
    (TURN, "the players are P2, P1", "the players are P1, P1"),
    (TURN, "(players with highest score) is P2", "(players with highest coins) is P2"),
    (TURN, "P1 knows P1's hand", "P2 knows P1's hand"),
    (TURN, "P1 knows P2's stall", "P1 knows the deck"),
    (TURN, "P1 can Work", "P1 cannot Work"),
    (TURN, "P2 cannot Work", "P2 can Work"),
    (TURN, "P1 can Sell", "P1 cannot Sell"),
    (TURN, "P1 can Sell Pear", 'P1 can Sell "Gold Ingot"'),
    (TURN, "P1 cannot Sell Veto", "P1 cannot Sell Apple"),
    (TURN, "P1 can Gift P2 3", "P1 can Gift P2 4"),
    (TURN, "P1 cannot Gift P1", "P1 cannot Gift P2 1"),
    (TURN, "P1 is asked", "P2 is asked"),
    (TURN, "P2 is not asked", "P1 is not asked"),
    (TURN, "the game is not over", "the game is over"),
    (TURN, "the game is not unfinished", "the game is unfinished"),
    (TURN + "  the deck: Pear\nP1: Buy\n", 'P1 hears "gets Pear"', 'P2 hears "gets Pear"'),
    (VETO, "P2 is asked", "P1 is asked"),
    (VETO, "P2 can Veto", "P2 cannot Veto"),
    (VETO, "P1's coins is 4", "P1's coins is 3"),
    (VETO + "P2: Veto\n", "P1's coins is 3", "P1's coins is 4"),
    (AUCTION, "P2 is asked", "P2 is not asked"),
    (AUCTION, "P2 can Pear", "P2 can Apple"),
    (AUCTION + "P1: Apple\n", "P1 is not asked", "P1 is asked"),
    (WHOLE, "the game is over", "the game is not over"),
    (WHOLE, "the winners are P1, P2", "the winners are P1"),
    (WHOLE, 'P2 hears "going, GONE"', 'P2 hears "Thank you"'),
    (WHOLE, "P1 cannot Work", "P1 can Work"),
]


@pytest.mark.parametrize(("before", "true", "false"), CLAIMS, ids=[claim[2] for claim in CLAIMS])
def test_a_claim_is_told_from_its_opposite(run_test, before, true, false):
    result = run_test(f"{before}expect {true}\nexpect {false}")
    assert result.status == "failed"
    (problem,) = result.problems
    assert problem.span.text == f"expect {false}"
    assert any(note.startswith(("actual:", "expected:")) for note in problem.notes)


def test_a_failure_gives_both_values_and_the_table(run_test):
    result = run_test(TURN + "P1: Work\nexpect P1's coins is 9")
    assert result.problems[0].notes == ("expected: P1's coins is 9", "actual:   P1's coins is 4")
    assert {"P1's hand: Apple, 2 Pear", "P1's coins: 4", "lately: P1: Work."} <= set(result.table)


ENDLESS = "players 1\naction Wait: do nothing\nplay\n  take turns: may Wait\nwinners: everyone\n"


@pytest.mark.parametrize("claim", ["is over", "is not unfinished"])
def test_a_game_stopped_at_the_cap_is_not_over(run_test, claim):
    result = run_test(
        f"play to the end\nexpect the game is unfinished\nexpect the game {claim}", ENDLESS
    )
    assert result.problems[0].span.line == 4


RIGGED = """\
players 2
each player has counter points = 0
play
  set the points of first of the players to 7
score: my points
winner: highest score
"""
TIED = RIGGED.replace("to 7", "to 0")


@pytest.mark.parametrize(
    ("rules", "true", "false"),
    [
        (RIGGED, "P1 wins 100% to 100% of 5 games", "P1 wins 0% to 99% of 5 games"),
        (RIGGED, "P2 wins 0% to 0% of 5 games", "P2 wins 1% to 100% of 5 games"),
        (
            RIGGED,
            "each player wins 0% to 100% of 5 games",
            "each player wins 1% to 100% of 5 games",
        ),
        (TIED, "each player wins 50% to 50% of 5 games", "P1 wins 51% to 100% of 5 games"),
        (
            RIGGED,
            "P1's score averages 7 to 7 over 5 games",
            "P1's score averages 8 to 9 over 5 games",
        ),
        (
            RIGGED,
            "P2's score averages -1 to 0 over 5 games",
            "P1's score averages 0 to 6 over 5 games",
        ),
    ],
)
def test_claims_about_many_games(run_test, rules, true, false):
    (problem,) = run_test(f"expect {true}\nexpect {false}", rules).problems
    assert problem.span.text == f"expect {false}"
    assert "out of bounds" in problem.message


@pytest.mark.parametrize(
    "lines",
    [
        "expect P1 cannot Wrok",
        "expect P1 cannot Sell Aple",
        'expect P1 cannot Sell "Gold Ingit"',
        "expect P1 cannot Gift P7",
        "expect P7 cannot Work",
        "expect P7 is not asked",
        "expect P1's hand has no Aple",
        "expect P1's hand is Fruit",
        "expect P1's coins",
        'expect P1 hears ""',
        "P1 tries Wrok",
        "given 2 players",
        "given 2 players\n  P1's coins: 99\nexpect P1 wins 0% to 100% of 2 games",
        "expect P1 wins 0% to 100% of 0 games",
        "given played by nonesuch\nexpect P1 wins 0% to 100% of 1 games",
    ],
)
def test_a_line_that_could_only_pass_by_mistake_is_refused(run_test, lines):
    result = run_test(lines)
    assert result.status == "failed"
    assert result.problems[0].span.source.path == "game.test.rules"
