"""Players' own copies of cards, deck lists, and cards that are created in play."""

from collections import Counter

import pytest
from tiny_games import cards_in, from_text, play

import rulesrun

TABLE = """
players 2 to 3
cards Army
  | name | count | red | kind  |
  | Wolf | 3     | 1   | Beast |
  | Bear | 2     |     | Beast |
  | Imp  | 0     |     | Token |
zone field: face up
each card has counter wounds = 0
winners: everyone
"""
WAIT = "  as P1: choose an answer from (yes, no)\n"


def held(state, name, owner=None):
    return Counter(cards_in(state, "everything", name, owner))


def start(lines, steps="", **settings):
    return from_text(f"{TABLE}{lines}\nplay\n{steps}{WAIT}", **settings).new_state(0, record=True)


def test_each_player_gets_the_whole_deck():
    state = start("each player has zone deck: hidden, starts with Army and Wolf", players=3)
    assert [held(state, "deck", seat) for seat in range(3)] == [{"Wolf": 3, "Bear": 2}] * 3
    assert not held(state, "box")


def test_numbers_make_what_they_need_and_leave_the_rest_in_the_box():
    state = start("each player has zone deck: hidden, starts with 1 Wolf and 4 Bears")
    assert held(state, "deck", 1) == {"Wolf": 1, "Bear": 4}
    assert held(state, "box") == {"Wolf": 1}


def test_a_list_is_for_its_seat_alone_and_is_not_on_the_card():
    state = start(
        "each player has zone deck: hidden, starts with Army counted by red for P1,\n"
        "  starts with 2 of each Beast for P2, starts with Bear for P3"
    )
    assert held(state, "deck", 0) == {"Wolf": 1}
    assert held(state, "deck", 1) == {"Wolf": 2, "Bear": 2}
    assert "red" not in state.game.rules.faces[0].attributes


def test_a_token_that_is_gone_stays_gone_and_the_next_is_fresh():
    state = start(
        "",
        "  repeat 250 times\n"
        "    create an Imp in the field\n"
        "    let imp-made = the top of the field\n"
        "    add 1 to imp-made's wounds\n"
        '    if imp-made\'s wounds is not 1: say "stale"\n'
        "    move imp-made to the box\n"
        "    move imp-made to the field\n",
    )
    assert not held(state, "field")
    assert held(state, "box") == {"Wolf": 3, "Bear": 2}
    assert "Stale" not in [event["text"] for event in state.events(0)]
    assert [zone["name"] for zone in state.view(0).to_dict()["zones"]] == ["box", "field"]


def test_too_many_tokens_are_refused_at_their_line():
    state = start("", f"  create 100 Imp tokens in the field\n{WAIT}  create an Imp in the field\n")
    with pytest.raises(rulesrun.RulesError, match="more than 100 of `Imp` at once") as caught:
        play(state, "Yes")
    assert caught.value.diagnostics[0].span.text == "create an Imp in the field"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("zone a: hidden, starts with 2 Beasts", "`Beasts` is a kind of card"),
        ("zone a: hidden, starts with Wolf for P1", "shared zone is not for one player"),
        ("each player has zone a: hidden, starts with Wolf for P4", "no seat called `P4`"),
        ("zone a: hidden, starts with Army counted by kind", "not numbers of cards"),
        ("each player has zone a: hidden, starts with 999999999 Wolf", "more than 5,000 cards"),
        ("phase Raise: create a Beast in the field", "`Beast` is a kind of card"),
    ],
)
def test_a_mistake_is_explained(line, message):
    with pytest.raises(rulesrun.RulesError, match=message):
        start(line)
