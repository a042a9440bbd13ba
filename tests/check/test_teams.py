"""Teams: who is in them, what they keep, who wins, and what a viewer is told."""

import pytest
from tiny_games import TABLE, from_text, play

import rulesrun
from rulesrun.bots.objective import objective_of
from rulesrun.bots.registry import make_bot
from rulesrun.bots.seat import Seat
from rulesrun.terminal.narration import ending


def game(teams, steps="do nothing", players="4", winner="winners: P1", **settings):
    return from_text(f"players {players}\n{teams}\n{winner}\nplay\n  {steps}\n{TABLE}", **settings)


@pytest.mark.parametrize(
    ("line", "players", "teams"),
    [
        ("teams of 2", "4", [[0, 2], [1, 3]]),
        ("teams of 2", "6", [[0, 3], [1, 4], [2, 5]]),
        ("2 teams", "6", [[0, 2, 4], [1, 3, 5]]),
        ("teams of 2 when 4 or 6 play", "3 to 4", [[0], [1], [2]]),
        ("teams: P1 against P2, P3 and P4", "3 to 4", [[0], [1, 2]]),
    ],
)
def test_a_winner_s_team_wins(line, players, teams):
    loaded = game(line, players=players)
    state = loaded.new_state(0)
    assert state.teams == state.view(None).to_dict()["teams"] == teams
    assert state.winners == teams[0]
    assert objective_of(loaded).teams == teams


def test_a_team_s_counter_changes_once_and_wins_for_a_partner_who_is_out():
    steps = "add 2 to each team's score\n  add 1 to P4's team's score\n  eliminate P2"
    rules = "teams of 2\neach team has counter score = 0"
    state = game(rules, steps, winner="winner: highest score").new_state(0)
    assert (state.scores, state.winners) == ([2, 3, 2, 3], [1, 3])
    counters = state.view(0).to_dict()["counters"]
    assert [c["value"] for c in counters if c["name"] == "score"] == [2, 3, 2, 3]
    assert ending(state)["text"] == "Scores: P1 and P3 2, P2 and P4 3\nP2 and P4 win."


def test_a_game_s_own_partner_comes_first():
    rules = "teams of 2\ndefine partner = my left\nscore: my partner's seat"
    assert game(rules).new_state(0).scores == [2, 3, 4, 1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"teams": "teams of 2", "players": "4 to 6"}, "5 players can't be split"),
        ({"teams": "teams of 0"}, "4 players can't be split"),
        ({"teams": "teams: P1 and P2 against P3"}, "P4 is in no team"),
        ({"teams": "teams: P1 and P2 against P2, P3, P4"}, "P2 is in two teams"),
        ({"teams": "teams: Red against Blue"}, "`Red` is not a seat"),
        ({"teams": "each team has counter x = 0"}, "This game has no teams"),
        ({"teams": "teams by coins\neach team has counter x = 0"}, "can't keep a counter"),
        ({"teams": "teams of 2\neach team has zone x: hidden"}, "can't have a zone"),
        ({"teams": "teams of 4", "winner": "winners: P1's partner"}, "several partners"),
        ({"teams": "teams of 2", "winner": "winner: highest coins"}, "the players, or the teams"),
        (
            {"teams": "2 teams\neach team has counter x = 0", "steps": "add 1 to each player's x"},
            "once for each player",
        ),
        (
            {"teams": "2 teams\neach team has counter x = 0", "steps": "add 1 to everyone's x"},
            "not one team",
        ),
    ],
)
def test_a_mistake_about_teams(settings, message):
    with pytest.raises(rulesrun.RulesError, match=message):
        game(**settings).new_state(0)


def test_only_the_numbers_listed_can_play():
    assert list(game("", players="2, 4 or 6, usually 4").player_counts) == [2, 4, 6]
    with pytest.raises(rulesrun.UsageError, match="for 4 or 6 players, not 5"):
        game("", players="4 or 6").with_settings(players=5)


ROLES = """
players 4
cards Roles
  | name | count |
  | Wolf | 2     |
  | Lamb | 2     |
zone deck: hidden, starts with Roles
each player has zone role: seen by owner
each player has counter side = nothing, not shown
each player has counter coins = 0
teams by {}
play
  shuffle the deck
  deal a card from the deck to each player's role
  as players: set my side to the name of the top of my role
  {}
  as P1
    choose another player
    add 1 to the player's coins
score: total coins of my team
winner: highest score
"""
DEALT = [["Wolf", "Lamb", "Lamb", "Wolf"]]


@pytest.mark.parametrize("basis", ["role", "side"])
def test_hidden_teams_are_told_only_at_the_end(basis):
    state = from_text(ROLES.format(basis, "add 1 to P2's coins")).new_state(0, shuffles=DEALT)
    assert state.teams == state.view(rulesrun.EVERYTHING).to_dict()["teams"] == [[0, 3], [1, 2]]
    for viewer in (0, 1, None):
        view = state.view(viewer).to_dict()
        assert (view["teams"], view["scores"]) == (None, None)
    assert len({str(state.resample(0, seed).teams) for seed in range(30)}) == 3
    assert play(state, "P3").winners == [1, 2]
    assert state.view(None).to_dict()["teams"] == [[0, 3], [1, 2]]


@pytest.mark.parametrize("bot", ["greedy", "smart"])
def test_a_bot_helps_the_partner_that_it_has_seen(bot):
    loaded = from_text(ROLES.format("role", "reveal everyone's role to P1"))
    for partner in (1, 2, 3):
        roles = ["Wolf" if seat in (0, partner) else "Lamb" for seat in range(4)]
        state = loaded.new_state(0, shuffles=[roles])
        assert state.view(0).to_dict()["teams"][0] == [0, partner]
        assert str(make_bot(bot, 1, 0).choose(Seat(state))) == f"P{partner + 1}"


def test_as_each_team_runs_once_for_each():
    rules = "teams of 2\neach team has counter score = 0"
    state = game(rules, "as each team: add the total seat of my team to my score").new_state(0)
    assert state.scores == [4, 6, 4, 6]
