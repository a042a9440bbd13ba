"""How strong and how quick a bot is: one of it against random players, in each seat in turn.

    python tests/benchmarks/bots.py [--bot smart] [--games 100] [--jobs N] [GAME ...]

Exits with 1 if `smart` misses a target: half of the wins (at Hearts, clearly fewer points than
the others), and every move in under a second of CPU time.
"""

import argparse
import functools
import math
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import rulesrun
from rulesrun.bots import Seat, make_bot
from rulesrun.bots.compiling import bundle_of
from rulesrun.bots.objective import objective_of
from rulesrun.lab import estimates
from rulesrun.lab.estimates import Sums
from rulesrun.lab.wording import figure

load = functools.cache(rulesrun.load)


def play(title, bot, seed):
    game = load(title)
    bundle_of(game).prepare()
    objective_of(game)
    ours = seed % game.players
    bots = [make_bot(bot if s == ours else "random", seed, s) for s in range(game.players)]
    state, times = game.new_state(seed), []
    while not state.is_over:
        seat, started = Seat(state), time.process_time()
        move = bots[seat.number].choose(seat)
        if seat.number == ours and len(seat.moves) > 1:
            times.append(time.process_time() - started)
        state.apply(move)
    return ours, state.winners, state.scores, times


def measure(title, bot, games, pool):
    players = load(title).players
    results = list(pool.map(functools.partial(play, title, bot), range(games)))
    whole = math.lcm(*range(1, players + 1))
    won = [whole // len(winners) if ours in winners else 0 for ours, winners, _, _ in results]
    wins = estimates.share(Sums.of((won, [whole] * games)), whole)
    gaps = [players * scores[ours] - sum(scores) for ours, _, scores, _ in results]
    gap = estimates.mean(Sums.of((gaps, [players - 1] * games)))
    times = [seconds for *_, each in results for seconds in each]
    print(
        f"{title}: {bot} wins {figure(wins, True)} of {games} games, "
        f"scoring {figure(gap, is_change=True)} against the others' mean; "
        f"{1000 * sum(times) / len(times):.1f} ms a move, at most {1000 * max(times):.0f}",
        flush=True,
    )
    is_strong = gap["high"] < 0 if title == "hearts" else wins["value"] >= 0.5
    return is_strong and max(times) < 1


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("titles", nargs="*", default=["beef", "churrascaria", "hearts"])
    parser.add_argument("--bot", default="smart")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()
    with ProcessPoolExecutor(args.jobs) as pool:
        met = [measure(title, args.bot, args.games, pool) for title in args.titles]
    return int(args.bot == "smart" and not all(met))


if __name__ == "__main__":
    sys.exit(main())
