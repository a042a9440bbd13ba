"""Gin Rummy in lock-step with OpenSpiel. docs/games/gin-rummy.md explains the differences."""

from collections import Counter

from gin_peer import Table

import rulesrun


def test_gin_rummy_keeps_step(pyspiel, seeds):
    game, peer = rulesrun.load("gin-rummy"), pyspiel.load_game("gin_rummy")
    utils = pyspiel.gin_rummy.GinRummyUtils(13, 4, 10)
    seen = Counter(what for seed in seeds for what in Table(game, peer, utils, seed).play())
    print(seen)
    assert set(seen) >= {"knock", "gin", "undercut", "wall", "Lay Off", "Take and Knock"}
    assert set(seen) >= {"fifty pick-ups", "thrown back"}
