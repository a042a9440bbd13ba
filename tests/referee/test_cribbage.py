"""Cribbage in lock-step with OpenSpiel: whose turn it is, what they may play, and every point."""

import random
import re

from referee_cards import RANKS, SUITS, feed, piles

import rulesrun

CARDS = [f"{rank} of {suit}" for suit in SUITS for rank in ["Ace", *RANKS[:12]]]
PASS = 2756
# There the first seat deals first, and four cards of a suit score in the crib too.
AS_THEY_PLAY = """\
extends "cribbage"
change play
  replace the line "set the dealer to a random": set the dealer to P1
change phrase count (cards)
  replace the line "if the cards is not the crib": peg 4 for "a flush"
"""


def their_scores(theirs):
    return list(map(int, re.search(r"Scores: (.*)", str(theirs))[1].split()))


def deal(ours, theirs, rng):
    table, seats = piles(ours, CARDS), range(ours.game.players)
    feed(theirs, [card for seat in seats for card in table["hand", seat]] + table["crib", None])
    for seat in seats:
        hand = table["hand", seat]
        given = sorted(rng.sample(hand, len(hand) - 4))
        ways = {action: sorted(action_cards(action)) for action in theirs.legal_actions(seat)}
        theirs.apply_action(next(action for action, cards in ways.items() if cards == given))
        for card in given:
            ours.apply(ours.move_named(CARDS[card]))
    feed(theirs, table["deck", None][:1])


def action_cards(action):
    return [action] if action < 52 else divmod(action - 52, 52)


def play(game, theirs, seed):
    rng, ours = random.Random(seed), game.new_state(seed)
    while not ours.is_over:
        assert ours.scores == their_scores(theirs), seed
        if theirs.is_chance_node():
            deal(ours, theirs, rng)
            continue
        assert ours.current_player == theirs.current_player(), seed
        moves = {CARDS.index(move.cards[0]): move for move in ours.legal_moves()}
        assert sorted(moves) == theirs.legal_actions(), seed
        action = rng.choice(theirs.legal_actions())
        ours.apply(moves[action])
        theirs.apply_action(action)
        while theirs.legal_actions() == [PASS]:
            theirs.apply_action(PASS)
    # They finish the deal, where we stop at the winning peg.
    assert all(their_scores(theirs)[seat] >= ours.scores[seat] >= 121 for seat in ours.winners), (
        seed
    )


def test_cribbage_keeps_step(pyspiel, seeds):
    texts = {"game.rules": AS_THEY_PLAY}
    games = {n: rulesrun.load("game.rules", texts=texts, players=n) for n in (2, 3, 4)}
    # A game is a dozen deals.
    for seed in seeds[: len(seeds) // 10]:
        players = 2 + seed % 3
        play(
            games[players],
            pyspiel.load_game("cribbage", {"players": players}).new_initial_state(),
            seed,
        )
