"""Translates between the standard deck and OpenSpiel's card numbers."""

import rulesrun

RANKS = ["Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten"]
RANKS += ["Jack", "Queen", "King", "Ace"]
SUITS = ["Clubs", "Diamonds", "Hearts", "Spades"]

# Hearts and Crazy Eights number the cards rank by rank; Gin Rummy suit by suit, aces low.
BY_RANK = [f"{rank} of {suit}" for rank in RANKS for suit in SUITS]
BY_SUIT = [f"{rank} of {suit}" for suit in ["Spades", *SUITS[:3]] for rank in ["Ace", *RANKS[:12]]]


def piles(state, order):
    """Every zone's card numbers, top first, by (name, owner)."""
    return {
        (zone["name"], zone["owner"]): [order.index(card["name"]) for card in zone["cards"]]
        for zone in state.view(rulesrun.EVERYTHING).to_dict()["zones"]
    }


def feed(theirs, outcomes):
    for outcome in outcomes:
        assert theirs.is_chance_node()
        assert outcome in theirs.legal_actions()
        theirs.apply_action(outcome)
