"""Whether `rulesrun simulate` gains from a second core, and keeps its memory flat.

    python tests/benchmarks/scaling.py [cores] [memory] [--game hearts] [--games 300000]

`cores` times the whole command with one job and with two, and needs an idle machine. `memory`
takes the peak of the largest process at a tenth of --games and at all, writing a CSV each time.
Exits with 1 if two jobs give less than 1.7 times one, or memory grows by more than a tenth.
Runs on Linux and macOS.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time


def simulate(game, games, jobs, *flags):
    """The output, seconds by the clock, seconds of CPU time, and the peak in MB."""
    command = [sys.executable, "-m", "rulesrun", "simulate", game, "--json", "--skill-games", "0"]
    command += ["--games", str(games), "--jobs", str(jobs), *flags]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return output, time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes


def cores(game, games):
    runs = [simulate(game, games, jobs) for jobs in (1, 2)]
    for jobs, (_, seconds, cpu, _) in enumerate(runs, 1):
        rate = f"{games / seconds:,.0f} games a second"
        print(f"{game}, {games:,} games, --jobs {jobs}: {seconds:.1f} s ({cpu:.1f} s CPU), {rate}")
    gain, is_same = runs[0][1] / runs[1][1], runs[0][0] == runs[1][0]
    print(f"Two jobs give {gain:.2f} times one, with {'the same' if is_same else 'OTHER'} results.")
    return gain >= 1.7 and is_same


def memory(game, games):
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        for count in (games // 10, games):
            peaks.append(simulate(game, count, 2, "--csv", os.path.join(folder, "games.csv"))[3])
            print(f"{game}, {count:,} games: the largest process peaks at {peaks[-1]:.1f} MB")
    return peaks[1] <= 1.1 * peaks[0]


def main():
    measures = {"cores": cores, "memory": memory}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", nargs="*", default=list(measures), help="cores, memory or both")
    parser.add_argument("--game", default="hearts")
    parser.add_argument("--games", type=int, default=300_000)
    args = parser.parse_args()
    met = [measures[name](args.game, args.games) for name in args.what]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
