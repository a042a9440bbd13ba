import pytest
from tiny_games import cards_in, from_text, labels, play, tiny

import rulesrun
from rulesrun.syntax.diagnostics import RulesError

EVERYDAY = """
    use "lib/everyday"
    players 2
    cards Goods
      | name | count |
      | Coin | 12    |
    each player has zone hand: seen by owner
    each player has zone field: face up
    zone deck: hidden, starts with Goods
    {whose}zone discards: face up
    winners: everyone
    play
"""


def everyday(*lines, whose=""):
    steps = "".join(f"      {line}\n" for line in lines)
    return from_text(EVERYDAY.format(whose=whose) + steps).new_state(1)


def size(state, zone, owner=None):
    return len(cards_in(state, 0, zone, owner))


def mistake_in(rules):
    with pytest.raises(RulesError) as raised:
        tiny(rules)
    (found,) = raised.value.diagnostics
    return found


@pytest.mark.parametrize(
    ("lines", "scores"),
    [
        (["pay 3 coins to P2"], [0, 3]),
        (["pay a coin to each player"], [1, 1]),
        (["pay 2 + 2 coins to the players where seat is 1"], [4, 0]),
        (["if the pot is 0: pay the pot + 5 coins to P1."], [5, 0]),
        (["pay 3 coins to everyone", "double P1's coins"], [6, 3]),
        (["let amount = 7", "pay 1 coin to P1", "pay amount coins to P2"], [1, 7]),
        (["as P2: pay 2 coins to me"], [0, 2]),
        (["set P1's coins to gap of (2, 9)", "set P2's coins to gap of (P1's coins, 3)"], [7, 4]),
    ],
)
def test_a_phrase_does_what_its_lines_say(lines, scores):
    steps = "".join(f"          {line}\n" for line in lines)
    game = tiny(f"""
        score: my coins
        phrase pay (amount) coins to (earners)
          as the earners: add the amount to my coins
        phrase double (tally): set the tally to the tally * 2
        define gap of (one, other) = highest of (one - other, other - one)
        play\n{steps}
    """)
    assert game.new_state(1).scores == scores


def test_a_blank_is_worked_out_once():
    game = tiny("""
        score: my coins
        phrase grant (amount) twice: repeat 2 times: add the amount to my coins
        play
          set P1's coins to 1
          as P1: grant my coins twice
    """)
    assert game.new_state(1).scores == [3, 0]


def test_may_asks_in_the_words_of_the_phrase():
    state = everyday("as P1: may draw 2 cards")
    assert labels(state) == ["Draw 2 cards", "Decline"]
    assert size(play(state, "Draw 2 cards"), "hand", 0) == 2


@pytest.mark.parametrize("whose", ["", "each player has "])
def test_the_everyday_phrases_suit_shared_and_personal_piles(whose):
    state = everyday(
        "each player draws 4 cards",
        "as P1: draw a card",
        "P2 discards a random card",
        "move 2 cards from the deck to P2's field",
        "as P1: destroy the top of P2's field",
        "return P2's field to hand",
        "P2 discards 9 cards",
        whose=whose,
    )
    assert (size(state, "hand", 0), size(state, "hand", 1)) == (5, 0)
    assert size(state, "discards", 1 if whose else None) == 6


def test_a_variant_changes_a_phrase_wherever_it_is_used():
    base = EVERYDAY.format(whose="").replace("\n    ", "\n") + "  each player draws 2 cards\n"
    variant = 'extends "base"\nchange phrase draw (n) cards: draw (n+1) cards from deck to my hand'
    game = rulesrun.load("v.rules", texts={"v.rules": variant, "base.rules": base})
    assert size(game.new_state(1), "hand", 0) == 3


def test_a_fault_in_a_shared_phrase_names_the_designers_line():
    with pytest.raises(RulesError, match="no cards left") as raised:
        everyday("P1 draws 13 cards")
    assert raised.value.diagnostics[0].span.text == "P1 draws 13 cards"


@pytest.mark.parametrize(
    ("rules", "message", "blamed"),
    [
        ("phrase burn (x): move x to the box\nplay\n  burn 3", "In `burn (x)`: `x` is a", "burn 3"),
        ("phrase spin (x): spin x\nplay\n  spin 1", "used in its own lines", "spin 1"),
        (
            "phrase burn (x) now: do nothing\nplay\n  burn the deck",
            "fits no phrase",
            "burn the deck",
        ),
        ("phrase burn (x): do nothing\nplay\n  burn top of", "stops too soon", ""),
        (
            "phrase put (x) in (y): do nothing\nplay\n  put Coin in deck in box",
            "in two ways",
            "put Coin in deck in box",
        ),
        ("phrase (x) of (y): do nothing\nplay\n  do nothing", "no word of its own", "(x) of (y)"),
        ("phrase rest: do nothing\nplay\n  do nothing", "more than one word", "rest"),
        ("define gap of (x, y) = x - y\nplay\n  add gap of 3 to the pot", "takes 2 values", "3"),
    ],
)
def test_mistakes(rules, message, blamed):
    found = mistake_in(rules)
    assert message in found.message
    assert found.span.text == blamed


def test_phrases_that_double_at_each_level_are_refused():
    levels = "".join(f"phrase go l{n}\n" + f"  go l{n + 1}\n" * 8 for n in range(12))
    found = mistake_in(f"{levels}phrase go l12: add 1 to the pot\nplay\n  go l0")
    assert "too long" in found.message


def test_a_move_is_explained_by_its_phrases_not_their_steps():
    state = rulesrun.load("holdem").new_state(seed=1)
    details = {
        move["label"]: move["detail"]
        for move in state.view(state.current_player).to_dict()["decision"]["moves"]
    }
    assert details["Call"] == "Put in your owed."
    assert details["Fold"] == "Give up."
