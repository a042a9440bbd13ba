"""Part of a card revealed: what is told, what views keep, and which worlds bots imagine."""

from collections import Counter
from itertools import permutations

import pytest
from at_terminal import run
from tiny_games import HINTED, cards_in, from_text, play

import rulesrun
from rulesrun import EVERYTHING

TABLE = """
players 3
cards Gems
  | name    | colour | size | rare |
  | Ruby    | Red    | 1    | yes  |
  | Garnet  | Red    | 2    |      |
  | Jade    | Green  | 1    |      |
  | Emerald | Green  | 3    | yes  |
  | Lapis   | Blue   | 2    |      |
  | Opal    | Blue   | 3    |      |
zone deck: hidden, starts with Gems
zone pile: face up
each player has zone hand: seen by owner
each card has counter marks = 0
action Wait
  do nothing
winners: everyone
"""
IN_ORDER = ["Ruby", "Garnet", "Jade", "Emerald", "Lapis", "Opal"]


def started(*lines, top=IN_ORDER):
    steps = "".join(f"  {line}\n" for line in ("shuffle the deck", *lines))
    game = from_text(f"{TABLE}play\n{steps}  as P1: take 1 action: Wait\n")
    return game.new_state(0, record=True, shuffles=[top])


def told(state, viewer, name="deck", owner=None):
    zones = state.view(viewer).to_dict()["zones"]
    (zone,) = (zone for zone in zones if (zone["name"], zone["owner"]) == (name, owner))
    return [", ".join(one["words"]) if one else "" for one in zone.get("told", ())]


def heard(state, viewer):
    return [event["text"] for event in state.events(viewer) if event["kind"] == "clue"]


@pytest.mark.parametrize(
    ("line", "sentence", "record"),
    [
        (
            "reveal the colour of the top 3 of the deck",
            "cards 1 and 2 are Red; card 3 is Green.",
            ["Red", "Red", "Green"],
        ),
        ("reveal (the top of the deck)'s size", "card 1 has size 1.", ["size 1", "", ""]),
        (
            "reveal the size of the deck where Red",
            "card 1 has size 1; card 2 has size 2.",
            ["size 1", "size 2", ""],
        ),
        (
            "reveal which cards in the top 3 of the deck are Green",
            "card 3 is Green; cards 1 and 2 are not.",
            ["not Green", "not Green", "Green"],
        ),
        (
            "reveal which of the top 2 of the deck have 3 as their size",
            "cards 1 and 2 do not have size 3.",
            ["size not 3", "size not 3", ""],
        ),
        (
            "reveal which cards in the top 2 of the deck are rare",
            "card 1 is rare; card 2 is not rare.",
            ["rare", "not rare", ""],
        ),
    ],
)
def test_all_are_told_and_keep_the_record(line, sentence, record):
    state = started(line)
    for viewer in (0, 2, None):
        assert heard(state, viewer) == [f"In the deck, {sentence}"]
        assert told(state, viewer) == [*record, "", "", ""]
        assert not any(cards_in(state, viewer, "deck"))


def test_what_a_card_is_not_adds_up_to_what_it_is():
    lines = [f"reveal which of the top of the deck is {colour}" for colour in ("Green", "Blue")]
    assert told(started(*lines), 0)[0] == "Red"


def test_only_those_who_are_shown_learn():
    state = started("reveal the colour of the top of the deck to P2")
    assert heard(state, 1) == ["P2 learns that in the deck, card 1 is Red."]
    assert heard(state, 0) == ["P2 learns the colour of a card in the deck."]
    assert told(state, 1)[0] == "Red" and told(state, 0) == told(state, None) == []
    assert heard(started("secretly reveal the colour of the top of the deck to P2"), 0) == []


def test_the_record_follows_a_card_until_it_is_shuffled():
    lines = "reveal the colour of the top of the deck", "move the top of the deck to P1's hand"
    assert told(started(*lines), 1, "hand", 0) == ["Red"]
    assert told(started(lines[0], "shuffle the deck"), 1) == []


def test_a_card_played_from_a_hand_does_not_tell_whether_it_was_the_one_shown():
    lines = (
        "move the top of the deck to P1's hand",
        "reveal the colour of P1's hand",
        "move 2 cards from the deck to P1's hand",
        "as P1: choose a card from my hand into the pile",
    )
    for card, left in (("Ruby", []), ("Garnet", []), ("Jade", ["", "Red"])):
        assert sorted(told(play(started(*lines), card), 1, "hand", 0)) == left


def test_a_counter_shows_on_a_face_down_card_until_the_cards_are_mixed():
    line = "add 2 to the marks of position 2 of the deck"
    assert told(started(line), 0)[:3] == ["", "marks 2", ""]
    assert told(started(line, "shuffle the deck"), 0) == []


def test_imagined_worlds_are_those_that_fit_and_equally_likely():
    state = started(
        "reveal which cards in the top 3 of the deck are Red",
        "reveal which of the top 4 of the deck have 3 as their size",
    )
    fitting = {
        order
        for order in permutations(IN_ORDER)
        if {*order[:2]} == {"Ruby", "Garnet"}
        and order[2] in ("Jade", "Lapis")
        and order[3] in ("Emerald", "Opal")
    }
    worlds = Counter(
        tuple(cards_in(state.resample(0, seed), EVERYTHING, "deck")) for seed in range(800)
    )
    assert set(worlds) == fitting and len(fitting) == 16
    # 50 each, give or take four standard deviations.
    assert all(22 < count < 78 for count in worlds.values())


def test_a_world_is_found_however_tightly_the_cards_are_tied():
    steps = "shuffle the deck\n  reveal the suit of the deck\n  as P1: choose a bid from 1 to 2"
    game = from_text(f'players 1\nuse "lib/standard-deck"\nwinners: everyone\nplay\n  {steps}\n')
    state = game.new_state(3)
    real, imagined = (cards_in(s, EVERYTHING, "deck") for s in (state, state.resample(0)))
    assert real != imagined
    assert [name.split()[-1] for name in real] == [name.split()[-1] for name in imagined]


def test_what_is_imagined_rests_only_on_what_was_told():
    lines = "move 3 cards from the deck to P2's hand", "reveal which cards in P2's hand are Red"
    one = started(*lines, top=["Ruby", "Jade", "Opal"])
    other = started(*lines, top=["Lapis", "Emerald", "Garnet"])
    for seed in range(10):
        worlds = [state.resample(0, seed).view(EVERYTHING).to_dict() for state in (one, other)]
        assert worlds[0]["zones"] == worlds[1]["zones"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("reveal which cards in the deck are 3", "have 3 as their size"),
        ("reveal which cards in the deck have Ruby as their colour", "No card has `Ruby` as its"),
        ("reveal which cards in the deck have Red as their size", "needs a number"),
        ("reveal the marks of the deck", "is a counter, not a column"),
        ("secretly reveal the colour of the deck", "Secretly to whom?"),
    ],
)
def test_mistakes(line, message):
    with pytest.raises(rulesrun.RulesError) as caught:
        started(line)
    assert any(message in f"{d.message} {d.hint}" for d in caught.value.diagnostics)


def test_the_terminal_writes_a_hint_beside_each_card(capsys, tmp_path):
    (tmp_path / "own.rules").write_text(HINTED)
    out = run(capsys, tmp_path / "own.rules", "--seats", "you,random", typed="quit\n")[1]
    assert "card 2 (not Red)" in out and "card 3 (Red)" in out
