"""Counters seen by their owner, piles that show their top, and sizes that are hidden."""

import json
from pathlib import Path

import pytest
from tiny_games import cards_in, play, tiny

import rulesrun

FIST = Path(__file__).parents[2] / "examples/mechanics/closed-fist.rules"


def seen(state, viewer):
    return state.view(viewer).to_dict()


def size(state, name, owner):
    return len(cards_in(state, rulesrun.EVERYTHING, name, owner))


def after_bidding(coins):
    return play(rulesrun.load(FIST).new_state(3, record=True), *["Coin"] * coins, "Done")


def test_bids_of_different_sizes_look_alike_and_are_imagined_alike():
    none, some = after_bidding(0), after_bidding(4)
    for viewer in (1, None):
        assert (seen(none, viewer), none.events(viewer)) == (
            seen(some, viewer),
            some.events(viewer),
        )
    sizes = [[size(s.resample(1, seed), "fist", 0) for seed in range(60)] for s in (none, some)]
    assert sizes[0] == sizes[1]
    assert set(sizes[0]) == set(range(7))
    assert {size(some.resample(0, seed), "fist", 0) for seed in range(9)} == {4}


def test_a_size_that_no_step_has_put_in_doubt_is_not_imagined():
    state = after_bidding(2)
    assert {size(state.resample(0, seed), "fist", 1) for seed in range(20)} == {0}


def test_only_its_owner_sees_a_counter_until_the_end():
    state = play(after_bidding(2), "Done")

    def wealth(state, viewer):
        return {c["owner"]: c["value"] for c in seen(state, viewer)["counters"]}

    real = wealth(state, rulesrun.EVERYTHING)
    assert [wealth(state, viewer) for viewer in (0, 1, None)] == [{0: real[0]}, {1: 0}, {}]
    assert seen(state, 0)["scores"] is None
    imagined = [{state.resample(s, seed).scores[0] for seed in range(40)} for s in (0, 1)]
    assert imagined[0] == {real[0]}
    assert len(imagined[1]) == 3
    while not state.is_over:
        play(state, "Done")
    assert list(wealth(state, None).values()) == seen(state, None)["scores"] == state.scores


def test_a_value_on_show_does_not_give_away_a_counter_or_a_size():
    state = tiny("""
        each player has counter stash = 3, seen by owner
        each player has zone purse: seen by owner, size hidden
        show riches = my stash
        show bulk = the count of my purse
        play
          as P1: choose a number from 1 to 2
    """).new_state(0)
    assert {shown["owner"] for shown in seen(state, 1)["on_show"]} == {1}


@pytest.mark.parametrize(
    ("step", "top"),
    [
        ("move a Gem from P1's hand to the heap", "Gem"),
        ("move the Gems in P1's hand to the bottom of the heap", "Crown"),
        ("move a card from the heap to the box", "Coin"),
    ],
)
def test_a_pile_shows_only_its_top_card(step, top):
    state = tiny(f"""
        zone heap: hidden, top card face up
        play
          shuffle the deck
          move 2 Gems from the deck to P1's hand
          move 2 Coins from the deck to the heap
          move a Crown from the deck to the heap
          {step}
          as P1: choose a number from 1 to 2
    """).new_state(0, record=True)
    first, *rest = cards_in(state, 1, "heap")
    assert (first, set(rest)) == (top, {None})
    assert top in json.dumps(state.events(1))
    assert ("Gem" in json.dumps(state.events(1))) == (top == "Gem")
    assert {cards_in(state.resample(1, seed), 0, "heap")[0] for seed in range(9)} == {top}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("counter x = 0, seen by owner", "has no owner"),
        ("zone x: face up, top card face up", "face-down pile"),
        ("zone x: face up, size hidden", "`hidden` or `seen by owner`"),
    ],
)
def test_a_trait_that_does_not_fit(line, message):
    with pytest.raises(rulesrun.RulesError, match=message):
        tiny(f"{line}\nplay\n  do nothing")
