"""Small games written inside a test."""

import random
import textwrap

import rulesrun

TABLE = """
cards Goods
  | name | count | value |
  | Coin | 8     | 1     |
  | Gem  | 4     | 3     |
  | Crown | 1    | 9     |
zone deck: hidden, starts with Goods
zone pile: face up
each player has zone hand: seen by owner
each player has counter coins = 0
counter pot = 0
"""
HINTED = """\
extends "hanabi"
change play
  shuffle the deck
  move "Red 5" in the deck to P1's hand
  move 2 "Blue 1" from the deck to P1's hand
  reveal which cards in P1's hand are Red
  take turns: Play
"""


def from_text(text, **settings):
    return rulesrun.load("game.rules", texts={"game.rules": textwrap.dedent(text)}, **settings)


def tiny(rules, players=2):
    """`rules` on a ready-made table. The most coins win."""
    return from_text(f"{textwrap.dedent(rules)}\nplayers {players}\nwinner: highest coins\n{TABLE}")


def play_out(state, seed=0, limit=None):
    chooser = random.Random(seed)
    while not state.is_over and state.decisions != limit:
        state.apply(chooser.choice(state.legal_moves()))
    return state


def play(state, *labels):
    for label in labels:
        state.apply(state.move_named(label))
    return state


def labels(state):
    return [str(move) for move in state.legal_moves()]


def cards_in(state, viewer, name, owner=None):
    """Names from the top down; None for a card that the viewer can't name."""
    zones = state.view(viewer).to_dict()["zones"]
    (zone,) = (zone for zone in zones if (zone["name"], zone["owner"]) == (name, owner))
    return [card and card["name"] for card in zone["cards"]]
