"""Cards that add up, checked against trying every set."""

import itertools
import operator
import random

import pytest
from tiny_games import cards_in, from_text, labels, play

import rulesrun

BOUNDS = {"": operator.eq, "at least": operator.ge, "less than": operator.lt}
AMOUNTS = {"": (1, 99), "2": (2, 2), "2 to 3": (2, 3), "at least 3": (3, 99)}


def table_of(values, steps):
    rows = "".join(f"  | C{index} | {value} |\n" for index, value in enumerate(values))
    return from_text(
        f"players 1\ncards Goods\n  | name | pips |\n{rows}zone table: face up, starts with Goods\n"
        f"zone taken: face up\nwinners: everyone\nplay\n  as P1\n    {steps}\n"
    )


def outcomes(state):
    if state.is_over:
        return {frozenset(cards_in(state, 0, "taken"))}
    return set().union(*(outcomes(play(state.clone(), label)) for label in labels(state)))


@pytest.mark.parametrize(("bound", "amount"), [*itertools.product(BOUNDS, AMOUNTS)])
def test_every_set_that_fits_can_be_chosen_and_no_other(bound, amount):
    dice, (least, most) = random.Random(bound + amount), AMOUNTS[amount]
    for lowest in (1, 1, 0, -3):
        values, total = [dice.randint(lowest, 6) for _ in range(5)], dice.randint(3, 12)
        fitting = {
            frozenset(f"C{index}" for index in picked)
            for size in range(least, min(most, 5) + 1)
            for picked in itertools.combinations(range(5), size)
            if BOUNDS[bound](sum(values[index] for index in picked), total)
        }
        line = f"may choose {amount} cards from the table totalling {bound} {total} pips into taken"
        assert outcomes(table_of(values, line).new_state(0)) == {frozenset(), *fitting}


def test_many_cards_make_few_options():
    values = [1 + index % 13 for index in range(52)]
    state = table_of(values, "choose cards from the table totalling 100 pips").new_state(0)
    assert len(labels(state)) == 52
    prompt = play(state, "C2").view(0).to_dict()["decision"]["prompt"]
    assert prompt == "Choose cards totalling 100 in pips (3 so far)"


def test_nobody_is_asked_when_only_one_set_fits():
    steps = "if the table has cards that total 5 pips: "
    steps += "choose cards from the table totalling 5 pips into taken"
    assert sorted(cards_in(table_of([2, 3, 9], steps).new_state(0), 0, "taken")) == ["C0", "C1"]
    assert cards_in(table_of([2, 4, 9], steps).new_state(0), 0, "taken") == []


@pytest.mark.parametrize(
    ("values", "ending", "message"),
    [
        ([2, 4], "totalling 5 pips", "no cards here total 5"),
        ([2, 4], "totalling 6", "A total of what"),
        ([2, 4], "totalling 6 pipz", "no column called `pipz`"),
        ([2 * 3**n % 999_983 * 2 for n in range(60)], "totalling 9000001 pips", "too many ways"),
    ],
)
def test_a_total_that_can_t_be_made(values, ending, message):
    with pytest.raises(rulesrun.RulesError, match=message):
        table_of(values, f"choose cards from the table {ending}").new_state(0)


def collection(worth, needs):
    return from_text(
        "players 1\ncards Goods\n  | name | count |\n  | Cup | 7 |\n  | Jug | 2 |\n"
        f"combos Sets\n  | name | worth | needs |\n  | Set | {worth} | {needs} |\n"
        "zone shelf: face up, starts with Goods\nscore: best Sets in the shelf\n"
        "winners: everyone\nplay\n  do nothing\n"
    )


@pytest.mark.parametrize(
    ("worth", "needs", "score"),
    [
        ("1, 3, 6, 10, 15", "at least 1 Cup", 15),
        ("1, 4, 8, 7", "at least 1 cards of same name", 7 + 4),
        ("1, 5", "at least 1 cards of different name", 5 + 5 + 5),
        ("-2, 5, 6", "2 to 4 Cup", 5 + 6),
    ],
)
def test_a_worth_by_count(worth, needs, score):
    assert collection(worth, needs).new_state(0).scores == [score]


@pytest.mark.parametrize(
    ("worth", "needs", "message"),
    [
        ("1, 3", "Cup + Jug", "2 worths, but this combo is always 2 cards"),
        ("1, 3", "1 to 3 Cup", "2 worths, but this combo is 1 to 3 cards"),
        ("1,500", "at least 1 Cup", "one large number, or a list"),
    ],
)
def test_worths_that_do_not_fit_their_combo(worth, needs, message):
    with pytest.raises(rulesrun.RulesError, match=message):
        collection(worth, needs)


def test_the_total_so_far_does_not_give_away_a_face_down_card():
    game = from_text(
        "players 1\ncards Goods\n  | name | count | pips |\n  | One | 2 | 1 |\n  | Two | 2 | 2 |\n"
        "zone table: hidden, starts with Goods\nwinners: everyone\nplay\n  shuffle the table\n"
        "  as P1: choose cards from the table totalling at least 3 in pips\n"
    )
    state = game.new_state(1)
    state.apply(state.legal_moves()[0])
    assert "so far" not in state.view(0).to_dict()["decision"]["prompt"]


def test_an_imagined_world_asks_for_the_same_total():
    game = from_text(
        "players 1\ncards Goods\n  | name | count | pips |\n  | One | 4 | 1 |\n  | Two | 4 | 2 |\n"
        "zone deck: hidden, starts with Goods\nzone table: face up\nwinners: everyone\nplay\n"
        "  move 2 One from the deck to the table\n  shuffle the deck\n"
        "  as P1: may choose cards from the table totalling (the top of the deck)'s pips\n"
    )
    state = game.new_state(1)
    asked = state.view(0).to_dict()["decision"]
    assert all(state.resample(0, seed).view(0).to_dict()["decision"] == asked for seed in range(20))
