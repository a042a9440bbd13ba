import copy
import pickle

import pytest
from tiny_games import cards_in, labels, play, play_out, tiny

import rulesrun
from rulesrun.api.match import Match

AT_ONCE = """
    play
      deal 2 cards from the deck to each player's hand
      shuffle the deck
      each player at once
        choose a card from my hand into the pile
        choose a bet from 1 to 3
        add the bet to my coins
    score: my coins
"""


def test_nothing_shows_until_all_have_chosen():
    state = tiny(AT_ONCE, 3).new_state(1, record=True)
    before = [(state.view(seat), state.events(seat)) for seat in (1, 2, None)]
    play(state, "Coin", "3")
    assert [(state.view(seat), state.events(seat)) for seat in (1, 2, None)] == before
    assert cards_in(state, 0, "pile") == ["Coin"]
    assert state.deciding_players == [1, 2]
    assert play(state, "Coin", "1", "Coin", "2").scores == [3, 1, 2]


def test_resample_forgets_what_others_have_chosen_at_once():
    state = play(tiny(AT_ONCE).new_state(1), "Coin", "3")
    bets = {play(state.resample(1, seed), "Coin", "1").scores[0] for seed in range(30)}
    assert bets == {1, 2, 3}


def test_a_match_takes_simultaneous_moves_in_any_order():
    match = Match(tiny(AT_ONCE), seed=1)
    for seat, label in [(1, "Coin"), (0, "Coin"), (1, "2")]:
        match.play(seat, label)
    assert match.waiting_for() == [0]
    with pytest.raises(rulesrun.IllegalMove):
        match.play(1, "1")
    match.play(0, "3")
    assert match.moves == [(0, "Coin"), (0, "3"), (1, "Coin"), (1, "2")]
    assert match.state.scores == [3, 2]
    assert labels(match.rewound(1).state) == ["1", "2", "3"]


def test_taking_from_a_shared_pile_at_once_is_an_error():
    game = tiny("play\n  each player at once: move top of the deck to my hand")
    with pytest.raises(rulesrun.RulesError, match="can't all take from the deck"):
        game.new_state(1)


@pytest.mark.parametrize("wrong", ["Coin", 0, None, [], rulesrun.Move("Gem", ("Gem",))])
def test_only_a_legal_move_is_applied(wrong):
    state = tiny(AT_ONCE).new_state(1)
    before = state.view(rulesrun.EVERYTHING)
    with pytest.raises(rulesrun.IllegalMove):
        state.apply(wrong)
    assert (state.view(rulesrun.EVERYTHING), state.decisions) == (before, 0)


def test_a_game_travels_without_its_files_and_moves_work_across_loads():
    game = tiny(AT_ONCE, 3)
    here, there = game.new_state(4), pickle.loads(pickle.dumps(game)).new_state(4)
    while not here.is_over:
        move = here.legal_moves()[-1]
        here.apply(move)
        there.apply(pickle.loads(pickle.dumps(move)))
    assert there.scores == [3, 3, 3]


def test_copies_are_clones():
    state = tiny(AT_ONCE).new_state(1)
    for duplicate in (copy.copy, copy.deepcopy):
        assert play_out(duplicate(state)).is_over
    assert state.decisions == 0


def test_a_game_that_never_ends_is_unfinished_at_the_cap():
    state = play_out(tiny("play\n  take turns: choose n from 1 to 2").new_state(1))
    assert (state.is_unfinished, state.decisions, state.winners) == (True, 10_000, [])


def test_an_error_in_play_gives_the_line_and_how_it_was_reached():
    game = tiny("""
        play
          Market
        phase Market
          each player in turn: draw a card from the deck into my hand
        when I draw Coin
          set the pot to 6 / my coins
    """)
    with pytest.raises(rulesrun.RulesError) as caught:
        game.new_state(1)
    (problem,) = caught.value.diagnostics
    assert problem.span.line == 7
    assert "Market (line 4) > when I draw Coin for P1 (line 6)" in problem.notes[0]


def test_options_come_as_values_or_as_text():
    rules = "names Moods = Calm, Wild\noption n = 1\noption on = no\noption mood = Calm\n"
    game = tiny(rules + "play\n  do nothing").with_settings(
        options={"N": "-4", "on": True, "mood": "wild"}
    )
    assert game.options == {"n": -4, "on": True, "mood": "Wild"}
    for wrong in ({"n": "many"}, {"n": True}, {"on": 2}, {"mood": "Sad"}, {"size": 1}):
        with pytest.raises(rulesrun.UsageError):
            game.with_settings(options=wrong)
