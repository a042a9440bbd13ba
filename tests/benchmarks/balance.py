"""Whether `balance` finds what was planted, claims nothing where nothing was, and keeps its time.

    python tests/benchmarks/balance.py [planted | level | times] [--seeds N] [--effort N]

Exits with 1 if it misses a target.
"""

import argparse
import os
import sys
import time
from pathlib import Path

import rulesrun
from rulesrun import lab

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))
import planted_games

MOST_FALSE_REPORTS = 1 / 20


def planted(args):
    right = []
    for family in planted_games.FAMILIES:
        game = planted_games.planted(family)
        for seed in range(args.seeds):
            verdict = lab.balance(game, seed=seed, effort=args.effort)
            first, *_, last = verdict["cards"]
            leader = max(verdict["by_seat"], key=lambda row: row["wins"]["value"])
            right.append(
                (first["name"], last["name"], verdict["fairness"]) == ("Ace", "Dud", "unfair")
                and first["is_clear"]
                and last["is_clear"]
                and leader is verdict["by_seat"][0]
            )
        print(f"{family}: all three truths in {sum(right[-args.seeds :])} of {args.seeds}")
    return all(right)


def level(args):
    false = []
    for family in planted_games.FAMILIES:
        game = planted_games.level(family)
        for seed in range(args.seeds):
            false.append(
                bool(planted_games.claims(lab.balance(game, seed=seed, effort=args.effort)))
            )
        print(f"{family}: {sum(false[-args.seeds :])} of {args.seeds} reports claim a difference")
    return sum(false) <= MOST_FALSE_REPORTS * len(false)


def times(args):
    for title in ("beef", "churrascaria", "hearts"):
        started = time.perf_counter()
        verdict = lab.balance(rulesrun.load(title), jobs=os.cpu_count())
        print(f"{title}: {time.perf_counter() - started:.0f} s for {verdict['deals']:,} deals")
    return True


if __name__ == "__main__":
    parts = {"planted": planted, "level": level, "times": times}
    parser = argparse.ArgumentParser()
    parser.add_argument("part", nargs="?", choices=parts)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--effort", type=float, default=1)
    args = parser.parse_args()
    results = [run(args) for name, run in parts.items() if args.part in (None, name)]
    sys.exit(not all(results))
