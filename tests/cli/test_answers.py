import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulesrun
from rulesrun.terminal.answers import NotUnderstood, menu_keys, read_moves

RULES = """\
players 1
cards Things
  | name          | count | corner |
  | Filé Mignon   | 1     |        |
  | Rib           | 2     |        |
  | Rib Chop      | 1     |        |
  | Ten of Hearts | 1     | 10     |
  | 2 Step        | 1     |        |
zone hand: face up, starts with Things
zone pile: face up
play
  as players
    choose 3 cards from the hand into the pile
    choose a bid from 3 to 12
winners: everyone
"""


@pytest.fixture(scope="module")
def state():
    return rulesrun.load("t.rules", texts={"t.rules": RULES}).new_state(0, record=True)


@pytest.mark.parametrize(
    ("line", "labels"),
    [
        ("1", ["Filé Mignon"]),
        ("1 2 3", ["Filé Mignon", "Rib", "Rib Chop"]),
        ("2,2", ["Rib", "Rib"]),
        ("FILE", ["Filé Mignon"]),
        ("rib", ["Rib"]),
        ("rib chop rib", ["Rib Chop", "Rib"]),
        ("rib x2, mig", ["Rib", "Rib", "Filé Mignon"]),
        ("10h 2 step", ["Ten of Hearts", "2 Step"]),
        ("1 2 3 done", ["Filé Mignon", "Rib", "Rib Chop"]),
    ],
)
def test_ways_to_answer(state, line, labels):
    assert [move.label for move in read_moves(line, state)] == labels
    assert state.decisions == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "a number from 1 to 5"),
        ("0", "not one of the choices"),
        ("ri", "could be: Rib, Rib Chop"),
        ("1 1", "that many times"),
        ("1 2 3 4", "too many"),
    ],
)
def test_a_line_is_taken_whole_or_not_at_all(state, line, message):
    with pytest.raises(NotUnderstood, match=message):
        read_moves(line, state)


def test_where_the_choices_are_numbers_a_number_means_itself(state):
    state = state.clone()
    for move in read_moves("1 2 3", state):
        state.apply(move)
    assert [move.label for move in read_moves("4", state)] == ["4"]
    with pytest.raises(NotUnderstood, match="from 3 to 12"):
        read_moves("1", state)
    assert menu_keys([{"label": label} for label in ("2", "5", "Decline")]) == ["2", "5", ""]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["1", "2", "x2", ",", "rib", "10h"]) | st.text(max_size=3)))
def test_any_line_is_legal_moves_or_a_message(state, words):
    try:
        moves = read_moves(" ".join(words), state)
    except NotUnderstood as problem:
        assert str(problem)
        return
    trial = state.clone()
    for move in moves:
        trial.apply(move)
    assert 1 <= trial.decisions <= 3
