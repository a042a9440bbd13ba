from lab_games import FAIR, PICKING, game

import rulesrun
from rulesrun import lab
from rulesrun.lab.changes import rule_changes


def moved(report):
    (comparison,) = report["comparisons"]
    rows = comparison["figures"] + comparison["items"]
    return {row["name"]: row["change"] for row in rows if row["is_clear"]}


def test_a_game_does_not_differ_from_itself():
    report = lab.compare(
        game(FAIR), game("# A remark\n" + FAIR.replace("the deck", "DECK")), games=60
    )
    (comparison,) = report["comparisons"]
    assert comparison["rule_changes"] == []
    assert {row["change"]["value"] for row in comparison["figures"]} == {0}
    assert [finding["kind"] for finding in comparison["findings"]] == ["no_change"]


def test_a_variant_that_only_changes_the_luck_is_seldom_said_to_differ():
    base = game(FAIR)
    reshuffled = game(FAIR.replace("  shuffle the deck\n", "  shuffle the deck\n" * 2))
    reports = [lab.compare(base, reshuffled, games=60, seed=seed) for seed in range(30)]
    assert sum(bool(moved(report)) for report in reports) <= 3


def test_a_real_change_is_measured():
    report = lab.compare(game(FAIR, 2), game(FAIR, 2, bonus=2), games=500)
    change = moved(report)["seat_0"]
    assert change["low"] <= 38 / 56 - 1 / 2 <= change["high"]
    assert report["comparisons"][0]["rule_changes"] == ["option bonus: 0 -> 2"]


def test_each_version_is_what_simulate_gives():
    variant = game(PICKING.replace("1 to 5", "1 to 9"))
    report = lab.compare(game(FAIR, 3), variant, games=40, seed=4)
    assert report["versions"][1] == lab.simulate(variant, 40, seed=4)


def test_changes_to_rows_and_rules_are_listed():
    variant = """
extends "tiny"
change cards Numbers
  | name | value |
  | One  | 10    |
  | Nine | 9     |
remove card Two
change winner: lowest score
counter pot = 0
"""
    other = rulesrun.load("v.rules", texts={"v.rules": variant, "tiny.rules": FAIR})
    assert rule_changes(game(FAIR), other) == [
        "changed card One: value 1 -> 10",
        "removed card Two",
        "added card Nine: value 9",
        "changed `winner: lowest score`, which was `winner: highest score`",
        "added counter pot",
    ]
