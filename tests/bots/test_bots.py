import random

import pytest
from lab_games import PICKING, game

import rulesrun
from rulesrun.bots import BOT_NAMES, Seat, make_bot
from rulesrun.bots.objective import objective_of
from rulesrun.bots.registry import fill_seats, seed_of_game
from rulesrun.engine.bots import dice, smart

THINKERS = ["greedy", "smart:20"]


def choice(name, state, seed=0):
    return make_bot(name, seed, state.current_player).choose(Seat(state))


@pytest.mark.parametrize("name", THINKERS)
@pytest.mark.parametrize(
    ("ending", "best"),
    [
        ("winner: highest score", "5"),
        ("winner: lowest score", "1"),
        ("winners: players with lowest points", "1"),
    ],
)
def test_a_bot_works_out_which_way_to_score(name, ending, best):
    state = game(PICKING.replace("winner: highest score", ending)).new_state(1)
    assert [choice(name, state, seed).label for seed in range(3)] == [best] * 3


ONE_PICK = """
players 4
each player has counter points = 0
play
  each player in turn
    choose a bid from 1 to 5
    add the bid to my points
"""


@pytest.mark.parametrize(
    ("ending", "teams", "direction"),
    [
        ("score: my points\nwinner: highest score", [[0], [1], [2], [3]], 1),
        ("score: my points + my left's left's points\nwinner: lowest score", [[0, 2], [1, 3]], -1),
        (
            "score: total points of everyone\nwinners: everyone if P1's score is at most 11",
            [[0, 1, 2, 3]],
            -1,
        ),
        ("winner: lowest points", [[0], [1], [2], [3]], 0),
    ],
)
def test_teams_and_direction_are_found(ending, teams, direction):
    objective = objective_of(game(ONE_PICK + ending))
    assert (objective.teams, objective.direction) == (teams, direction)


@pytest.mark.parametrize("name", THINKERS)
def test_a_bot_helps_in_a_cooperative_game(name):
    ending = "score: total points of everyone\nwinners: everyone if P1's score is at most 11"
    assert choice(name, game(ONE_PICK + ending).new_state(0)).label == "1"


def test_smart_plans_more_than_one_move():
    lock = """
players 2
each player has counter points = 0
play
  as P1
    choose a door from 1 to 2
    choose a key from 1 to 4
    add 4 to my points
    if the door is 2
      set my points to 10 if the key is 3 otherwise 0
score: my points
winner: highest score
"""
    # With a random key, door 2 averages 2.5 to door 1's 4. With the right key it gives 10.
    state = game(lock).new_state(0)
    assert [choice("smart", state, seed).label for seed in range(5)] == ["2"] * 5


@pytest.mark.parametrize("name", THINKERS)
def test_a_bot_remembers_a_card_that_it_passed_on(name):
    memory = """
players 2
cards Numbers
  | name  | value |
  | One   | 1     |
  | Two   | 2     |
  | Three | 3     |
  | Four  | 4     |
zone deck: hidden, starts with Numbers
each player has zone pack: seen by owner
each player has counter score = 0
play
  shuffle the deck
  deal 1 card from the deck to each player's pack
  pass each player's pack to the left
  as P1
    choose a guess from 1 to 4
    if the guess is total value of P2's pack
      add 1 to my score
winner: highest score
"""
    loaded = game(memory)
    for seed in range(8):
        state = loaded.new_state(seed)
        state.apply(choice(name, state, seed))
        assert state.scores == [1, 0]


@pytest.mark.parametrize("title", ["beef", "churrascaria", "hearts"])
def test_states_that_a_seat_cannot_tell_apart_get_the_same_move(title):
    state = rulesrun.load(title).new_state(3)
    different_worlds = 0
    for step in range(50):
        seat = state.current_player
        if step % 7 == 0:
            twin = state.resample(seat, seed=step)
            everything = rulesrun.EVERYTHING
            different_worlds += twin.view(everything) != state.view(everything)
            for name in ("random", "greedy:1", "smart:8"):
                assert choice(name, twin, step) == choice(name, state, step), (name, step)
        state.apply(choice("random", state, step))
    assert different_worlds >= 5


@pytest.mark.parametrize("name", BOT_NAMES)
def test_thinking_changes_neither_the_deal_nor_the_luck_to_come(name):
    hearts = rulesrun.load("hearts")
    state, untouched = hearts.new_state(5), hearts.new_state(5)
    choice(name, state)
    for each in (state, untouched):
        while not each.is_over:
            each.apply(each.legal_moves()[0])
    assert state.view(rulesrun.EVERYTHING) == untouched.view(rulesrun.EVERYTHING)


@pytest.mark.parametrize("name", THINKERS)
def test_a_bot_survives_rules_that_fail_in_its_imagination(name):
    risky = ONE_PICK.replace("add the bid", "add 10 / (5 - the bid)")
    # This score can't be worked out until P4 has moved.
    loaded = game(risky + "score: my points / P4's points\nwinner: highest score")
    state = loaded.new_state(0)
    assert choice(name, state) in state.legal_moves()


@pytest.mark.parametrize("budget", [1, 2, 3, 7, 30])
def test_a_budget_counts_playouts(budget, monkeypatch):
    monkeypatch.setenv("RULESRUN_NO_COMPILE", "1")
    calls = []
    monkeypatch.setattr(smart, "_play_out", lambda *arguments: calls.append(arguments))
    choice(f"smart:{budget}", game(PICKING).new_state(0))
    assert budget // 2 <= len(calls) <= budget


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("smrt", "Did you mean `smart`"),
        ("", "The bots are random, greedy, smart"),
        ("smart:0", "from 1 to"),
        ("smart:lots", "from 1 to"),
        ("smart:²", "from 1 to"),
        ("random:3", "no budget"),
    ],
)
def test_a_wrong_name_is_explained(name, words):
    with pytest.raises(rulesrun.UsageError, match=words):
        make_bot(name, 0, 0)


@pytest.mark.parametrize("seed", [0, 1, 2**32 - 1, 2**32, 2**64 - 1])
def test_dice_roll_as_pythons_own(seed):
    ours, theirs = dice.new_dice(seed), random.Random(seed)
    assert [dice.roll(ours) for _ in range(700)] == [theirs.random() for _ in range(700)]


def test_the_last_bot_fills_the_table():
    assert fill_seats(["smart", "random"], 4) == ("smart", "random", "random", "random")
    with pytest.raises(rulesrun.UsageError, match="3 bots for 2 players"):
        fill_seats(["random"] * 3, 2)


def test_neighbouring_runs_share_no_games():
    first, second = ({seed_of_game(run, n) for n in range(10_000)} for run in (1, 2))
    assert not first & second
