"""How long a game would take at a real table."""

from __future__ import annotations

from collections.abc import Mapping

from rulesrun.lab.tally import Tally
from rulesrun.lab.wording import Data

# For each thing that takes time: its usual seconds, its figure in a tally, and its wording.
STEPS = {
    "choice": (10, "choosing", "a choice"),
    "forced": (3, "obeying", "a forced move"),
    "turn": (5, "turns", "a turn"),
    "shuffle": (30, "shuffles", "a shuffle"),
    "setup": (120, "", "setting up"),
}


def minutes(tally: Tally, pace: Mapping[str, float]) -> Data | None:
    """`pace` has the seconds that differ from the usual."""
    if not tally["shuffles",].y:
        return None
    seconds = {name: pace.get(name, usual) for name, (usual, _, _) in STEPS.items()}
    counts = {name: tally[key,].ratio if key else 1 for name, (_, key, _) in STEPS.items()}
    total = sum(seconds[name] * count for name, count in counts.items())
    counts = {name: round(count, 2) for name, count in counts.items()}
    return {"value": round(total / 60, 1), "seconds": seconds, "counts": counts}
