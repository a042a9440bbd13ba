"""Rows of zones, and cards that lie face up or face down."""

import pytest
from tiny_games import cards_in, from_text, labels, play

import rulesrun

TABLE = """
players 2
names Sides = Port, Starboard
cards Goods
  | name  | count | level | kind  |
  | Coin  | 4     | 1     | Metal |
  | Ingot | 3     | 2     | Metal |
  | Gem   | 2     | 2     | Stone |
  | Crown | 1     | 3     | Stone |
zone deck: hidden, starts with Goods
zone pile: face up
zone column 1 to 3: face up or down
zone shelf for each kind: face up
each player has zone hold for each Side: hidden
winners: everyone
"""
WAIT = "choose an answer from (yes, no)"


def start(*steps, rules="", seed=0):
    lines = "".join(f"    {step}\n" for step in (*steps, WAIT))
    return from_text(f"{TABLE}{rules}\nplay\n  as P1\n{lines}").new_state(seed, record=True)


def said(state):
    return [event["text"] for event in state.events(0) if event["kind"] == "say"]


DEALT = "deal 2 cards from the deck to each column"


@pytest.mark.parametrize(
    ("value", "words"),
    [
        # Unshuffled, the columns are Coin Coin, Coin Ingot and Coin Ingot, from the bottom.
        ("the top of the columns", "Coin and Ingot x2"),
        ("column number (1 + 1)", "Coin and Ingot"),
        ("the total level of the columns", "8"),
        ("the highest count of every column", "2"),
        ("the count of Coins in the columns", "4"),
        ("the columns where it has Ingot", "Column 2 and column 3"),
        ("the shelves where kind is Stone", "The Stone shelf"),
        ("my holds", "P1's Port hold and P1's Starboard hold"),
        ("the owner of P2's hold for Port", "P2"),
        ("the number of (the top of column 3)'s zone", "3"),
        ("the cards above the first of column 2", "Ingot"),
        ("each column has 2 cards and no column has Gem and any column has Ingot", "Yes"),
        ("the shelf for Metal is the shelf for Stone", "No"),
        ("the top of column 1 is in the columns", "Yes"),
        ("the name of (the top of column 1)'s shelf", "Metal"),
    ],
)
def test_a_value(value, words):
    assert said(start(DEALT, f'say "{{{value}}}"')) == [words]


def test_a_pile_stays_a_pile_when_it_is_chosen_named_and_handed_on():
    state = start(
        "choose a place from my holds or the pile",
        "let home = the place",
        "Fill with home",
        'say "{size of home}"',
        rules="phase Fill with target: move 3 cards from the deck to the target\n"
        "define size of place = the count of the place if the place's owner is me",
    )
    assert labels(state) == ["P1's Port hold", "P1's Starboard hold", "pile"]
    assert said(play(state, "P1's Starboard hold")) == ["3"]
    assert len(cards_in(state, 0, "Starboard hold", 0)) == 3


def test_a_rule_can_watch_a_row_or_one_pile():
    rules = (
        'when an Ingot enters a column: say "In {the number of its zone}"\n'
        'when a card leaves column 3: say "Out"'
    )
    state = start(DEALT, "move the top of the columns to the pile", rules=rules)
    assert said(state) == ["In 2", "In 3", "Out"]


def test_a_row_starts_with_each_card_in_its_own_pile():
    rules = "each player has zone rack for each level: face up, starts with 1 of each Goods"
    state = start(rules=rules)
    assert cards_in(state, 0, "rack 2", 1) == ["Ingot", "Gem"]


def test_only_the_cards_that_lie_face_up_are_known_or_kept_in_imagined_worlds():
    state = start(
        "shuffle the deck",
        f"{DEALT}, face down",
        "turn the top of column 1 face up",
        "move column 1 to column 2",
        "shuffle column 2",
    )
    seen = cards_in(state, 1, "column 2")
    assert len(seen) == 4
    assert len(list(filter(None, seen))) == 1
    assert cards_in(state, None, "column 2") == seen
    worlds = [state.resample(0, seed) for seed in range(20)]
    assert all(world.view(0).to_dict() == state.view(0).to_dict() for world in worlds)
    assert len({tuple(cards_in(world, "everything", "column 3")) for world in worlds}) > 3


def test_a_card_turned_face_down_is_remembered_but_not_on_show():
    state = start(DEALT, "turn the top of column 2 face down")
    (zone,) = (z for z in state.view(1).to_dict()["zones"] if z["name"] == "column 2")
    assert (zone["row"], zone["key"], zone["is_face_up"]) == ("column", 2, [False, True])
    assert cards_in(state, 1, "column 2") == ["Ingot", "Coin"]


def test_a_choice_that_looks_into_a_hidden_row_is_warned_of():
    steps = "shuffle each of my holds\n    choose a place from my holds where the top of it is Gem"
    text = f"{TABLE}play\n  as P1\n    {steps}\n"
    found = rulesrun.check_file("game.rules", texts={"game.rules": text})
    assert any("gives them away" in finding.message for finding in found)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("shuffle column 4", "There is no `column` for `4`"),
        ("shuffle column number (the count of the deck)", "There is no `column` for `10`"),
        ("shuffle the columns", "is several piles"),
        ("shuffle the hold for Port", "Each player has their own `hold`"),
        ("shuffle the deck 2", "not one row of zones"),
        ("shuffle the first of (the columns where it has Gem)", "needs a pile, but there is none"),
        ("shuffle any column", "doesn't say which pile"),
        ("let n = the count of the columns", "could count the piles, or their cards"),
        ("if every column has 2 cards: do nothing", "about each pile, or about all their cards"),
        ("move the deck to the pile, face down", "No card can lie face down in `pile`"),
        ("for each c in the deck: turn c face up", "No card can lie face up in the deck"),
        ("move each column to each player's hold for Port", "can't be mixed"),
    ],
)
def test_a_mistake_is_explained(step, message):
    with pytest.raises(rulesrun.RulesError, match=message):
        start(step)
