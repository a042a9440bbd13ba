"""A test that should fail does."""

import pytest

import rulesrun

TURN = "given 3 players, at the start of P1's turn\n"
BOARD = """\
players 2
cards Bits
  | name | kind  |
  | Pawn | Small |
  | Rook | Large |
  | King | Large |
zone table: face up, starts with Bits
each card has counter column = 0
counter result = 0
play
  for each card in the table: set the card's column to 1
  take turns, until result is more than 0: Shift or Send or Pay or Ask or Take
action Shift
  counts as Motion
  choose a card from the table
  choose a place from 2 to 3
  set result to the place
action Send
  choose a card from the table
  choose a rival from the other players
  choose a place from 2 to 3
  set result to the place
action Pay
  choose a rival from the other players
  choose a payer from the players
action Ask
  do nothing
  choose a place from 4 to 5
  set result to the place
action Take
  choose a place from 2 to 3
  choose 2 things from the table
reaction Object
  to Ask
  cancel it
winners: everyone
"""


@pytest.mark.parametrize(
    "move",
    [
        "Shift Pawn 2",
        "Shift Pawn, 2",
        "Shift Pawn 02",
        '"Shift Pawn (column 1)" 3',
        '"Shift Pawn 2"',
        "Shift Small 2",
        "Motion Pawn 2",
        "Shift 1 Pawn 2",
        "Send Pawn 3",
        "Send Pawn P2 3",
        "Ask 5",
        "Take 2 King Pawn",
    ],
)
def test_cannot_fails_for_a_move_that_can_be_made(run_test, move):
    assert run_test(f"P1: {move}", BOARD).problems == ()
    (problem,) = run_test(f"expect P1 cannot {move}", BOARD).problems
    assert problem.message.startswith("P1 can ")


@pytest.mark.parametrize(
    "move",
    [
        "Shift Pawn 4",
        "Shift Pawn Pawn",
        '"Shift Pawn (column 2)"',
        "Send Pawn P1 3",
        "Pay P1",
        "Ask 3",
        "Take 2 King King",
        "Take 2 Small Small",
    ],
)
def test_cannot_passes_for_a_move_that_cannot(run_test, move):
    assert run_test(f"expect P1 cannot {move}", BOARD).problems == ()
    assert run_test(f"P1: {move}", BOARD).status == "failed"


@pytest.mark.parametrize("move", ["Shift", "Shift Large", "Shift 2", "Motion"])
def test_words_that_fit_several_moves_are_not_taken_to_fit_none(run_test, move):
    assert run_test(f"expect P1 cannot {move}", BOARD).status == "failed"
    for verb in (":", " tries"):
        (problem,) = run_test(f"P1{verb} {move}", BOARD).problems
        assert problem.message == "This could be more than one move."


@pytest.mark.parametrize(
    ("move", "words"), [('"Sell Aple"', "Sell Aple"), ("Trade", "is not a move")]
)
def test_cannot_refuses_what_could_never_be_a_move(run_test, move, words):
    assert words in run_test(f"expect P1 cannot {move}").problems[0].message


@pytest.mark.parametrize("choices", ["Pawn", "Small", "Pawn 2", "P2"])
def test_cannot_does_not_pass_with_the_action_left_off(run_test, choices):
    (problem,) = run_test(f"expect P1 cannot {choices}", BOARD).problems
    assert problem.message.startswith("This names no action, though P1 can ")


def test_a_choice_alone_is_enough_once_the_action_has_begun(run_test):
    assert run_test("P1: Take 2\nP1: King\nexpect P1 cannot King", BOARD).problems == ()


def test_a_card_with_an_effect_names_its_own_action(run_test):
    lines = f"{TURN}  P1's hand: Veto\nexpect P1 can Sell Veto\nexpect P1 cannot Veto"
    assert run_test(lines).problems == ()


@pytest.mark.parametrize(
    "claim", ["P1 is not in winners", "not P1 is in winners", "count of winners is at most 1"]
)
def test_nobody_has_lost_before_the_game_ends(run_test, fair, claim):
    rules = fair.replace("winner: highest score", "winners: players where coins is 99")
    assert "not over" in run_test(f"expect {claim}", rules).problems[0].message
    assert run_test(f"play to the end\nexpect {claim}", rules).problems == ()


