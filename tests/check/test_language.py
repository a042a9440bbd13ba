"""Corners of the language that the games in examples/mechanics don't reach."""

import pytest
from tiny_games import cards_in, from_text, labels, play, tiny

import rulesrun

HANDS = """
each player has counter safe, stunned = no
play
  move a Gem from the deck to P1's hand
  move 2 Coins from the deck into P1's hand
  set P1's safe to yes
  eliminate P2
  as P1: if {}: set my coins to 1
score: my coins
"""


@pytest.mark.parametrize(
    ("test", "is_so"),
    [
        ("my hand has Crown or Gem", True),
        ("my hand has no Crown or Gem", False),
        ("my hand has 3 Coin or Gem", True),
        ("my hand has Crown and my hand has Coin or Gem", False),
        ("my hand has Crown or my coins is 0", True),
        ("count of my hand is 2 or 3", True),
        ("count of my hand is not 2 or 3", False),
        ("I am safe", True),
        ("I am stunned or safe", True),
        ("I am not stunned", True),
        ("P2 is safe", False),
        ("P2 is eliminated and I am not eliminated", True),
        ("the top card of the deck is a Coin", True),
        ("count of every card is 13", True),
        ("-7 / 2 is -4 and -7 mod 2 is 1", True),
        ("highest value of the pile is 0 and top of the pile is nothing", True),
        ("count of my hand where value is less than 3", None),
        ("(my hand preferring Crown) has 3 cards", True),
        ("each player's hand has a card", True),
        ("any other player's hand is empty", False),
    ],
)
def test_a_condition(test, is_so):
    if is_so is None:
        with pytest.raises(rulesrun.RulesError, match="is a number"):
            tiny(HANDS.format(test))
    else:
        assert tiny(HANDS.format(test)).new_state(1).scores[0] == is_so


def test_a_drawn_card_can_be_named_even_across_a_refill():
    game = tiny("""
        zone stock: hidden, refills from pile
        play
          move a Crown from the deck to the pile
          as P1
            draw a card from the stock into my hand as the newcomer
            draw 2 cards from the stock into my hand as the rest
            set my coins to the newcomer's value + count of the rest
        score: my coins
    """)
    assert game.new_state(1).scores == [9, 0]


ROBBERY = """
    play
      {}
      as P1: take 1 action: Rob
    action Rob
      choose a victim from the other players where coins is more than 0, if any
      choose a sum from 1 to the victim's coins
      subtract the sum from the victim's coins
      add the sum to my coins
    score: my coins
"""


def test_if_any_lets_an_action_be_taken_to_no_effect():
    state = play(tiny(ROBBERY.format("do nothing")).new_state(1, record=True), "Rob")
    assert (state.is_over, state.scores) == (True, [0, 0])
    assert [event["text"] for event in state.events(1)] == ["P1: Rob.", "P1's Rob has no effect."]


def test_if_any_can_not_be_dodged_when_there_is_one():
    state = play(tiny(ROBBERY.format("set P2's coins to 2")).new_state(1), "Rob")
    assert labels(state) == ["1", "2"]
    assert play(state, "2").scores == [2, 0]


@pytest.mark.parametrize(("line", "is_third_asked"), [("once for each action", False), ("", True)])
def test_a_reaction_made_once_for_each_action(line, is_third_asked):
    rules = f"""
        play
          as P1: Claim
        action Claim: add 1 to my coins
        reaction Doubt
          to Claim if its player is not me
          {line}
          add 1 to the pot
    """
    state = play(tiny(rules, players=3).new_state(1), "Doubt")
    assert state.current_player == (2 if is_third_asked else -1)


def test_a_rule_can_watch_a_counter():
    game = tiny("""
        play
          set each player's coins to 0
          repeat forever
            add 2 to P1's coins
            add 3 to P2's coins
        when my coins changes: add 1 to the pot
        when my coins changes if my coins is at least 6: end the game
        score: 10 * my coins + the pot
    """)
    assert game.new_state(1).scores == [44, 64]


def test_a_new_round_of_turns_starts_afresh():
    game = tiny("""
        play
          take turns
            reverse the turn order
            skip the next turn of P2
            set the pot to 5 until my next turn
            stop taking turns
          take turns, until turn-number is 4
            set my coins to turn-number + the pot
            end my turn
        score: my coins
    """, players=3)  # fmt: skip
    assert game.new_state(1).scores == [2, 3, 4]


def test_any_number_of_actions_and_labelled_values():
    game = tiny("""
        play
          Work with P2 as worker, 3 as wage
        phase Work with worker, wage
          set the pot to the wage
          as the worker: take any number of actions: Earn
        action Earn: add the pot to my coins
        score: my coins
    """)
    assert play(game.new_state(1), "Earn", "Earn", "Done").scores == [0, 6]


CROSSED = """
players 1
cards Deck, named "{hue} {face}"
  | face | points |
  | "3"  | 3      |
  | Skip | 20     |
  in each
  | hue  |
  | Red  |
  | Blue |
zone pile: face up, starts with Deck
counter bonus = 0
combos Sets
  | name | worth | needs                |
  | Pair | 5     | 2 cards of same face |
define extra = 100
play
  do nothing
score: total points of the pile + best Sets in the pile + extra
winner: highest score
"""


def variant(text):
    texts = {"base.rules": CROSSED, "game.rules": f'extends "base"\n{text}'}
    return rulesrun.load("game.rules", texts=texts).new_state(1)


def test_quotes_around_a_number_are_not_part_of_a_name():
    state = from_text(CROSSED).new_state(1)
    assert cards_in(state, 0, "pile") == ["Red 3", "Red Skip", "Blue 3", "Blue Skip"]
    assert state.scores == [156]


@pytest.mark.parametrize(
    ("change", "score"),
    [
        ("change cards Deck\n  | face | points |\n  | Skip | 1 |", 118),
        ("change cards Deck\n  | name | points |\n  | Red Skip | nothing |", 136),
        ('remove card "Red 3"', 148),
        ("remove combo Pair", 146),
        ("change combos Sets\n  | name | worth |\n  | Pair | 1 per card |", 150),
        ("change combos Sets, best one counts", 151),
        ("change define extra = as before * 2", 256),
        ("change score: as before + 1", 157),
        ("remove counter bonus\nremove combos Sets\nremove define extra\nchange score: 7", 7),
        ("change play\n  as before\n  move top of the pile to the box", 148),
    ],
)
def test_a_variant(change, score):
    assert variant(change).scores == [score]
