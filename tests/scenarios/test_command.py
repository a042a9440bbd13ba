"""`rulesrun test`, as a designer calls it."""

import json

import pytest

TESTS = """\
test "Work pays"
  P1: Work
  expect P1's coins is 4

test "Buying costs"
  P1: Buy
  expect P1's coins is 1
"""
GENEROUS = 'extends "fair"\nchange action Work\n  add 2 to my coins\n'


@pytest.fixture(autouse=True)
def base(write, fair):
    write("fair.rules", fair)
    write("fair.test.rules", TESTS)


def test_a_sound_game_passes_at_every_player_count(command):
    status, out, err = command("fair.rules", "--games", 5)
    assert status == 0
    assert "warning: The option `tipping` is never used." in err
    assert "error" not in err
    assert "Tests: 2 passed\nRandom games: 10 finished, with 2 and 3 players\n" in out


def test_a_failure_shows_the_line_both_values_and_the_table(command, write):
    write("fair.test.rules", TESTS.replace("is 4", "is 5"))
    status, out, _ = command("fair", "--games", 0)
    assert status == 1
    for words in ("FAILED Work pays", "fair.test.rules:3:3", "expected: P1's coins is 5"):
        assert words in out
    assert "actual:   P1's coins is 4" in out and "P2's hand: 2 Apple" in out
    assert "Tests: 1 passed, 1 failed" in out


def test_a_variant_is_told_what_it_changes(command, write):
    write("generous.rules", GENEROUS)
    status, out, _ = command("generous.rules", "--games", 0)
    assert status == 1
    assert "your variant changes this" in out
    assert 'change test "Work pays"' in out and 'remove test "Work pays" because "..."' in out


@pytest.mark.parametrize("file", ["generous.rules", "generous.test.rules"])
@pytest.mark.parametrize(
    ("answer", "summary"),
    [
        (
            'change test "Work pays"\n  P1: Work\n  expect P1\'s coins is 5',
            "2 passed (1 inherited)",
        ),
        ('remove test "Work pays" because "wages rose"', 'dropped "Work pays" because wages rose'),
    ],
)
def test_a_variant_answers_for_what_it_changes(command, write, file, answer, summary):
    write("generous.rules", GENEROUS)
    write(file, (GENEROUS if file == "generous.rules" else "") + answer)
    status, out, _ = command("generous.rules", "--games", 0)
    assert status == 0 and summary in out


def test_k_picks_tests_and_plays_no_random_games(command):
    status, out, _ = command("fair.rules", "-k", "BUYING", "-v")
    assert status == 0
    assert out == "Fair\nok Buying costs\nTests: 1 passed\nPassed.\n"


@pytest.mark.parametrize(
    "words",
    [
        ("nonesuch.rules",),
        ("fair", "-k", "juggling"),
        ("fair", "--players", 7),
        ("fair", "--set", "cost=1"),
        ("fair", "--games", 0, "--set", "price=99"),
        ("fair", "--seed", 10**10),
    ],
)
def test_a_bad_call_is_status_2(command, words):
    status, out, err = command(*words)
    assert (status, out) == (2, "") and "error:" in err


def test_a_folder_tests_each_game_once_and_a_broken_one_spares_the_rest(command, write):
    write("broken.rules", "players 2\nplay\n  dance\n")
    status, out, err = command(".", "fair.test.rules", "--games", 1)
    assert status == 1
    assert "broken.rules:3" in err
    assert out.count("Tests: 2 passed") == 1 and "1 of 2 games failed: broken.rules" in out


def test_json(command, write):
    write("generous.rules", GENEROUS + 'remove test "Buying costs" because "why not"')
    write("broken.rules", "players 2\nplay\n  dance\n")
    status, out, _ = command("generous", "broken", "--games", 2, "--players", 3, "--json")
    found = json.loads(out)
    variant, broken = found["files"]
    assert (status, found["passed"]) == (1, False)
    assert [(t["name"], t["status"], t["line"]) for t in variant["tests"]] == [
        ("Work pays", "changed", 1)
    ]
    assert variant["dropped"] == [{"name": "Buying costs", "reason": "why not"}]
    assert variant["random_games"] == [{"players": 3, "games": 2, "failed": 0}]
    assert broken.keys() == variant.keys() and 3 in [error["line"] for error in broken["errors"]]


def test_coverage_names_what_was_never_reached(command, write):
    write(
        "dusty.rules",
        """\
        extends "fair"
        combos Baskets
          | name  | worth | needs   |
          | Snack | 1     | Apple   |
          | Feast | 9     | 5 Apple |
        change score: best Baskets in my hand
        change action Buy
          only if my coins is 99
          add 1 to my coins
        change action Work
          add 1 to my coins
          if my coins is 99
            say "Rich!"
            say "Very rich!"
        remove test "Buying costs" because "nobody can"
        """,
    )
    coverage = json.loads(command("dusty", "--games", 10, "--json")[1])["files"][0]["coverage"]
    missed = {
        kind: [thing["name"] for thing in found["missed"]] for kind, found in coverage.items()
    }
    assert missed == {
        "cards": ["Pear", "Gold Ingot", "Veto"],
        "combos": ["Feast"],
        "actions": ["Buy"],
        "reactions": ["Veto"],
        "triggers": ['when "Gold Ingot" enters my stall'],
        "lines": ['say "Rich!"', 'say "Very rich!"'],
    }
    out = command("dusty", "--games", 10)[1]
    assert "Cards never played: Pear, Gold Ingot, Veto" in out
    assert 'dusty.rules:13: say "Rich!"' in out


def test_tests_count_towards_coverage(command, write):
    given = "given 3 players, at the start of P1's turn\n    P1's hand: Pear"
    write("fair.test.rules", f'test "Pears sell"\n  {given}\n  P1: Sell Pear\n')
    out = command("fair", "--games", 0)[1]
    assert "Actions never taken: Work, Buy, Gift\n" in out
    assert "Cards never played: Apple, Gold Ingot, Veto\n" in out


def test_cards_that_are_only_collected_count_once_a_player_has_them(command, write):
    write("idle.rules", 'extends "fair"\nchange play\n  Stock\n')
    assert "Cards never played: Pear, Gold Ingot, Veto\n" in command("idle", "--games", 1)[1]
