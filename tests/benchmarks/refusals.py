"""Times the refusal of a file past each limit, in a process of its own. Bounds: 2 s and 300 MB."""

import resource
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))
from oversized import CASES

import rulesrun


def refuse(name):
    try:
        rulesrun.load("game.rules", texts=CASES[name][0]).new_state(1, record=True)
    except rulesrun.RulesError as error:
        usage = resource.getrusage(resource.RUSAGE_SELF)
        seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
        print(
            f"{name:22} {seconds:5.2f} s {megabytes:4.0f} MB  {error.diagnostics[0].message[:70]}"
        )
        return seconds < 2 and megabytes < 300
    return False


def is_within_bounds(name):
    try:
        return subprocess.run([sys.executable, __file__, name], timeout=15).returncode == 0
    except subprocess.TimeoutExpired:
        return False


if __name__ == "__main__":
    if sys.argv[1:]:
        sys.exit(not refuse(sys.argv[1]))
    missed = [name for name in CASES if not is_within_bounds(name)]
    sys.exit(f"Out of bounds: {', '.join(missed)}" if missed else 0)
