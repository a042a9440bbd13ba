"""Where two features meet: leaving early, nesting, overlapping changes, and secrets."""

import pytest
from tiny_games import cards_in, labels, play, play_out, tiny

import rulesrun


def said(rules, players=2):
    state = play_out(tiny(rules, players).new_state(1, record=True))
    return [event["text"] for event in state.events(rulesrun.EVERYTHING) if event["kind"] == "say"]


STORIES = {
    "ending a phase tidies the turns inside it": ("""
        play
          Round
          say "{pot} {current player}"
          each player in turn, starting with P2: say "{me}"
        phase Round
          take turns
            add 5 to the pot until the turn ends
            reverse the turn order
            end Round
        """, ["0 nobody", "P2", "P3", "P1"]),
    "ending the turn wears off what a phase inside it changed": ("""
        play
          take turns, until turn-number is 2: Main
          say "{pot}"
        phase Main
          add 5 to the pot until Main ends
          end the turn
        """, ["0"]),
    "ending what is already ending does nothing": ("""
        play
          take turns: end the game
        when the game ends
          end the game
          say "Done"
        """, ["Done"]),
    "the game ends when all who act at once have finished": ("""
        play
          each player at once
            add 1 to my coins
            end the game
          say "Too late"
        when the game ends: say "{total coins of players}"
        """, ["3"]),
    "leaving `together` early still fires its rules": ("""
        play
          Step
          say "After"
        phase Step
          together
            move a card from the deck to the pile
            end Step
        when a card enters the pile: say "Entered"
        """, ["Entered", "After"]),
    "turns within a turn leave the outer one as it was": ("""
        play
          take turns, until turn-number is more than 0
            add 1 to the pot until the turn ends
            take 2 actions: Auction
        action Auction
          take turns: stop taking turns
          say "{pot} {my actions-left} {current player}"
        """, ["1 1 P1", "1 0 P1"]),
    "a budget within an action leaves the outer budget": ("""
        play
          as P1: take 2 actions: Bonus
        action Bonus: take 1 action: Work
        action Work: say "Work"
        """, ["Work", "Work"]),
    "overlapping changes each last as long as they say": ("""
        play
          take turns, until turn-number is 4
            if turn-number is 1
              add 2 to the pot until the turn ends
              set the pot to 10 until my next turn
              set the pot to 20 until the turn ends
            say "{pot}"
        """, ["20", "10", "10", "0"]),
    "the very first turn can be skipped": ("""
        play
          skip the next turn of P1
          take turns, until turn-number is 3: say "{me}"
        """, ["P2", "P3", "P1"]),
    "chance is drawn once for each time that it is written": ("""
        play
          repeat 50 times
            add 1 to coins of a random player
            if a random number in (1 to 2) is 1 or 2: add 1 to the pot
          say "{total coins of players} {pot}"
        """, ["50 50"]),
    "a selection narrows what is picked from": ("""
        play
          set P2's coins to 1
          repeat 20 times
            as a random player where coins is 1: add 1 to the pot
            if a random card in the deck except Coin is not Coin: add 1 to the pot
          say "{pot} {position 1 of the deck where Gem}"
        """, ["40 Gem"]),
    "a replaced card is not dealt to the next player too": ("""
        play
          move the deck except Crown to the box
          move 2 Gems from the box to the pile
          move the pile to the bottom of the deck
          deal 1 card from the deck to each player's hand
          say "{pile} / {everyone's hand}"
        instead of Crown entering my hand: move it to the pile
        """, ["Crown / Gem x2"]),
    "a state may be a definition": ("""
        each player has counter safe = no
        define rich = my coins is at least 5
        play
          set P1's coins to 5
          as P1: say "{P2 is safe or rich} {P1 is safe or rich}"
        """, ["No yes"]),
}  # fmt: skip


@pytest.mark.parametrize("name", STORIES)
def test_story(name):
    rules, expected = STORIES[name]
    assert said(rules, players=3) == expected


ACT = "play\n  deal 1 card from the deck to each player's hand\n  as P1: {}\n"
REFUSALS = {
    "even when its `if`": "play\n  set the pot to 1 if the deck is empty",
    "mean two things": "each player has counter score = 0\nscore: my coins\nplay\n  do nothing",
    "the rule's card": "play\n  do nothing\nwhen I draw Gem: move pile where it is Gem to box",
    "what it chose": ACT.format("Hit")
    + "action Hit: choose a player from everyone\nwhen I Hit: add 1 to its player's coins",
    "the turn itself": "play\n  take turns: Turn\nphase Turn: end Turn",
    "can't be mixed": ACT.format("add each other player's coins to each player's coins"),
    "none of a turn's actions": ACT.format("Go") + "action Go\nreaction No\n  to Go\n  costs 2",
    "Rob is not possible": ACT.format("Rob with me")
    + "action Rob: choose a victim from the other players",
    "Trade is not possible": ACT.format("Trade")
    + "action Trade\n  choose a gift from my hand into pile\n  choose a fee from my hand into box",
    "Buy is not possible": ACT.format("Buy")
    + "action Buy\n  costs 3 from my coins\n  choose a prize from the pile, if any",
    "got `nobody`": "play\n  Storm\nevent Storm\nwhen Storm happens: add 7 to my coins",
    "add to each other's": ACT.format("each player at once: move my hand to my left's hand"),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_what_could_silently_go_wrong_is_refused(words):
    with pytest.raises(rulesrun.RulesError, match=words):
        tiny(REFUSALS[words]).new_state(1)


SEEN_HAND = """
play
  move a Crown from the deck to P2's hand
  move a Gem from the deck to P2's hand
  move a Coin from the deck to P2's hand
  reveal P2's hand
  as P2
    {}
  as P1: choose n from 1 to 2
action Pledge: choose a stake from my hand
"""


@pytest.mark.parametrize(
    "pick", ["Pledge", "choose a clue from my hand\n    reveal the clue to P3"]
)
def test_a_pick_from_a_hand_is_secret_even_from_one_who_saw_the_hand(pick):
    game = tiny(SEEN_HAND.format(pick), players=3)
    worlds = []
    for index in range(3):
        state = game.new_state(1, record=True)
        state.apply(state.legal_moves()[index])
        worlds.append((state.view(0), state.events(0)))
    assert worlds[0] == worlds[1] == worlds[2]


def test_cards_shown_from_a_hand_can_be_chosen_by_name():
    game = tiny("""
        play
          shuffle the deck
          deal 3 cards from the deck to P2's hand
          as P2
            choose 2 offers from my hand
            reveal the offers
            as P1: choose a prize from the offers into my hand
    """)
    state = play(game.new_state(1, shuffles=[["Crown", "Gem", "Coin"]]), "Gem", "Crown")
    assert labels(state) == ["Gem", "Crown"]
    assert cards_in(play(state, "Crown"), 0, "hand", 0) == ["Crown"]


def test_equal_numbers_can_both_be_chosen():
    game = tiny("""
        play
          as P1
            choose 2 dice from (3, 3, 5)
            set my coins to total of the dice
        score: my coins
    """)
    assert play(game.new_state(1), "3", "3").scores == [6, 0]


def test_a_given_first_choice_is_offered_by_its_own_label():
    game = tiny(ACT.format("may Sell with top of my hand") + "action Sell: choose x from my hand")
    assert labels(game.new_state(1)) == ["Sell Coin", "Decline"]
