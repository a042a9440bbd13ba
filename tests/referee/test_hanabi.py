"""Hanabi in lock-step with OpenSpiel: moves, tokens, scores, and what each hint leaves known."""

import random
import re
from collections import Counter

import rulesrun

COLOURS = {"R": "Red", "Y": "Yellow", "G": "Green", "W": "White", "B": "Blue"}
CARDS = [f"{colour} {number}" for colour in COLOURS.values() for number in range(1, 6)]


def zone(view, name, owner=None):
    return next(z for z in view["zones"] if (z["name"], z["owner"]) == (name, owner))


def names(view, name, owner=None):
    return [card["name"] for card in zone(view, name, owner)["cards"]]


def our_moves(ours, words, held):
    """The moves that make one of their actions. They count cards from the oldest, we from the
    newest."""
    seat = ours.current_player
    if found := re.fullmatch(r"\((Play|Discard) (\d)\)", words):
        return [f"{found[1]} card {held - int(found[2])} of P{seat + 1}'s hand"]
    offset, kind, value = re.fullmatch(r"\(Reveal player \+(\d) (\w+) (\w)\)", words).groups()
    friend = f"P{(seat + int(offset)) % ours.game.players + 1}"
    action = "Hint Colour" if kind == "color" else "Hint Number"
    return [f"{action} {friend}", COLOURS.get(value, value)]


def every_way(ours):
    ways = []
    for move in ours.legal_moves():
        if move.action.startswith("Hint"):
            trial = ours.clone()
            trial.apply(move)
            ways += [[str(move), str(second)] for second in trial.legal_moves()]
        else:
            ways.append([str(move)])
    return sorted(ways)


def still_possible(told):
    """In OpenSpiel's spelling, such as `RGW345`."""
    left = {"colour": list(COLOURS.values()), "number": [1, 2, 3, 4, 5]}
    for fact in told["facts"] if told else ():
        left[fact["column"]] = [
            v for v in left[fact["column"]] if (v in fact["values"]) == fact["is"]
        ]
    return "".join(str(value)[0] for values in left.values() for value in values)


def play(game, theirs, seed):
    rng, ours = random.Random(seed), game.new_state(seed)
    table = ours.view(rulesrun.EVERYTHING).to_dict()
    dealt = [card for seat in range(game.players) for card in names(table, "hand", seat)[::-1]]
    coming = iter(dealt + names(table, "deck"))
    while True:
        while theirs.is_chance_node():
            theirs.apply_action(CARDS.index(next(coming)))
        table = ours.view(rulesrun.EVERYTHING).to_dict()
        counters = {counter["name"]: counter["value"] for counter in table["counters"]}
        assert f"tokens: {counters['fuses']}\nInfo tokens: {counters['hints']}\n" in str(theirs)
        assert ours.is_over == theirs.is_terminal(), seed
        if ours.is_over:
            assert ours.scores == theirs.returns(), seed
            return "lost" if not ours.winners else "perfect" if ours.scores[0] == 25 else "ended"
        seat = ours.current_player
        assert seat == theirs.current_player(), seed
        hand = zone(ours.view(seat).to_dict(), "hand", seat)
        assert not any(hand["cards"])
        known = [still_possible(told) for told in hand.get("told", hand["cards"])]
        assert known[::-1] == re.findall(r"XX \|\| ..\|(\w+)", theirs.observation_string(seat))
        ways = {
            action: our_moves(ours, theirs.action_to_string(action), hand["count"])
            for action in theirs.legal_actions()
        }
        assert sorted(ways.values()) == every_way(ours), seed
        action = rng.choice(list(ways) if seed % 3 == 0 else cheating(table, seat, ways))
        theirs.apply_action(action)
        for label in ways[action]:
            ours.apply(ours.move_named(label))


def cheating(table, seat, ways):
    """Random play soon burns the fuses. These moves look at the cards, and so go the distance."""
    piles = {z["key"]: z["count"] for z in table["zones"] if z.get("row") == "firework"}
    hand = [name.split() for name in names(table, "hand", seat)]

    def merit(action):
        verb, _, place, *_ = ways[action][0].split()
        if verb == "Hint":
            return 2
        colour, number = hand[int(place) - 1]
        gap = int(number) - piles[colour]
        return (4 if gap == 1 else 0) if verb == "Play" else (3 if gap < 1 else 1)

    best = max(map(merit, ways))
    return [action for action in ways if merit(action) == best]


def test_hanabi_keeps_step(pyspiel, seeds):
    games = {players: rulesrun.load("hanabi", players=players) for players in (2, 3, 4, 5)}
    seen = Counter()
    # A game is some eighty moves, each with two views.
    for seed in seeds[: len(seeds) // 10]:
        players = 2 + seed % 4
        peer = pyspiel.load_game("hanabi", {"players": players})
        seen[play(games[players], peer.new_initial_state(), seed)] += 1
    print(seen)
    assert set(seen) == {"lost", "ended", "perfect"}
