import math

import pytest
from lab_games import FAIR, FRAGILE, PICKING, SEESAW, game

import rulesrun
from rulesrun import lab
from rulesrun.syntax import limits


def kinds(report):
    return {finding["kind"] for finding in report["findings"]}


def item(report, kind, name):
    return next(i for i in report["items"] if (i["kind"], i["name"]) == (kind, name))


def covers(estimate, truth):
    return estimate["low"] <= truth <= estimate["high"]


def test_a_fair_game_is_seldom_accused():
    # The cards are dealt, but a die picks the winner, so every claim would be false.
    lottery = game(FAIR.replace("add bonus to P1's extra", "add 100 to extra of (a random player)"))
    reports = [lab.simulate(lottery, 80, seed=seed) for seed in range(40)]
    assert sum(bool(kinds(report) & {"seat_bias", "item"}) for report in reports) <= 3
    assert sum("no_bias" in kinds(report) for report in reports) >= 37


def test_a_planted_seat_bias_is_found():
    report = lab.simulate(game(FAIR, 2, bonus=2), 600)
    # Of the 56 deals, P1 loses the 15 where P2 is 3 or more ahead, and ties the 6 where it is 2.
    assert covers(report["by_seat"][0]["wins"], (35 + 6 / 2) / 56)
    assert covers(report["figures"]["ties"], 6 / 56)
    assert sum(report["win_share"]) == pytest.approx(1)
    assert report["findings"][0]["kind"] == "seat_bias"
    assert report["findings"][0]["text"].startswith("P1 wins")
    assert report["findings"][0]["text"].endswith("fair is 50%.")


def test_a_bias_of_order_is_told_from_one_of_seat():
    head_start = PICKING.replace("add the bid", "add the bid + (3 if turn-number is 1)")
    report = lab.simulate(game(head_start), 400)
    assert "seat_bias" not in kinds(report)
    assert report["findings"][0]["text"].startswith("The first player wins")


def test_cards_are_tied_to_winning():
    report = lab.simulate(game(FAIR), 800)
    assert item(report, "card", "Eight")["wins_with"]["value"] == 1
    assert item(report, "card", "Three")["wins_with"]["value"] == 0
    # Seven wins unless one of the other three players drew the Eight from the seven cards left.
    assert covers(item(report, "card", "Seven")["wins_with"], 4 / 7)
    assert covers(item(report, "card", "Seven")["games"], 1 / 2)
    assert covers(item(report, "card", "Seven")["players"], 1 / 8)
    assert any("Eight" in f["text"] for f in report["findings"] if f["kind"] == "item")


def test_a_combo_that_only_the_score_looks_at_is_counted():
    table = """
combos Prizes
  | name   | worth | needs   |
  | Top    | 1     | Eight   |
  | Double | 1     | 2 Eight |
"""
    text = FAIR.replace("+ my extra", "+ best Prizes in my hand") + table
    report = lab.simulate(game(text), 60)
    assert item(report, "combo", "Top")["games"] == item(report, "card", "Eight")["games"]
    assert "Never seen in 60 games: Double." in [f["text"] for f in report["findings"]]


@pytest.mark.parametrize(
    ("ending", "winner", "comebacks", "deficit"), [("highest", 0, 1, 3), ("lowest", 1, 1, 3)]
)
def test_the_lead_is_followed(ending, winner, comebacks, deficit):
    report = lab.simulate(game(SEESAW.replace("highest", ending)), 3)
    figures = {name: found and found["value"] for name, found in report["figures"].items()}
    assert report["win_share"][winner] == 1
    assert (figures["lead_changes"], figures["comebacks"]) == (2, comebacks)
    assert (figures["decisions"], figures["choices"], figures["turns"]) == (4, 3, None)
    assert (figures["score_spread"], figures["winning_margin"]) == (1, 1)
    assert {e["kind"]: e["value"] for e in report["extremes"]}["biggest_comeback"] == deficit


def test_skill_is_found_where_there_is_some_and_not_where_there_is_none():
    assert "skill" in kinds(lab.simulate(game(PICKING), 20, skill_games=30))
    assert "skill_unclear" in kinds(lab.simulate(game(FAIR), 20, skill_games=100))


def test_different_bots_are_no_test_of_fairness():
    report = lab.simulate(game(PICKING), 30, seats="greedy,random")
    assert report["seats"] == ["greedy", "random", "random"]
    assert report["win_share"][0] > 0.7
    assert "bots" in kinds(report) and "seat_bias" not in kinds(report)


def test_partners_who_win_together_have_not_tied():
    teams = FAIR.replace("+ my extra", "+ total value of my left's left's hand")
    teams = teams.replace("highest score", "highest score, then highest (seat mod 2)")
    report = lab.simulate(game(teams), 50)
    assert report["teams"] == [[0, 2], [1, 3]]
    assert report["figures"]["ties"]["value"] == 0


def test_a_cooperative_game_reports_how_often_it_is_won():
    text = FAIR.replace("winner: highest score", "winners: everyone if the deck has Eight")
    report = lab.simulate(game(text), 200)
    assert report["findings"][0]["kind"] == "cooperative"
    assert covers(report["figures"]["no_winner"], 1 / 2)


def test_a_failing_game_is_reported_and_the_rest_are_kept():
    fragile = game(FRAGILE)
    report = lab.simulate(fragile, 80)
    failing = []
    for seed in range(80):
        try:
            fragile.new_state(seed)
        except rulesrun.RulesError:
            failing.append(seed)
    assert failing and [failure["seed"] for failure in report["failures"]] == failing
    assert (report["games"], report["finished"]) == (80, 80 - len(failing))
    assert "tiny.rules:" in report["failures"][0]["message"]


def test_endless_games_are_unfinished():
    report = lab.simulate(game(PICKING.replace(", until turn-number is 6", "")), 2)
    assert (report["unfinished"], report["win_share"]) == (2, [0, 0, 0])
    extreme = report["extremes"][0]
    assert (extreme["kind"], extreme["value"]) == ("unfinished", limits.DECISIONS)
    assert f"still going after {extreme['value']:,} decisions" in lab.html_report(report)


def test_every_estimate_lies_in_its_interval():
    def estimates(data):
        if isinstance(data, dict) and "low" in data:
            yield data
        elif isinstance(data, dict | list):
            for part in data.values() if isinstance(data, dict) else data:
                yield from estimates(part)

    found = list(estimates(lab.simulate(rulesrun.load("churrascaria"), 12)))
    assert len(found) > 200
    for estimate in found:
        assert math.isfinite(estimate["value"])
        assert estimate["games"] == 1 or covers(estimate, estimate["value"])
