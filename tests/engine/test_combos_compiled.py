"""The solver gives the same results compiled as it does as plain Python."""

import random

import both_ways
import pytest

from rulesrun.native import cache

PROGRAM = """
import rulesrun
from rulesrun.engine.combos import ComboTable, Solution, matches, solve

@define
class Tables:
    tables: list[ComboTable]

RULES = rulesrun.load({path!r})
TABLES = Tables(RULES.build.program.combos)
constants = [TABLES]

def main(hands: list[list[int]]) -> list[Solution]:
    found: list[Solution] = []
    for table in TABLES.tables:
        for hand in hands:
            try:
                found.append(solve(table, hand))
                found.append(Solution(0, [], matches(table, hand)))
            except Fault as fault:
                found.append(Solution(-1, [fault.kind, fault.first, fault.second], []))
    return found
"""
ROWS = "\n".join(f"  | R{rank} | {rank} | 2 |" for rank in range(1, 11))
RULES = f"""
players 2
cards Pack, named "{{rank}} of {{suit}}"
  | rank | pips | count |
{ROWS}
  in each
  | suit |
  | Red |
  | Blue |
  | Green |
cards Extras
  | name | count |
  | Joker | 3 |
zone deck: hidden, starts with Pack and Extras
combos Melds, wild Joker, ties broken by pips
  | name | worth | needs |
  | Set | total pips | at least 3 cards of same rank |
  | Run | total pips | at least 3 cards of same suit running by pips |
combos Best, wild Joker, best one counts, ties broken by pips
  | name | worth | needs |
  | House | 3 | 3 cards of same rank + 2 cards of same rank |
  | Rainbow | 2 | 3 cards of different suit |
combos Counts, every match counts
  | name | worth | needs |
  | Nine | 2 | at least 2 cards totalling 9 pips |
  | Run | 1 per card | at least 3 cards running by pips, longest only |
play
  shuffle the deck
score: 0
winner: highest score
"""


@pytest.mark.parametrize("stressed", [False, True])
def test_both_ways_agree(stressed, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "folder", lambda: tmp_path)
    path = tmp_path / "melds.rules"
    path.write_text(RULES, encoding="utf-8")
    deck, chance = [*range(30), *range(30), 30, 30, 30], random.Random(0)
    hands = [chance.sample(deck, size) for size in range(12) for _ in range(4)]
    # Again, from memory; more copies than the game has; and too many to search.
    hands += [*hands, [0, 1, 2] * 5, deck]
    program = PROGRAM.format(path=str(path))
    plain, compiled = both_ways.build(program, strict=True, stressed=stressed)
    expected = plain(hands)
    assert {solution.worth > 0 for solution in expected} == {True, False}
    assert expected[-1].worth == -1
    assert compiled(hands) == expected
