"""How many slips in a game's rules would its scenarios catch?

    python tests/benchmarks/mutants.py [GAME...] [--games N]

A mutant is the rules file with one small edit. Those that `check` refuses are set aside. The rest
play the same seeded random games as the original, and one that asks, offers, shows or scores
anything differently has changed behaviour. It is caught if a scenario then fails.
"""

import argparse
import random
import re
import sys
from collections import Counter
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path

import rulesrun
from rulesrun.check import merge
from rulesrun.scenarios.suite import Suite

GAMES = Path(__file__).parents[2] / "games"
TARGET = 0.9
DECISIONS_BETWEEN_VIEWS = 8
OPPOSITES = [
    ("highest", "lowest"),
    ("at most", "at least"),
    ("Red", "Green"),
    ("and", "or"),
    ("left", "right"),
    ("is not", "is(?! not)"),
    ("the other players", "the players"),
]
REWORDINGS = [
    *((rf"(?<![\w-]){a}\b", b.split("(")[0]) for a, b in OPPOSITES),
    *((rf"(?<![\w-]){b}\b", a) for a, b in OPPOSITES),
    (r"\b(hidden|seen by owner)\b", "face up"),
    (r"\bface up\b", "hidden"),
    (r"\bat once\b", "in turn"),
    (r"\bmay (?=[A-Z]|play)", ""),
    (r"\bMeat\b", "Side"),
    (r"\b(Side|Dessert)\b", "Meat"),
    (r"(?<=\S) (if|where|with lowest) .*?(?= into |$)", ""),
    (r" (and|or|except|\+) [^:|]*?(?= \|| to |\)|$)", ""),
    (r", [a-z][^,]*", ""),
]


def mutants(text):
    """Yields (what was done, the new text)."""
    lines = text.splitlines()
    for index, line in enumerate(lines):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        where, end = f"line {index + 1}", end_of_block(lines, index)
        edits = [(f"deleted `{line.strip()}`", end, [])]
        edits += [(f"`{new.strip()}`", index + 1, [new]) for new in edited(line)]
        if line.lstrip().startswith(("if ", "together", "repeat ")):
            body = [inner[2:] for inner in lines[index + 1 : end]]
            edits.append((f"unwrapped `{line.strip()}`", end, body))
        is_step = indent(line) and "|" not in line
        if is_step and end < len(lines) and indent(lines[end]) == indent(line):
            after = end_of_block(lines, end)
            swapped = lines[end:after] + lines[index:end]
            edits.append((f"delayed `{line.strip()}`", after, swapped))
        for what, stop, new in edits:
            yield f"{where}: {what}", "\n".join([*lines[:index], *new, *lines[stop:], ""])


def edited(line):
    found = []
    # Names in quotes, narration and the sentences on cards are left alone.
    bare = re.sub(r'"[^"]*"|[^|]+\.(?= *\|)', lambda words: "_" * len(words[0]), line)
    for number in re.finditer(r"-?\d+", bare):
        found += [(number, str(int(number[0]) + step)) for step in (1, -1)]
    for pattern, replacement in REWORDINGS:
        found += [(match, replacement) for match in re.finditer(pattern, bare)]
    return dict.fromkeys(line[: old.start()] + new + line[old.end() :] for old, new in found)


def indent(line):
    return len(line) - len(line.lstrip())


def end_of_block(lines, index):
    end = index + 1
    while end < len(lines) and indent(lines[end]) > indent(lines[index]):
        end += 1
    return end


def behaviour(game, games):
    """What players meet in seeded random games. Narration and the order of a pile don't count."""
    yield tuple(game.player_counts)
    tables = {}
    for seed in range(games):
        players = game.player_counts[seed % len(game.player_counts)]
        if players not in tables:
            tables[players] = game.with_settings(players)
        state, dice = tables[players].new_state(seed), random.Random(seed)
        while not state.is_over:
            moves = sorted(state.legal_moves(), key=str)
            yield hash((state.current_player, *map(str, moves)))
            if state.decisions % DECISIONS_BETWEEN_VIEWS == seed % DECISIONS_BETWEEN_VIEWS:
                view = state.view(dice.randrange(players)).to_dict()
                piles = [sorted(map(str, zone["cards"])) for zone in view["zones"]]
                yield hash(str((piles, view["counters"])))
            state.apply(dice.choice(moves))
        yield state.scores, state.winners


def verdict(path, text, original, games):
    texts = {path: text}
    try:
        game = rulesrun.load(path, texts=texts)
    except rulesrun.RulesError:
        return "refused"
    try:
        if all(a == b for a, b in zip_longest(behaviour(game, games), original)):
            return "same"
    except rulesrun.RulesError:
        pass  # An error in play is a change too.
    return "missed" if passes(path, texts) else "caught"


def passes(path, texts=None):
    return all(result.status == "passed" for result in Suite.load(path, texts).run_all())


def measure(name, games):
    path = str(GAMES / f"{name}.rules")
    if not passes(path):
        sys.exit(f"{name} fails its own scenarios, so every mutant would count as caught.")
    original = list(behaviour(rulesrun.load(path), games))
    tally = Counter()
    for what, text in mutants(Path(path).read_text(encoding="utf-8")):
        outcome = verdict(path, text, original, games)
        tally[outcome] += 1
        # One that plays the same may yet differ in a corner that random games seldom reach.
        if outcome == "missed" or (outcome == "same" and passes(path, {path: text})):
            print(f"  {outcome}: {what}", flush=True)
    changed = tally["caught"] + tally["missed"]
    print(
        f"{name}: {tally.total()} mutants, {tally['refused']} refused, {tally['same']} play the "
        f"same; {tally['caught']} of the other {changed} caught ({tally['caught'] / changed:.1%})"
    )
    return tally["caught"] / changed


def parse_each_text_once():
    """Every mutant shares one long file of tests, and parsing it is half of the work."""
    parse = merge.parse
    cached = lru_cache(4)(lambda source, text: parse(source))
    merge.parse = lambda source: cached(source, source.text)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=["beef", "churrascaria"], metavar="GAME")
    parser.add_argument("--games", type=int, default=40, help="random games for each mutant")
    args = parser.parse_args()
    parse_each_text_once()
    shares = [measure(name, args.games) for name in args.names]
    return int(min(shares) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
