"""Times one narrated game of Beef from the shell: python tests/benchmarks/startup.py"""

import os
import statistics
import subprocess
import sys
import time

RUNS = 9
MOST_SECONDS = 0.6
MOST_MEGABYTES = 80


def narrate(seed):
    """Elapsed seconds, CPU seconds and peak megabytes."""
    command = [sys.executable, "-m", "rulesrun", "beef", "--seed", str(seed)]
    start = time.perf_counter()
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit("The game failed.")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6


def main():
    # The first run fills the grammar cache.
    narrate(0)
    elapsed, cpu, megabytes = zip(*map(narrate, range(RUNS)), strict=True)
    seconds = statistics.median(cpu)
    print(f"One narrated game of Beef, median of {RUNS} runs")
    print(f"  {seconds:.2f} s of CPU (target {MOST_SECONDS} s)")
    print(f"  {statistics.median(elapsed):.2f} s elapsed")
    print(f"  {max(megabytes):.0f} MB at most (target {MOST_MEGABYTES} MB)")
    return int(seconds >= MOST_SECONDS or max(megabytes) >= MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
