"""Times the language server for one edit of a large game: python tests/benchmarks/editing.py"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))

from oversized import spell_game

from rulesrun.editor.project import Project

EFFECTS = 1_000
REACTIONS = 90
EDITS = 7
MOST_SECONDS = 1.0


def edit(path, text):
    """The CPU seconds from a new text to its mistakes and warnings."""
    start = time.process_time()
    found = Project([], {path: text}).diagnostics(path)
    if errors := [one for one in found if one.severity == "error"]:
        sys.exit(str(errors[0]))
    return time.process_time() - start


def main():
    text = spell_game(EFFECTS, REACTIONS)
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "spells.rules"))
        opening = edit(path, text)
        # Each edit moves every line, which is the hardest case for a cache.
        seconds = statistics.median(edit(path, "\n" * n + text) for n in range(1, EDITS + 1))
    print(f"A game with {EFFECTS:,} effects and {REACTIONS} reactions")
    print(f"  {opening:.2f} s of CPU to open it")
    print(f"  {seconds:.2f} s for each edit, median of {EDITS} (target {MOST_SECONDS} s)")
    return int(seconds >= MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
