"""What becomes of a game's tests in a variant with other players or fewer cards."""

import json

import pytest

import rulesrun
from rulesrun.api import saved
from rulesrun.scenarios.suite import Suite

TESTS = """\
test "Two by default"
  P1: Work
  P2: Work
  expect P1 is asked
test "Three"
  given 3 players
  P1: Gift P3, 1
  expect P3's coins is 4
test "Pears sell"
  given at the start of P1's turn
    P1's hand: Pear
  P1: Sell Pear
  expect P1's score is 5
test "Work, then pears"
  P1: Work
  expect P1's coins is 4
  expect the deck has 3 Pears
"""


@pytest.fixture(autouse=True)
def base(write, fair):
    write("fair.rules", fair)
    write("fair.test.rules", TESTS)


@pytest.fixture
def statuses(write):
    def statuses(lines):
        write("variant.rules", f'extends "fair"\n{lines}\n')
        return [result.status for result in Suite.load("variant.rules").run_all()]

    return statuses


@pytest.mark.parametrize("players", ["4 to 5", "2 to 3, usually 3"])
def test_each_runs_with_the_players_it_was_written_for(statuses, players):
    assert statuses(f"change players {players}") == ["passed"] * 4


def test_a_change_is_still_found_at_a_count_that_the_variant_lacks(statuses):
    found = statuses("change players 4\nchange action Work\n  add 2 to my coins")
    assert found == ["passed", "passed", "passed", "changed"]


def test_a_test_does_not_apply_where_the_rules_name_a_missing_seat(statuses, command):
    found = statuses("change players 4\nalways: P4's coins is at least 0")
    assert found == ["not applying", "not applying", "passed", "not applying"]
    status, out, _ = command("variant.rules", "--games", 0)
    assert status == 0
    assert "3 inherited tests do not apply: the rules don't hold for 2 players (2), " in out


def test_a_test_does_not_apply_where_the_game_cannot_be_played(statuses):
    found = statuses(
        "change players 2\nchange phase Stock\n  deal 4 cards from deck to each player's hand"
    )
    assert found[:2] == ["passed", "not applying"]


def test_a_variant_s_own_test_must_be_for_its_own_players(statuses):
    assert statuses('change players 4\ntest "Mine"\n  given 2 players\n  play on')[-1] == "failed"


def test_tests_that_need_a_removed_card_do_not_apply(statuses, command):
    assert statuses("remove card Pear") == ["passed", "passed", "not applying", "not applying"]
    assert "2 inherited tests do not apply: Pear is removed" in command("variant", "--games", 0)[1]
    test = json.loads(command("variant", "--games", 0, "--json")[1])["files"][0]["tests"][2]
    assert (test["status"], test["note"]) == ("not applying", "Pear is removed")


def test_a_failure_before_the_removed_card_matters_is_a_change(statuses):
    assert statuses("remove card Pear\nchange action Work\n  do nothing")[3] == "changed"


def test_rules_may_still_speak_of_a_removed_card(statuses):
    own = 'test "Gone"\n  expect count of every name is 3 and count of every kind is 1'
    assert statuses(f'remove card "Gold Ingot"\n{own}') == ["passed"] * 5
    assert rulesrun.load("variant.rules").rules.card_count == 11


def test_a_removed_card_can_be_put_back(statuses):
    row = "change cards Goods\n  | name | count | value |\n  | Pear | 3 | 2 |"
    assert statuses(f"remove card Pear\n{row}") == ["passed"] * 4


def test_a_removed_card_s_effect_goes_with_it(statuses, command):
    assert (
        statuses('remove card Veto\ntest "Gone"\n  P1: Work\n  expect P2 cannot Veto')[-1]
        == "passed"
    )
    assert "Veto" not in command("variant", "--games", 1)[1]


def test_a_game_saved_in_edition_1_keeps_the_effect(request):
    game = saved.load(request.config.rootpath / "tests/data/saved-removed-card.json")
    assert (1, "Veto") in game.match.moves


@pytest.mark.parametrize("rows", ["name,Qty\nPin,2\nNut,3\n", "name\nPin\nPin\nNut\nNut\nNut\n"])
def test_a_card_can_be_removed_from_a_card_list(write, fair, rows):
    write("bits.csv", rows)
    write("fair.rules", fair + 'cards Bits from "bits.csv"\n')
    write("variant.rules", 'extends "fair"\nremove card Pin\n')
    assert rulesrun.load("variant.rules").rules.card_count == 13 + 3
