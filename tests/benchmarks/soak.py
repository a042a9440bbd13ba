"""Plays seeded random games at every player count: each must finish with no rule broken.

python tests/benchmarks/soak.py [GAME] [--games N] [--players N]
"""

import argparse
import random
import sys
import time

import rulesrun


def soak(game, games):
    """Prints one line of figures, and one for each game that went wrong. Returns how many did."""
    lengths, failures, started = [], 0, time.process_time()
    for seed in range(games):
        dice = random.Random(seed)
        try:
            state = game.new_state(seed)
            while not state.is_over:
                state.apply(dice.choice(state.legal_moves()))
            lengths.append(state.decisions)
            problem = "unfinished" if state.is_unfinished else None
        except rulesrun.RulesError as error:
            problem = str(error)
        if problem:
            failures += 1
            print(f"  seed {seed}: {problem}")
    print(
        f"{game.players} players: {games - failures} of {games} finished; "
        f"{sum(lengths) / max(len(lengths), 1):.0f} decisions on average, "
        f"{max(lengths, default=0)} at most; {time.process_time() - started:.1f} s of CPU",
        flush=True,
    )
    return failures


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game", nargs="?", default="churrascaria")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--players", type=int)
    args = parser.parse_args()
    game = rulesrun.load(args.game)
    counts = [args.players] if args.players else game.player_counts
    return int(sum(soak(game.with_settings(players), args.games) for players in counts) > 0)


if __name__ == "__main__":
    sys.exit(main())
