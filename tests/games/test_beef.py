"""What scenarios can't say about Beef: every hand, and worlds that differ in secret."""

import csv
import random
from pathlib import Path

import pytest

import rulesrun
from rulesrun import EVERYTHING
from rulesrun.scenarios.suite import Suite

ROOT = Path(__file__).parents[2]


def failures(rules, hands):
    """Runs a scenario for each (cards, value), and returns those that fail."""
    tests = "".join(
        f'test "hand {cards}"\n'
        "  given 2 players, at the start of Showdown\n"
        f"    P1's shown: {cards.replace(' ', ', ')}\n"
        f"  expect P1's strength is {value}\n"
        for cards, value in hands
    )
    suite = Suite.load("v.rules", {"v.rules": f'extends "beef"\n{rules}\n{tests}'})
    own = [scenario for scenario in suite.scenarios if not scenario.is_inherited]
    assert len(own) == len(hands)
    return [scenario.name for scenario in own if suite.run(scenario).status != "passed"]


def test_the_rules_file_agrees_with_the_reference_on_all_121_hands():
    with (ROOT / "tests/data/beef-hands.csv").open(encoding="utf-8") as file:
        hands = [(row["cards"], row["value"]) for row in csv.DictReader(file)]
    assert len(hands) == 121
    assert failures("", hands) == []


def test_the_other_side_of_ruling_2_is_one_line():
    capped = "change define strength of p = lowest of (11, best Menu in p's shown)"
    assert failures(capped, [("Chateaubriand Fillet Fillet Fillet Rib", 11)]) == []


@pytest.mark.parametrize("name", ["beef", "beef-lamb"])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_random_games_finish(name, players):
    game = rulesrun.load(name, players=players)
    for seed in range(15):
        state, dice = game.new_state(seed), random.Random(seed)
        while not state.is_over:
            state.apply(dice.choice(state.legal_moves()))
        assert state.winners == [s for s in range(players) if state.scores[s] == max(state.scores)]


def test_an_onlooker_sees_picks_2_to_5_and_neither_the_first_nor_the_sixth():
    state = rulesrun.load("beef", players=4).new_state(0)
    while "Build" not in state.view(None).to_dict()["phases"]:
        state.apply(state.legal_moves()[0])
    hands = [zone for zone in state.view(None).to_dict()["zones"] if zone["name"] == "hand"]
    assert [(zone["count"], zone["cards"].count(None)) for zone in hands] == [(6, 2)] * 4


def test_a_first_pick_that_becomes_a_losing_head_is_never_given_away():
    game = rulesrun.load("beef", players=2, options={"rounds": 1})
    worlds = []
    for secret in ("Chateaubriand", "Bone"):
        # P1 takes Sirloins and wins. P2 takes Ribs, and holds back the secret card.
        deck = ["Sirloin", secret, *["Rib", "Rib", "Sirloin", "Sirloin"] * 2, "Fillet", "Fillet"]
        deck += ["Sirloin", "Rib"] * 4
        state = game.new_state(0, record=True, shuffles=[deck])
        likes = [["Sirloin", "Fillet", "Rib"], [secret, "Rib", "Fillet", "Sirloin"]]
        seen = []
        while not state.is_over:
            seen += [state.view(viewer).to_dict() for viewer in (0, None)]
            labels = map(str, state.legal_moves())
            state.apply(state.move_named(min(labels, key=likes[state.current_player].index)))
        zones = state.view(EVERYTHING).to_dict()["zones"]
        stocks = [card["name"] for z in zones if z["name"] == "stock" for card in z["cards"]]
        assert stocks == [secret]
        worlds.append((seen, state.view(0).to_dict(), state.events(0), state.events(None)))
    assert worlds[0] == worlds[1]
