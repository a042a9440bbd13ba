"""The figures of docs/speed.md, beside OpenSpiel and the first release.

The two sides of each row take turns in short slices, and are timed in CPU seconds, so that their
ratio holds even when the machine's speed drifts.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from contestant import PEERS, move_by_move

import rulesrun
import rulesrun.lab
from rulesrun.bots.compiling import bundle_of, wake
from rulesrun.check.sources import bundled_games

HERE = Path(__file__).parent
FIRST_RELEASE = "0cf8e5b"
# The work, its games, the least ratio wanted, and the seconds in a slice.
ROWS = {
    "playouts": (list(PEERS), 2, 0.2),
    "simulate": (["beef", "churrascaria"], 20, 1),
    "smart": (["beef", "churrascaria", "hearts"], 30, 3),
    "moves": ([*PEERS, "beef", "churrascaria"], 0.7, 0.1),
    "narrated": (["beef"], 0.7, 0.5),
}


def unpack_first_release(folder):
    """As an installed package, in which the games and the grammar lie inside it."""
    for part, place in (("interpreter", ""), ("games", "rulesrun"), ("grammar", "rulesrun")):
        target = Path(folder, place, part if place else "")
        target.mkdir(parents=True, exist_ok=True)
        command = ["git", "-C", HERE.parent.parent, "archive", f"{FIRST_RELEASE}:{part}"]
        archive = subprocess.run(command, capture_output=True, check=True).stdout
        subprocess.run(["tar", "-x", "-C", target], input=archive, check=True)


def start(work, game, **environment):
    command = [sys.executable, HERE / "contestant.py", work, game]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, env=os.environ | environment, **pipes)


def race(sides, seconds, slice_seconds):
    """Each side's games a second."""
    totals = [[0, 0.0] for _ in sides]
    while min(spent for _, spent in totals) < seconds:
        side, total = min(zip(sides, totals, strict=True), key=lambda pair: pair[1][1])
        print(slice_seconds, file=side.stdin, flush=True)
        games, spent = side.stdout.readline().split()
        total[:] = total[0] + int(games), total[1] + float(spent)
    for side in sides:
        side.communicate()
    return [games / spent for games, spent in totals]


def report_speed(works, games, seconds):
    print(f"{'work':10}{'game':14}{'games/s':>12}{'the other':>12}{'ratio':>8}{'wanted':>8}")
    is_short = False
    with tempfile.TemporaryDirectory() as release:
        unpack_first_release(release)
        # Both sides have their bytecode, as an installed package does.
        os.environ.update(PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=f"{release}/bytecode")
        # With a cache of its own, since the two grammars differ.
        old = {"PYTHONPATH": release, "XDG_CACHE_HOME": os.path.join(release, "cache")}
        for work in works:
            names, wanted, slice_seconds = ROWS[work]
            for game in (name for name in names if name in (games or names)):
                other = start("openspiel", game) if work == "playouts" else start(work, game, **old)
                ours, theirs = race(
                    [start(work, game), other], max(seconds, 4 * slice_seconds), slice_seconds
                )
                figures = f"{ours:12,.2f}{theirs:12,.2f}{ours / theirs:8.2f}{wanted:8}"
                print(f"{work:10}{game:14}{figures}", flush=True)
                is_short |= ours < wanted * theirs
    return int(is_short)


def report_compiling(games):
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        for name in games or bundled_games():
            for label in ("first", "cached"):
                game, started = rulesrun.load(name), time.process_time()
                wake(game)
                bundle_of(game).prepare()
                print(f"{name:16}{label:8}{time.process_time() - started:6.2f} s", flush=True)


def report_memory(games, count):
    for name in games or ("hearts", "churrascaria"):
        game = rulesrun.load(name)
        for tenth in range(1, 11):
            rulesrun.lab.simulate(game, count // 10, seed=tenth)
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(f"{name:16}{tenth * count // 10:10,} games{peak:8.1f} MB", flush=True)


def synthetic(cards=50, rules=20, turns=100):
    """A game in which each card is dealt once, and each rule fires once a turn."""
    return "\n".join(
        [
            "players 2",
            "cards Things",
            "  | name | value |",
            *(f"  | Thing{n} | {n % 7} |" for n in range(cards)),
            "zone deck: hidden, starts with Things",
            "each player has zone pile: face up",
            "each player has counter score = 0",
            "play",
            "  shuffle the deck",
            f"  deal {cards // 2} cards from the deck to each player's pile",
            f"  take turns, until turn-number is {turns}",
            "    choose a step from 1 to 3",
            "    add the step to my score",
            *(f"when my turn ends if my score is more than {-n}: add 1 to my score"
              for n in range(1, rules + 1)),
            "winner: highest score",
        ]
    )  # fmt: skip


def least_time(job):
    times = []
    for _ in range(7):
        started = time.process_time()
        job()
        times.append(time.process_time() - started)
    return min(times)


def report_scaling():
    print(f"{'ten times the':16}{'load takes':>12}{'a game takes':>14}")
    for what, size in {"cards": 200, "rules": 40, "turns": 200}.items():
        loads, plays = [], []
        with tempfile.TemporaryDirectory() as folder:
            for factor in (1, 10):
                path = Path(folder, f"scaled{factor}.rules")
                path.write_text(synthetic(**{what: size * factor}))
                loads.append(least_time(lambda path=path: rulesrun.load(path)))
                plays.append(least_time(lambda play=move_by_move(path): play(3, 0)))  # noqa: B008
        print(f"{what:16}{loads[1] / loads[0]:12.1f}{plays[1] / plays[0]:14.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", help="only these bundled games")
    parser.add_argument("--only", choices=ROWS, action="append", help="only this work")
    parser.add_argument("--seconds", type=float, default=3, help="for each side of a row")
    other = parser.add_mutually_exclusive_group()
    other.add_argument("--compiling", action="store_true", help="the time to compile each game")
    other.add_argument(
        "--memory", type=int, nargs="?", const=100_000, metavar="N", help="memory over N games"
    )
    other.add_argument("--scaling", action="store_true", help="ten times the cards, rules, turns")
    args = parser.parse_args()
    if args.compiling:
        return report_compiling(args.games)
    if args.memory:
        return report_memory(args.games, args.memory)
    if args.scaling:
        return report_scaling()
    return report_speed(args.only or ROWS, args.games, args.seconds)


if __name__ == "__main__":
    sys.exit(main())
