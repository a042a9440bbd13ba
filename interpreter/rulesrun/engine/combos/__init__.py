"""Values a hand by a table of combos. A face is a kind of card, and a hand is a list of faces."""

from rulesrun.engine.combos.model import ComboTable, Match, Solution
from rulesrun.engine.combos.solver import matches, score, solve

__all__ = ["ComboTable", "Match", "Solution", "matches", "score", "solve"]
