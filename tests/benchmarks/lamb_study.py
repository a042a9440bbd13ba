"""Draws the charts of docs/lamb-study.md from the JSON that its two commands print.

python tests/benchmarks/lamb_study.py random.json greedy.json
"""

import json
import sys
from pathlib import Path

from rulesrun.lab import charts

FOLDER = Path(__file__).parents[2] / "docs" / "lamb-study"


def main(random_file, greedy_file):
    random, greedy = (json.loads(Path(f).read_text("utf-8")) for f in (random_file, greedy_file))
    lamb = [item for item in greedy["versions"][1]["items"] if item["name"] == "Lamb"]
    drawn = {
        "averages": charts.of_changes(random["comparisons"][0])[1],
        "scores": charts.of_spread(greedy["versions"])[-1],
        "lamb": charts.of_items(lamb, "place")[0],
    }
    FOLDER.mkdir(exist_ok=True)
    for name, chart in drawn.items():
        (FOLDER / f"{name}.svg").write_text(chart.svg, "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
