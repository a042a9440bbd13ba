"""A game as it is narrated, and its ending."""

import random

import pytest
from at_terminal import run
from tiny_games import tiny

import rulesrun
from rulesrun.api.result import result_of
from rulesrun.check.sources import bundled_games
from rulesrun.wording.story import Story


def told(state, viewer=None):
    return [line.text for line in Story(state.game.rules, viewer).lines(state.log)]


def played(game, seed=1, moves=10_000):
    state, pick = game.new_state(seed, record=True), random.Random(seed).choice
    while not state.is_over and state.decisions < moves:
        state.apply(pick(state.legal_moves()))
    return state


def variant(tmp_path, rules, **settings):
    (tmp_path / "own.rules").write_text(rules, encoding="utf-8")
    return rulesrun.load(tmp_path / "own.rules", **settings)


def test_beef_fits_in_110_lines_and_a_flag_tells_every_step(capsys):
    brief, full = (run(capsys, "beef", "--seed", 1, *flag)[1] for flag in ([], ["--full"]))
    assert len(brief.splitlines()) <= 110
    assert brief.count("Everyone passes left.") == 3 * 5
    assert "shuffled" not in brief and "to the deck" not in brief
    assert full.count("5 cards go from P1's pack to P2's pack.") == 3


def test_clearing_the_table_for_two_is_housekeeping_too():
    assert not any("to the deck" in line for line in told(played(rulesrun.load("beef", players=2))))


def test_a_trick_takes_one_line():
    tricks = [line for line in told(played(rulesrun.load("hearts"))) if line.startswith("Trick")]
    assert len(tricks) == 13
    assert all(line.count(" of ") == 4 and "takes the trick" in line for line in tricks)


def test_nothing_is_said_of_cards_that_stay_or_of_an_empty_turn():
    game = tiny("""
        play
          move the pile to the deck
          each player in turn
            move my hand to my hand
          take turns, until turn-number is 2
            do nothing
          say "Done."
        """)
    assert told(played(game))[-1].endswith("Done.")
    assert not any("card" in line or "P1" in line for line in told(played(game)))


def test_one_players_moves_keep_their_order():
    game = tiny("""
        play
          as P1
            draw a card from the deck into my hand
            move my hand to the pile
            draw a card from the deck into my hand
          as P2
            draw a card from the deck into my hand
        """)
    lines = told(played(game))
    assert ["pile" in line for line in lines] == [False, True, False]


@pytest.mark.parametrize("name", bundled_games())
def test_a_story_told_as_it_happens_ends_up_the_same_and_keeps_secrets(name):
    state = played(rulesrun.load(name), moves=30)
    rules, log, half = state.game.rules, state.log, len(state.log) // 2
    story = Story(rules, 0)
    lines = story.so_far(log[:half])
    for entry in range(half, len(log)):
        dropped, added = story.add(log, entry)
        lines[len(lines) - dropped :] = added
    whole = " ".join(told(state, 0))
    assert " ".join(line.text for line in lines) == whole
    heard = " ".join(event["text"] for event in state.events(0))
    assert [
        face.name for face in rules.faces if face.name in whole and face.name not in heard
    ] == []


def test_standings_say_how_each_score_was_made_and_what_broke_a_tie(tmp_path):
    game = variant(
        tmp_path,
        """extends "churrascaria"
change play
  move a Picanha from the kitchen to P1's stomach
  move 2 Costela from the kitchen to P2's stomach
  move a Salada from the kitchen to P2's left's stomach
  take turns
    end the game
""",
        players=3,
    )
    result = result_of(played(game))
    assert [tuple(row) for row in result.standings] == [
        (1, [1], 10, "stomach: 2 Costela at 5", True),
        (2, [0], 10, "stomach: Picanha 10", False),
        (3, [2], -1, "stomach: Salada -1", False),
    ]
    assert result.tie_break.startswith("P1 and P2 tie on score.")
    assert result.tie_break.endswith("decides: P2 2, P1 1.")


def test_partners_share_a_row():
    rows = result_of(played(rulesrun.load("euchre", options={"target": 1}))).standings
    assert sorted(row.seats for row in rows) == [[0, 2], [1, 3]]


def test_a_hand_is_told_with_what_decides_it_but_heard_as_before(tmp_path):
    game = variant(
        tmp_path,
        """extends "five-card-draw"
change play
  move Ten in the deck where suit is Clubs or suit is Hearts to P1's hand
  move (Ace or Nine or Four) in the deck where suit is Spades to P1's hand
  as P1
    reveal my hand
    say "{me} shows {best Poker in my hand}"
""",
    )
    state = played(game)
    assert "P1 shows One Pair (pair of Tens; Ace, Nine, Four)" in " ".join(told(state))
    assert state.events(None)[-1]["text"] == "P1 shows One Pair"
