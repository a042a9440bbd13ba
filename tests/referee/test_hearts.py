"""Hearts in lock-step with OpenSpiel."""

import random
from collections import Counter

from referee_cards import BY_RANK, feed, piles

import rulesrun


def play(game, theirs, seed):
    rng, direction = random.Random(seed), seed % 4
    ours = game.new_state(seed, picks=[direction])
    table = piles(ours, BY_RANK)
    feed(theirs, [direction, *(table["hand", n % 4][n // 4] for n in range(52))])
    # In a third of the games everyone helps the strongest hand to shoot the moon.
    shooter = max(range(4), key=lambda seat: sum(table["hand", seat])) if seed % 3 == 0 else None
    while not ours.is_over:
        moves = {BY_RANK.index(move.cards[0]): move for move in ours.legal_moves()}
        assert ours.current_player == theirs.current_player(), seed
        assert sorted(moves) == theirs.legal_actions(), seed
        if shooter is None:
            card = rng.choice(sorted(moves))
        elif ours.current_player == shooter:
            card = min(moves) if ours.is_simultaneous else max(moves)
        else:
            is_leading = (len(theirs.history()) - 53) % 4 == 0
            is_free = ours.is_simultaneous or (not is_leading and len({c % 4 for c in moves}) > 1)
            card = max(moves) if is_free else min(moves)
        ours.apply(moves[card])
        theirs.apply_action(card)
    assert theirs.is_terminal(), seed
    assert [26 - points for points in ours.scores] == theirs.returns(), seed
    return "moon" if sum(ours.scores) == 78 else "plain"


def test_hearts_keeps_step(pyspiel, seeds):
    game, peer = rulesrun.load("hearts"), pyspiel.load_game("hearts")
    seen = Counter(play(game, peer.new_initial_state(), seed) for seed in seeds)
    print(seen)
    assert set(seen) == {"moon", "plain"}
