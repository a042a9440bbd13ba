"""Times a shared page, from opening to a move on offer: python tests/benchmarks/first_move.py

Each opening is in a new browser. Pyodide's CDN is answered from the disk, so no download counts.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))

from browsers import launched_chromium
from shared_pages import open_page

from rulesrun import load
from rulesrun.sharing.page import Invitation, page_for

OPENINGS = 5
A_MOVE = "[data-choice], #prompt button"


def browsers_cpu_seconds():
    processes = (p for p in psutil.Process().children(recursive=True) if "chrom" in p.name())
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def opening(path):
    """Seconds by the clock, and of CPU in all the browser's processes."""
    with launched_chromium() as browser:
        context = browser.new_context()
        start, cpu = time.perf_counter(), browsers_cpu_seconds()
        page = open_page(context, path.as_uri())
        page.wait_for_selector(A_MOVE, state="attached", timeout=300_000)
        return time.perf_counter() - start, browsers_cpu_seconds() - cpu


def main():
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or ("beef", "churrascaria"):
            path = Path(folder, "game.html")
            path.write_text(page_for(load(name), Invitation(seed=1)), encoding="utf-8")
            clock, cpu = zip(*(opening(path) for _ in range(OPENINGS)), strict=True)
            figures = f"{statistics.median(clock):.1f} s, {statistics.median(cpu):.1f} s of CPU"
            print(f"{name}: {figures}, {path.stat().st_size / 1e6:.1f} MB", flush=True)


if __name__ == "__main__":
    main()
