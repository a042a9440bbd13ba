"""A hand of Hold'em in lock-step with OpenSpiel: who speaks, every amount allowed, and the pots."""

import random
from collections import Counter

from referee_cards import BY_RANK, feed, piles

import rulesrun

FOLD, CALL = 0, 1
STACKS = [[20000, 20000], [60, 25, 140], [200, 35, 90, 12, 90, 61]]


def both_games(pyspiel, stacks):
    """The last seat has the button."""
    seats = len(stacks)
    chips = "".join(f"    set P{seat + 1}'s chips to {n}\n" for seat, n in enumerate(stacks))
    text = (
        f'extends "holdem"\nchange players {seats}\nchange option hands = 1\n'
        "remove always: the total (chips + stake) of everyone is buy-in * the count of everyone\n"
        'change play\n  replace the line "set the button to a random"\n'
        f"    set the button to P{seats}\n{chips}"
    )
    blinds = [2, 1] if seats == 2 else [1, 2, *[0] * (seats - 2)]
    settings = {
        "betting": "nolimit",
        "bettingAbstraction": "fullgame",
        "numPlayers": seats,
        "numRounds": 4,
        "blind": " ".join(map(str, blinds)),
        "firstPlayer": f"{min(seats, 3)} 1 1 1",
        "numSuits": 4,
        "numRanks": 13,
        "numHoleCards": 2,
        "numBoardCards": "0 3 1 1",
        "stack": " ".join(map(str, stacks)),
    }
    ours = rulesrun.load("game.rules", texts={"game.rules": text})
    return ours, pyspiel.load_game("universal_poker", settings)


def play(game, theirs, stacks, seed, seen):
    rng, ours = random.Random(seed), game.new_state(seed, record=True)
    table = piles(ours, BY_RANK)
    feed(theirs, [card for seat in range(game.players) for card in table["hand", seat]])
    coming = iter(table["deck", None][place] for place in (1, 2, 3, 5, 7))
    has_short_raise, least = False, 2
    while not theirs.is_terminal():
        if theirs.is_chance_node():
            feed(theirs, [next(coming)])
            has_short_raise, least = False, 2
            continue
        seat, allowed = theirs.current_player(), theirs.legal_actions()
        assert ours.current_player == seat, seed
        view = ours.view(seat).to_dict()
        moves = {move["action"]: move for move in view["decision"]["moves"]}
        price = max(c["value"] for c in view["counters"] if c["name"] == "stake")
        assert ("Fold" in moves) == (FOLD in allowed), seed
        # They name a raise by all that the player will then have put in.
        low, high = moves["Raise"]["range"] if "Raise" in moves else (1, 0)
        raises = list(range(price + low, price + high + 1))
        if has_short_raise:
            assert set(raises) <= set(allowed), seed
            seen["after a short raise"] += 1
        else:
            assert raises == [action for action in allowed if action > CALL], seed
        picks = [CALL] * 6 + [FOLD] * ("Fold" in moves)
        picks += [raises[0], raises[0], rng.choice(raises), raises[-1]] if raises else []
        action = rng.choice(picks)
        label = {FOLD: "Fold", CALL: "Call" if "Call" in moves else "Check"}.get(action)
        if label is None:
            has_short_raise |= action - price < least
            least = max(least, action - price)
        ours.apply(ours.move_named(label or f"Raise {action - price}"))
        theirs.apply_action(action)
    while not ours.is_over:
        ours.apply(ours.move_named("Show"))
    gains = [score - stack for score, stack in zip(ours.scores, stacks, strict=True)]
    gaps = [abs(mine - other) for mine, other in zip(gains, theirs.returns(), strict=True)]
    # They split the odd chip of each shared pot.
    is_shared = "split a pot" in str(ours.events(None))
    assert max(gaps) < (len(stacks) if is_shared else 0.001), seed
    seen["several winners"] += sum(gain > 0 for gain in gains) > 1


def test_holdem_keeps_step(pyspiel, seeds):
    seen = Counter()
    for stacks in STACKS:
        game, peer = both_games(pyspiel, stacks)
        for seed in seeds[: len(seeds) // 5]:
            play(game, peer.new_initial_state(), stacks, seed, seen)
    print(seen)
    assert min(seen["after a short raise"], seen["several winners"]) > 0
