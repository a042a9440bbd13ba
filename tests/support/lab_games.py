"""Tiny games whose true figures can be worked out on paper."""

import rulesrun

# Each player is dealt one of the numbers 1 to 8, and the highest wins: no seat has an edge.
FAIR = """
game "High Card"
players 2 to 4, usually 4
option bonus = 0
cards Numbers
  | name  | value |
  | One   | 1     |
  | Two   | 2     |
  | Three | 3     |
  | Four  | 4     |
  | Five  | 5     |
  | Six   | 6     |
  | Seven | 7     |
  | Eight | 8     |
zone deck: hidden, starts with Numbers
each player has zone hand: seen by owner
each player has counter extra = 0
play
  shuffle the deck
  deal 1 card from the deck to each player's hand
  add bonus to P1's extra
score: total value of my hand + my extra
winner: highest score
"""

# Everyone names a number in turn, from a random player on. Skill is all there is.
PICKING = """
players 3
each player has counter points = 0
play
  take turns, starting with a random player, until turn-number is 6
    choose a bid from 1 to 5
    add the bid to my points
score: my points
winner: highest score
"""

# P1 scores 2, then P2 scores 5, then P1 scores 4. Each choice is for show.
SEESAW = """
players 2
each player has counter points = 0
phase Pause
  as P1
    choose a bid from 1 to 3
play
  Pause
  add 2 to P1's points
  Pause
  add 5 to P2's points
  Pause
  Pause
  add 4 to P1's points
score: my points
winner: highest score
"""

# One game in eight takes a card from an empty zone.
FRAGILE = FAIR.replace(
    "  add bonus",
    "  if P1's hand has Eight\n    move 9 cards from the deck to the box\n  add bonus",
)


def game(text, players=None, **options):
    return rulesrun.load("tiny.rules", players, options, texts={"tiny.rules": text})
