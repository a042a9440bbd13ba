"""A cell like `from 3 to 35`, which makes a card for each number."""

import pytest
from tiny_games import cards_in

import rulesrun

GAME = """
players 1
zone deck: hidden, starts with Numbers
play
  as P1: choose an answer from (yes, no)
score: the total value of the deck
winners: everyone
"""


def load(cards, variant="", csv=""):
    texts = {"base.rules": GAME + cards, "game.rules": f'extends "base"\n{variant}', "n.csv": csv}
    return rulesrun.load("game.rules", texts=texts)


def table(*rows, named="{value}"):
    return f'cards Numbers, named "{named}"\n' + "".join(f"  {row}\n" for row in rows)


def deck(game):
    return " ".join(cards_in(game.new_state(0), "everything", "deck"))


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("from 3 to 6", "3 4 5 6"),
        ("From  2 to -1", "2 1 0 -1"),
        ("from 10 to 20 by 5", "10 15 20"),
        ("from 7 to 7", "7"),
    ],
)
def test_a_card_for_each_number(cell, names):
    game = load(table("| value |", f"| {cell} |"))
    assert deck(game) == names
    assert game.new_state(0).view("everything").to_dict()["scores"] == [
        sum(map(int, names.split()))
    ]


def test_ranges_mix_with_other_rows_and_tables():
    rows = ["| value | count |", "| 0 | 1 |", "| from 1 to 2 | 2 |", "in each", "| s |", "| R |"]
    game = load(table(*rows, "| G |", named="{s}{value}"))
    assert deck(game) == "R0 R1 R1 R2 R2 G0 G1 G1 G2 G2"


def test_a_card_list_can_hold_one():
    cards = 'cards Numbers from "n.csv", named "{value}"'
    assert deck(load(cards, csv="Value;Qty\r\nfrom 1 to 2;2\r\n9;1\r\n")) == "1 1 2 2 9"


def test_a_variant_changes_a_range_of_cards():
    change = "change cards Numbers\n  | value | count |\n  | from 2 to 3 | 0 |"
    assert deck(load(table("| value |", "| from 1 to 4 |"), change)) == "1 4"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["3 to 35"], "write `from 3 to 35`"),
        (["0", "1-9"], "write `from 1 to 9`"),
        (["from 1 to 10 by 2"], "never comes to 10"),
        (["from 1 to 10 by 0"], "never comes to 10"),
        (["from 1 to 999999999"], "more than [0-9,]+ rows"),
        (["from 1 to 5", "from 5 to 9"], "`5` is already in this table"),
    ],
)
def test_a_mistake_is_explained(rows, message):
    with pytest.raises(rulesrun.RulesError, match=message):
        load(table("| value |", *(f"| {row} |" for row in rows)))


def test_a_range_outside_the_name_is_warned_of():
    cards = "cards Numbers\n  | name | value | level |\n  | Guard | 1 | from 1 to 3 |"
    (found,) = rulesrun.check_file("game.rules", texts={"game.rules": GAME + cards})
    assert "makes no more cards" in found.message
