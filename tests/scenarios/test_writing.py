"""A match written as a test plays the very same game."""

import random

import pytest

import rulesrun
from rulesrun.api.match import Match
from rulesrun.check.sources import bundled_games
from rulesrun.scenarios.suite import Suite
from rulesrun.scenarios.writing import scenario_from_match

AWKWARD = r"""
players 2
option "the stake" = 1
cards Odd
  | name      | count |
  | The       | 2     |
  | with      | 2     |
  | 7         | 2     |
  | 007       | 2     |
  | Done      | 2     |
  | Say "hi"  | 2     |
  | a\b # c   | 2     |
  | Nothing?  | 2     |
zone deck: hidden, starts with Odd
each player has zone hand: seen by owner
each player has zone "my pile": face up
play
  shuffle the deck
  deal 8 cards from the deck to each player's hand
  take turns, until turn-number is 6
    choose up to 3 cards from my hand into my "my pile"
    choose a guess from -2 to 2
winners: everyone
"""


def played(game, seed, length):
    match, chance = Match(game, seed), random.Random(seed)
    while len(match.moves) < length and not match.state.is_over:
        match.play(match.state.current_player, chance.choice(match.state.legal_moves()))
    return match


def assert_replayed(matches):
    sources = matches[0].game.sources
    text = "".join(scenario_from_match(match, f'"{n}"') for n, match in enumerate(matches))
    tests = sources.main.removesuffix(".rules") + ".test.rules"
    suite = Suite.load(sources.main, sources.texts | {tests: text})
    for match, scenario in zip(matches, suite.scenarios[-len(matches) :], strict=True):
        result = suite.run(scenario)
        assert not result.problems, text
        assert [e.parts for e in result.events] == [e.parts for e in match.state.log]


@pytest.mark.parametrize("name", bundled_games())
def test_positions_of_every_bundled_game(name):
    game = rulesrun.load(name)
    assert_replayed([played(game, seed, length) for seed, length in enumerate((0, 9, 40, 150))])


def test_names_that_need_quotes():
    game = rulesrun.load("odd.rules", options={"the stake": -3}, texts={"odd.rules": AWKWARD})
    assert_replayed([played(game, seed, 4 * seed) for seed in range(10)])


def test_it_reads_like_a_test_written_by_hand(fair):
    match = Match(rulesrun.load("fair.rules", 3, {"price": 1}, texts={"fair.rules": fair}), 5)
    match.replay([(0, "Sell Apple"), (1, "Gift P3"), (1, "2")])
    assert scenario_from_match(match, "Early on").splitlines() == [
        'test "Early on"',
        "  given 3 players, seed 5, price = 1",
        "  P1: Sell Apple",
        "  P2: Gift P3, 2",
        "  expect P3 is asked",
        "  expect P1's stall is Apple",
    ]


def test_a_seed_that_no_test_can_name_is_refused():
    with pytest.raises(rulesrun.RulesError, match="can't name the seed"):
        scenario_from_match(Match(rulesrun.load("beef"), 10**12))
