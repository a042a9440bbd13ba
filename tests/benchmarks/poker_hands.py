"""Values all 2,598,960 five-card hands by five-card draw's table, against the known counts."""

import itertools
import sys
import time
from collections import Counter
from math import comb

import rulesrun
from rulesrun.engine.combos import solve

# Ten runs of five ranks, counting ace-to-five; 4**5 ways to give five ranks their suits.
KNOWN = {
    "Straight Flush": 10 * 4,
    "Four of a Kind": 13 * 48,
    "Full House": 13 * 4 * 12 * 6,
    "Flush": (comb(13, 5) - 10) * 4,
    "Straight": 10 * (4**5 - 4),
    "Three of a Kind": 13 * 4 * comb(12, 2) * 4**2,
    "Two Pair": comb(13, 2) * 6**2 * 44,
    "One Pair": 13 * 6 * comb(12, 3) * 4**3,
    "High Card": (comb(13, 5) - 10) * (4**5 - 4),
}
DISTINCT_STRENGTHS = 7462


def main():
    game = rulesrun.load("five-card-draw")
    (table,) = game.build.program.combos
    worth_of = {recipe.name: recipe.worth for recipe in game.rules.combos[0].table.recipes}
    start = time.process_time()
    hands = itertools.combinations(range(len(game.rules.faces)), 5)
    solutions = (solve(table, list(hand)) for hand in hands)
    strengths = Counter((found.worth, tuple(found.tie)) for found in solutions)
    seconds = time.process_time() - start
    worths = Counter()
    for (worth, _), count in strengths.items():
        worths[worth] += count
    rows = [(name, worths[worth_of[name]], known) for name, known in KNOWN.items()]
    rows += [("all hands", worths.total(), comb(52, 5))]
    rows += [("distinct strengths", len(strengths), DISTINCT_STRENGTHS)]
    print(f"{'':20}{'found':>12}{'known':>12}")
    for name, found, known in rows:
        print(f"{name:20}{found:12,}{known:12,}")
    print(f"{seconds:.0f} s of CPU time")
    return int(any(found != known for _, found, known in rows))


if __name__ == "__main__":
    sys.exit(main())
