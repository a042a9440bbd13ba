"""Digests of the bots' moves, and of the lab's figures. A release's Python writes choices.json:

path/to/release/bin/python tests/corpus/choices.py > tests/corpus/choices.json
"""

import hashlib
import json
from pathlib import Path

import rulesrun
from rulesrun import lab
from rulesrun.bots import Seat, make_bot

GAMES = Path(__file__).with_name("rules") / "games"
BOTS = ("smart:16", "greedy:1", "random")
MOST_MOVES = 12
PLAYED_THROUGH = ("beef", "hearts")


def short(data):
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:12]


def digest(game, seed, bots=BOTS, most_moves=MOST_MOVES):
    names = [bots[(seed + seat) % len(bots)] for seat in range(game.players)]
    players = [make_bot(name, seed, seat) for seat, name in enumerate(names)]
    state, labels = game.new_state(seed), []
    while not state.is_over and len(labels) < most_moves:
        move = players[state.current_player].choose(Seat(state))
        labels.append(move.label)
        state.apply(move)
    return short(labels)


def digests(name):
    game = rulesrun.load(GAMES / f"{name}.rules")
    found = {"openings": " ".join(digest(game, seed) for seed in range(2))}
    if name in PLAYED_THROUGH:
        report = lab.simulate(game, 3, seats="smart,greedy,random")
        found["figures"] = short([report["win_share"], report["histograms"]])
    return found


if __name__ == "__main__":
    names = sorted(file.stem for file in GAMES.glob("*.rules") if ".test" not in file.name)
    print(json.dumps({name: digests(name) for name in names}, indent=2))
