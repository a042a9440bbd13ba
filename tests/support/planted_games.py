"""Families of game in which every card, seat and move is alike, until a truth is planted.

`planted(family)` makes Ace far too strong, makes Dud useless and gives P1 a start. A card is worth
its `value`, and a roll at the end adds luck, so what is true of each follows from the rules.
"""

import rulesrun

_CARDS = """
option start = {start}
cards Things
  | name  | count | value  | cost |
  | Birch | 4     | 3      | 1    |
  | Dud   | 4     | {dud}  | 2    |
  | Cedar | 4     | 3      | 1    |
  | Elm   | 4     | 3      | 2    |
  | Ace   | 4     | {ace}  | 1    |
  | Fir   | 4     | 3      | 3    |
  | Oak   | 4     | 3      | 3    |
zone deck: hidden, starts with Things
each player has zone hand: seen by owner
each player has zone kept: face up
each player has counter luck = 0
phase Roll
  add start to P1's luck
  each player in turn: add a random number in (1 to 8) to my luck
"""
_HIGHEST = "score: total value of my kept + my luck\nwinner: highest score\n"

FAMILIES = {
    # No choices: what you are dealt is what you score.
    "showdown": f"""
players 3
play
  shuffle the deck
  deal 2 cards from the deck to each player's kept
  Roll
{_HIGHEST}""",
    "draft": f"""
players 3
each player has zone pack: seen by owner
play
  shuffle the deck
  deal 4 cards from the deck to each player's pack
  repeat 2 times
    each player at once
      choose a card from my pack into my kept
    pass each player's pack to the left
  Roll
{_HIGHEST}""",
    "market": f"""
players 2
zone row: face up
play
  shuffle the deck
  take turns, until turn-number is 4
    move row to the box
    deal 3 cards from the deck to the row
    choose a card from the row into my kept
  Roll
{_HIGHEST}""",
    # Cards are played from a hand to wound the rival.
    "duel": """
players 2
each player has counter life = 30
play
  shuffle the deck
  deal 3 cards from the deck to each player's hand
  repeat 2 times
    each player in turn: Strike
  Roll
action Strike
  choose a blow from my hand
  move the blow to my kept
  subtract the blow's value from my left's life
score: my life + my luck
winner: highest score
""",
    # The lowest total wins, so a card helps by what it takes off.
    "golf": """
players 4
play
  shuffle the deck
  deal 3 cards from the deck to each player's hand
  each player at once
    choose 2 cards from my hand into my kept
  Roll
score: 40 - total value of my kept - my luck
winner: lowest score
""",
}

# Whatever is planted, it is in the moves: Dig scores {dig} where Sweep and Rake score 2, Nap scores
# {nap}, and a pair of Reds is worth {reds} where the other pairs are worth 2.
MOVES = """
players 2
cards Beads
  | name  | count |
  | Red   | 4     |
  | Blue  | 4     |
  | Green | 4     |
combos Pairs
  | name   | worth  | needs   |
  | Blues  | 2      | 2 Blue  |
  | Reds   | {reds} | 2 Red   |
  | Greens | 2      | 2 Green |
zone deck: hidden, starts with Beads
each player has zone hand: seen by owner
each player has counter points = 0
play
  shuffle the deck
  deal 2 cards from the deck to each player's hand
  repeat 2 times
    each player in turn: Sweep or Dig or Nap or Rake
  each player in turn: add a random number in (1 to 8) to my points
action Sweep: add 2 to my points
action Dig: add {dig} to my points
action Nap: add {nap} to my points
action Rake: add 2 to my points
score: my points + best Pairs in my hand
winner: highest score
strategy Sweeper
  always Sweep
  otherwise plays as random
strategy Digger
  always Dig
  otherwise plays as random
strategy Sleeper
  always Nap
  otherwise plays as random
"""


def text_of(family, ace=3, dud=3, start=0):
    return _CARDS.format(ace=ace, dud=dud, start=start) + FAMILIES[family]


def level(family):
    return loaded(MOVES.format(dig=2, nap=2, reds=2) if family == "moves" else text_of(family))


def planted(family):
    if family == "moves":
        return loaded(MOVES.format(dig=4, nap=0, reds=9))
    return loaded(text_of(family, ace=7, dud=0, start=2))


def loaded(text):
    return rulesrun.load("planted.rules", texts={"planted.rules": text})


def claims(verdict):
    """Every difference that a verdict says is real."""
    rows = [
        *(row for key in ("by_seat", "by_order", "by_team") for row in verdict[key]),
        *(row for key in ("cards", "combos", "actions") for row in verdict[key]),
        *(verdict["skill"]["ladder"] if verdict["skill"] else []),
        *(verdict["strategies"]["duels"] if verdict["strategies"] else []),
    ]
    found = [row for row in rows if row["is_clear"] or row.get("is_never_worth_it")]
    changes = verdict.get("changes", [])
    found += (row for row in changes if row["verdict"] in ("better", "worse", "different"))
    return found + [row for variant in verdict.get("variants", []) for row in claims(variant)]