@pytest.mark.parametrize("none", ["nothing", "empty"])
def test_a_game_in_progress_has_no_winners(run_test, none):
    assert run_test(f"expect winners is {none}").problems == ()


def test_copies_of_a_card_may_be_counted(run_test, fair):
    rules = fair.replace("choose a ware from my hand", "choose 2 ware from my hand")
    given = f"{TURN}  P1's hand: 2 Apple, Pear\n"
    assert run_test(given + "expect P1 cannot Sell 2 Apple", rules).status == "failed"
    assert run_test(given + "expect P1 cannot Sell 2 Pear", rules).problems == ()
    assert run_test(given + "P1: Sell 2 Apple\nexpect P1's hand is Pear", rules).problems == ()


def test_bots_that_would_not_play_are_pointed_out(fair):
    text = fair + 'test "Clever"\n  given played by smart\n  play to the end\n'
    found = rulesrun.check_file("fair.rules", texts={"fair.rules": text})
    assert any("bots are not used" in one.message for one in found)


def test_a_later_starting_point_does_not_hide_what_was_heard(run_test):
    lines = 'P1: Sell Apple\ngiven at the start of Auction\nexpect P2 never hears "P1: Sell"'
    assert run_test(lines).problems[0].message == "P2 was told this."


def test_expectations_cut_off_by_a_tried_move_are_reported(command, write, fair):
    test = 'test "Dear"\n  given price = 9\n  P1 tries Buy\n  expect P1\'s coins is 99\n'
    write("fair.rules", fair)
    write("fair.test.rules", test)
    assert '"Dear" stopped at line 3' in command("fair.rules", "--games", 0)[1]


@pytest.mark.parametrize(
    ("rules", "tests"),
    [("define wage = 1\n", "change define wage = 2\n"), ("", "define wage = 2\n")],
)
def test_a_file_of_tests_cannot_change_the_game(command, write, fair, rules, tests):
    write("fair.rules", fair.replace("add 1 to my coins", "add wage to my coins") + rules)
    write("fair.test.rules", tests + 'test "Wage"\n  P1: Work\n  expect P1\'s coins is 5\n')
    status, _, err = command("fair.rules", "--games", 0)
    assert status == 1 and "only tests would see this line" in err
    assert "only tests would see" in rulesrun.check_file("fair.rules")[0].message


def test_check_looks_at_the_smallest_game_too(fair):
    text = fair.replace("players 2 to 3", "players 2 to 3, usually 3") + "always: P3's coins is 3\n"
    found = rulesrun.check_file("fair.rules", texts={"fair.rules": text})
    assert ["P3" in one.message for one in found if one.severity == "error"] == [True]


OUT = """\
players 3
counter holder = nobody
each player has counter chips = 0
play
  eliminate P1
  Showdown
  take turns, until turn-number is 2: may add 1 to my chips
phase Showdown
  as the players: add 5 to my chips
winner: highest chips
"""


def test_a_failure_shows_who_is_out(run_test):
    result = run_test("given at the start of Showdown\nplay on\nexpect P1's chips is 5", OUT)
    assert {"out: P1", "holder: nobody"} <= set(result.table)
    assert "P1 went out before the starting point" in str(result.problems[0])


@pytest.mark.parametrize(("players", "chips"), [("everyone", (5, 5, 5)), ("P1, P3", (5, 0, 5))])
def test_given_says_who_is_in(run_test, players, chips):
    lines = ["given at the start of Showdown", f"  players: {players}", "play on"]
    lines += [f"expect P{seat}'s chips is {count}" for seat, count in enumerate(chips, 1)]
    assert run_test("\n".join(lines), OUT).problems == ()


@pytest.mark.parametrize(
    ("players", "words"),
    [("P2, P3", "P1 is about to play"), ("P4", "no player called"), ("2", "who is still in")],
)
def test_who_is_in_must_make_sense(run_test, players, words):
    assert words in run_test(f"{TURN}  players: {players}\nplay on").problems[0].message
