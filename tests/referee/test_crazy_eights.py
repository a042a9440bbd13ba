"""Crazy Eights in lock-step with OpenSpiel."""

import random
import re
from collections import Counter

import pytest
from referee_cards import BY_RANK, SUITS, feed, piles

import rulesrun

DRAW, PASS, FIRST_SUIT, FIRST_DEALER = 52, 53, 54, 52
WORDS = {"Draw": DRAW, "Pass": PASS} | {suit: FIRST_SUIT + n for n, suit in enumerate(SUITS)}
PENALTIES = dict(zip("23456789TJQKA", [2, 3, 4, 5, 6, 7, 50, 9, 10, 10, 10, 10, 10], strict=True))


def penalty(theirs, seat):
    """OpenSpiel's returns are wrong for number cards, so this scores the hand that it holds."""
    suits = re.findall(r"^Suit [CDHS]:(.*)$", theirs.observation_string(seat), re.MULTILINE)
    assert len(suits) == 4
    return sum(PENALTIES[rank] for rank in "".join(suits).replace(" ", ""))


def play(game, theirs, seed):
    rng, seats = random.Random(seed), game.players
    ours = game.new_state(seed)
    table, first = piles(ours, BY_RANK), ours.current_player
    hands = [table["hand", (first + n) % seats] for n in range(seats)]
    dealt = [card for lap in zip(*hands, strict=True) for card in lap]
    feed(theirs, [FIRST_DEALER + (first - 1) % seats, *dealt, *table["pile", None]])
    deck = iter(table["deck", None])
    while not ours.is_over:
        moves = {
            BY_RANK.index(move.cards[0]) if move.cards else WORDS[str(move)]: move
            for move in ours.legal_moves()
        }
        assert ours.current_player == theirs.current_player(), seed
        assert sorted(moves) == theirs.legal_actions(), seed
        # Random players seldom go out, so in half the games they play whenever they can.
        action = min(moves) if seed % 2 else rng.choice(sorted(moves))
        ours.apply(moves[action])
        theirs.apply_action(action)
        if action == DRAW:
            feed(theirs, [next(deck)])
    assert theirs.is_terminal(), seed
    assert ours.scores == [penalty(theirs, seat) for seat in range(seats)], seed
    return "out" if 0 in ours.scores else "blocked"


@pytest.mark.parametrize("players", [2, 5])
def test_crazy_eights_keeps_step(pyspiel, seeds, players):
    game = rulesrun.load("crazy-eights", players=players)
    peer = pyspiel.load_game("crazy_eights", {"players": players})
    seen = Counter(play(game, peer.new_initial_state(), seed) for seed in seeds)
    print(seen)
    assert set(seen) == {"out", "blocked"}
