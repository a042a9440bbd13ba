"""One side of a comparison: python contestant.py WORK GAME. speed.py starts it.

Each line of input gives a number of seconds. It works for about that long, and prints how many
games it played and the CPU time that they took. It runs on the first release too.
"""

import itertools
import os
import random
import subprocess
import sys
import time

PEERS = {"hearts": "hearts", "crazy-eights": "crazy_eights", "gin-rummy": "gin_rummy"}


def openspiel(name):
    import pyspiel

    game = pyspiel.load_game(PEERS[name])
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]

    def play(count, seed):
        for number in range(count):
            pyspiel.evaluate_bots(game.new_initial_state(), bots, seed * 100_000 + number)

    return play


def playouts(name):
    import rulesrun

    return rulesrun.load(name).playouts


def simulating(seats):
    def prepare(name):
        import rulesrun
        from rulesrun.lab import simulate

        game = rulesrun.load(name)
        return lambda count, seed: simulate(game, count, seats=seats, seed=seed)

    return prepare


def move_by_move(name):
    import rulesrun

    game = rulesrun.load(name)

    def play(count, seed):
        chooser = random.Random(seed)
        for _ in range(count):
            state = game.new_state(chooser.getrandbits(32))
            while not state.is_over:
                state.apply(chooser.choice(state.legal_moves()))
            assert state.scores

    return play


def narrated(name):
    def play(count, seed):
        for number in range(count):
            command = [sys.executable, "-m", "rulesrun", name, "--seed", str(seed + number)]
            subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=True)

    return play


WORK = {
    "openspiel": openspiel,
    "playouts": playouts,
    "simulate": simulating("random"),
    "smart": simulating("smart"),
    "moves": move_by_move,
    "narrated": narrated,
}


def cpu_time():
    spent = os.times()
    return time.process_time() + spent.children_user + spent.children_system


def main():
    play, seeds = WORK[sys.argv[1]](sys.argv[2]), itertools.count(1)
    # Compiling and filling caches are not what is measured.
    play(1, 0)
    count = 1
    for line in sys.stdin:
        while True:
            start = cpu_time()
            play(count, next(seeds))
            spent = cpu_time() - start
            if spent > float(line) / 2:
                break
            count = min(count * 10, int(count * float(line) / max(spent, 1e-6)) + 1)
        print(count, spent, flush=True)


if __name__ == "__main__":
    main()
