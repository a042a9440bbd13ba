"""Rows and sentences of `simulate` and `compare` that could mislead."""

import pytest
from lab_games import FAIR, PICKING, game

import rulesrun
from rulesrun import lab

TWO_RULES = """players 2
each player has counter life = 20
play
  take turns, until turn-number is 2
    Rest
action Rest
  add 1 to my life
when I Rest if my seat is 1: add 5 to my life
when I Rest if my seat is 2: subtract 5 from my life
when I Rest: add 1 to my life
when I Rest: add 2 to my life
score: my life
winner: highest score
"""
OWN_DECKS = """players 2
cards Army
  | name | count |
  | Hero | 2     |
  | Peon | 6     |
each player has zone deck: hidden
each player has zone hand: seen by owner
play
  deal a Hero from the box to each player's deck
  deal 3 Peon from the box to each player's deck
  each player in turn
    shuffle my deck
    draw a card from my deck into my hand
score: count of Hero in my hand
winner: highest score
"""
PARTNERS = FAIR.replace(
    "score: total value of my hand + my extra\nwinner: highest score",
    "define own = total value of my hand\n"
    "score: my own + my left's left's own + (100 if my seat is 1 or my seat is 3 otherwise 0)\n"
    "winner: highest score, then highest own",
)


def row(report, kind, name):
    (found,) = (i for i in report["items"] if (i["kind"], i["name"]) == (kind, name))
    return found


def test_rules_that_differ_only_in_their_if_have_a_row_each():
    report = lab.simulate(game(TWO_RULES), 20)
    assert row(report, "rule", "when I Rest if my seat is 1")["wins_with"]["value"] == 1
    assert row(report, "rule", "when I Rest if my seat is 2")["wins_with"]["value"] == 0
    assert row(report, "rule", "when I Rest (line 11)")["times"]["value"] == 2


def test_a_card_in_a_passed_pack_counts_once_and_only_for_its_taker():
    report = lab.simulate(rulesrun.load("beef-lamb", options={"rounds": 1}), 20)
    assert 1 < row(report, "card", "Lamb")["times"]["value"] <= 2
    assert sum(i["times"]["value"] for i in report["items"] if i["kind"] == "card") == (
        pytest.approx(24)
    )


def test_a_card_in_a_personal_deck_counts_when_it_is_drawn():
    players = row(lab.simulate(game(OWN_DECKS), 200), "card", "Hero")["players"]
    assert players["low"] < 0.25 < players["high"] < 0.35


def test_partners_get_a_row_and_a_warning_when_a_tie_break_splits_them():
    report = lab.simulate(game(PARTNERS), 40)
    sides = [(t["seats"], t["wins"]["value"], t["splits"]) for t in report["by_team"]]
    assert sides == [([0, 2], 1, 40), ([1, 3], 0, 0)]
    assert report["findings"][0]["kind"] == "split_partners"
    assert lab.simulate(game(FAIR), 40)["by_team"] == []


def test_a_few_games_that_are_all_won_show_skill():
    report = lab.simulate(game(PICKING.replace("is 6", "is 12")), 20, skill_games=9)
    assert report["skill"]["wins"]["value"] == 1
    assert "skill" in [finding["kind"] for finding in report["findings"]]


def test_no_count_has_an_interval_below_zero():
    counts = [item["times"] for item in lab.simulate(game(FAIR, 2), 4)["items"]]
    assert min(count["low"] for count in counts) == 0


def test_a_change_says_how_and_the_page_warns_of_random_bots():
    variant = PICKING.replace("from 1 to 5", "from 1 to 6").replace("score: my", "score: 2 * my")
    report = lab.compare(game(PICKING), game(variant), games=20)
    assert report["comparisons"][0]["rule_changes"] == [
        "changed `play`: now `choose a bid from 1 to 6`; no longer `choose a bid from 1 to 5`",
        "changed `score: 2 * my points`, which was `score: my points`",
    ]
    page = lab.html_report(report)
    assert "try to win" in page and "rulesrun balance" in page
