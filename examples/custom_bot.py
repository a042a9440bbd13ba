"""A bot of your own. From this folder:

    rulesrun simulate hearts --games 200 --seats custom_bot:Careful,random

or run this file to do the same from Python.
"""

import random

import rulesrun
from rulesrun import lab
from rulesrun.bots import Seat

RANKS = "Two Three Four Five Six Seven Eight Nine Ten Jack Queen King Ace".split()  # noqa: SIM905


class Careful:
    """Plays Hearts by passing its highest cards, then playing low unless it can't follow suit."""

    def __init__(self, seed: int) -> None:
        # The same seed must give the same moves, or games can't be replayed.
        self.random = random.Random(seed)

    def choose(self, seat: Seat) -> rulesrun.Move:
        view = seat.view()
        played = [zone for zone in view["zones"] if zone["name"] == "trick"]
        suits = {card["name"].split()[-1] for zone in played for card in zone["cards"]}
        can_follow = any(move.label.split()[-1] in suits for move in seat.moves)
        is_free = "Pass" in view["phases"] or (bool(suits) and not can_follow)
        moves = sorted(seat.moves, key=lambda m: (rank_of(m), self.random.random()))
        return moves[-1] if is_free else moves[0]


def rank_of(move: rulesrun.Move) -> int:
    return RANKS.index(move.cards[0].split()[0])


if __name__ == "__main__":
    report = lab.simulate(rulesrun.load("hearts"), 100, seats="__main__:Careful,random")
    print(report["findings"][0]["text"])
