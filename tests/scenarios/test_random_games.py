"""Planted faults are found, shrunk, and written as tests that fail until the rules are mended."""

import json
import shlex

import pytest

DEBTS = """\
players 2 to 4
option price = 3
cards Goods
  | name  | count |
  | Apple | 9     |
  | Pear  | 9     |
zone deck: hidden, starts with Goods, may run out
each player has zone hand: seen by owner
each player has counter coins = 8
play
  shuffle the deck
  take turns, until turn-number is 60
    Work or Rest or Buy
action Work
  add 1 to my coins
action Rest
  do nothing
action Buy
  only if my coins is at least price
  subtract price from my coins
  draw a card from the deck into my hand
always: each player's coins is at least 0
score: my coins
winner: highest score
"""
ONLY_IF = "  only if my coins is at least price\n"

# The sound words, the faulty ones, and what is then reported.
FAULTS = {
    "broken always": (ONLY_IF, "", "`always` rule is broken"),
    "empty pile": (
        "from the deck into my hand",
        "from the deck into my hand\n  draw 9 cards from my left's hand into my hand",
        "has no cards left",
    ),
    "no legal move": ("Work or Rest or Buy", "Buy", "no legal move"),
    "before any move": (
        "shuffle the deck",
        "move 1 card from the box to the deck",
        "no cards left",
    ),
    "endless loop": ("do nothing", "repeat until my coins is 99: do nothing", "without asking"),
    "scoring": ("score: my coins", "score: 1 / (my coins - my coins)", "divi"),
    "never ends": ("turn-number is 60", "turn-number is -1", "still going"),
}


def failures_of(command, *words):
    status, out, _ = command(*words, "--json")
    (found,) = json.loads(out)["files"]
    assert status == (0 if found["passed"] else 1)
    return found["failures"]


@pytest.mark.parametrize(("sound", "faulty", "message"), FAULTS.values(), ids=FAULTS)
def test_the_pasted_test_fails_until_the_rules_are_mended(command, write, sound, faulty, message):
    write("debts.rules", DEBTS.replace(sound, faulty))
    (failure,) = failures_of(command, "debts.rules", "--games", 1, "--players", 2)
    assert message in failure["problems"][0]["message"].lower()

    write("debts.test.rules", failure["scenario"])
    status, out, _ = command("debts.rules", "--games", 0)
    assert status == 1 and message.replace("still going", "unfinished") in out.lower()

    write("debts.rules", DEBTS)
    status, out, _ = command("debts.rules", "--games", 0)
    assert status == 0 and "Tests: 1 passed" in out


def test_shrinking_finds_the_shortest_case(command, write):
    write("debts.rules", DEBTS.replace(ONLY_IF, ""))
    (failure,) = failures_of(command, "debts.rules", "--games", 3)
    # Eight coins pay for two Buys, so the third breaks the rule: five turns, with two players.
    given, *moves = failure["scenario"].splitlines()[1:]
    assert given.startswith("  given 2 players")
    assert len(moves) == 5 and moves[::2] == ["  P1 tries Buy"] * 3


def test_a_fault_at_one_player_count_is_repeated_by_its_command(command, write):
    deal = "deal price cards from the deck to each player's hand"
    write("my game.rules", DEBTS.replace(", may run out", "").replace("shuffle the deck", deal))
    words = ("my game.rules", "--games", 2, "--seed", 40, "--set", "price=5")
    failure = next(f for f in failures_of(command, *words) if deal in f["problems"][0]["source"])
    assert (failure["players"], failure["seed"]) == (4, 40)
    assert "given 4 players, seed 40, price = 5" in failure["scenario"]
    (again,) = failures_of(command, *shlex.split(failure["command"])[2:])
    assert again["problems"] == failure["problems"]


def test_a_second_paste_gets_a_name_of_its_own(command, write):
    write("debts.rules", DEBTS.replace(*FAULTS["before any move"][:2]))
    (first,) = failures_of(command, "debts.rules")
    write("debts.test.rules", first["scenario"])
    (second,) = failures_of(command, "debts.rules")
    write("debts.test.rules", first["scenario"] + second["scenario"])
    assert "0 passed, 2 failed" in command("debts.rules", "--games", 0)[1]


def test_the_same_call_gives_the_same_bytes(command, write):
    write("debts.rules", DEBTS.replace(ONLY_IF, ""))
    assert command("debts.rules", "--games", 2) == command("debts.rules", "--games", 2)
