from math import comb

import pytest

import rulesrun
from rulesrun.api.hands import Hands, read_cards, table_named


@pytest.fixture(scope="module")
def game():
    return rulesrun.load("beef")


@pytest.mark.parametrize("size", [1, 2, 6, 31, 34])
def test_every_deal_is_counted_once(game, size):
    hands = Hands(game, table_named(game, None))
    found = list(hands.every(size))
    assert len({hand.faces for hand in found}) == len(found) == hands.count(size, 10**6)
    assert sum(hand.ways for hand in found) == comb(34, size)
    assert hands.count(size, 3) == min(3, len(found))


def test_held_cards_are_in_every_hand_and_out_of_the_deck(game):
    hands = Hands(game, table_named(game, "menu"), read_cards(game, ["3 Chateaubriand"]))
    assert sum(hand.ways for hand in hands.every(5)) == comb(31, 2)
    for hand in (*hands.every(5), *hands.sample(5, 50)):
        assert len(hand.faces) == 5 and hands.names(hand.faces).count("Chateaubriand") == 3
