"""What one hand is worth, or every hand with its odds, as text and as JSON."""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from rulesrun.api.game import Game
from rulesrun.api.hands import Hand, Hands
from rulesrun.ir.things import Combos
from rulesrun.syntax.diagnostics import Diagnostic, UsageError, printable
from rulesrun.terminal.narration import counted
from rulesrun.terminal.output import print_json

# How many different hands are listed for reading, are counted unasked, and are counted at all.
LISTED = 500
COUNTED = 100_000
MOST = 3_000_000
# A sample holds at most this many hands, and about this many cards.
SAMPLE = 20_000
SAMPLED_CARDS = 200_000


def show_recipes(table: Combos) -> None:
    print(printable(f"{table.name}: each combo, its worth and what it needs"))
    spans = [span for span in (recipe.span for recipe in table.table.recipes) if span]
    for line in dict.fromkeys(span.source.line(span.line).strip() for span in spans):
        print(f"  {printable(line)}")
    print()


def show_hand(hands: Hands, as_json: bool, is_named: bool) -> None:
    hand = hands.value(hands.held)
    if as_json:
        told = hands.to_dict(hand)
        del told["ways"]
        print_json(told | {"explanation": hands.explain(hand)})
        return
    heading = f"{hands.table.name}: " if is_named else ""
    print(printable(heading + hands.explain(hand)))
    matches = hand.solution.matches
    rows = [
        (name, str(match.worth), _listed(hands.names(match.faces)))
        for name, match in zip(hands.combo_names(hand), matches, strict=True)
    ]
    unused = Counter(hand.faces) - Counter(face for match in matches for face in match.faces)
    if unused:
        rows.append(("left over", "", _listed(hands.names(list(unused.elements())))))
    _columns(rows, "<><")


def show_every_hand(game: Game, hands: Hands, size: int, as_json: bool, is_exact: bool) -> None:
    count = hands.count(size, MOST + 1)
    if count > MOST and (as_json or is_exact):
        message = f"There are more than {MOST:,} different hands of {size} cards: too many to list."
        hint = "Leave out `--json` and `--exact` for an estimate, or name some of the cards."
        raise UsageError(Diagnostic(message, None, hint))
    found: Iterable[Hand] = _with_progress(hands.every(size), count)
    if count <= COUNTED:
        found = sorted(
            found, key=lambda hand: (hand.solution.worth, hand.solution.tie), reverse=True
        )
    if as_json:
        for number, hand in enumerate(found):
            print(",\n" if number else "[", end=json.dumps(hands.to_dict(hand), ensure_ascii=False))
        print("]")
        return
    holding = f" that hold {_listed(hands.names(hands.held))}" if hands.held else ""
    print(printable(f"{game.title}, {hands.table.name}: hands of {counted(size, 'card')}{holding}"))
    if count > COUNTED and not is_exact:
        dealt = min(SAMPLE, SAMPLED_CARDS // size)
        amount = f"More than {MOST:,}" if count > MOST else f"{count:,}"
        print(f"{amount} different hands, so these are estimates from {dealt:,} random deals,")
        print(
            f"each within {98 / dealt**0.5:.1f} points 19 times in 20. Rare hands may be missing."
        )
        if count <= MOST:
            print("`--exact` counts them all.")
        _summary(hands, hands.sample(size, dealt), "deals")
    elif count > LISTED:
        print(f"{count:,} different hands. `--json` lists them.")
        _summary(hands, found, "ways")
    else:
        _listing(hands, list(found))
        _summary(hands, found, "ways")


def _listing(hands: Hands, found: list[Hand]) -> None:
    total = sum(hand.ways for hand in found)
    print(f"{counted(len(found), 'different hand')}, dealt in {counted(total, 'way')}.\n")
    rows = [
        (
            *(str(hand.solution.worth), f"{hand.ways:,}", _percent(hand.ways, total)),
            *(_listed(hands.names(hand.faces)), " + ".join(hands.combo_names(hand))),
        )
        for hand in found
    ]
    _columns([("value", "ways", "chance", "cards", "combos"), *rows], ">>><<")


def _summary(hands: Hands, found: Iterable[Hand], unit: str) -> None:
    by_value: Counter[int] = Counter()
    by_recipe: Counter[int] = Counter()
    for hand in found:
        by_value[hand.solution.worth] += hand.ways
        for recipe in {match.recipe for match in hand.solution.matches}:
            by_recipe[recipe] += hand.ways
    total, better = by_value.total(), 0
    rows: list[Sequence[str]] = [("value", unit, "chance", "this or more")]
    for value, ways in sorted(by_value.items(), reverse=True):
        better += ways
        rows.append((str(value), f"{ways:,}", _percent(ways, total), _percent(better, total)))
    print()
    _columns(rows, ">>>>")
    mean = Fraction(sum(value * ways for value, ways in by_value.items()), total)
    print(f"  The average value is {float(mean):.2f}.\n")
    rows = [("scored with", unit, "chance")]
    for index, combo in enumerate(hands.table.table.recipes):
        rows.append((combo.name, f"{by_recipe[index]:,}", _percent(by_recipe[index], total)))
    _columns(rows, "<>>")


def _with_progress(found: Iterator[Hand], count: int) -> Iterator[Hand]:
    if count <= COUNTED or not sys.stderr.isatty():
        yield from found
        return
    for number, hand in enumerate(found):
        if number % 10_000 == 0:
            print(f"{100 * number // count}% counted", end="\r", file=sys.stderr)
        yield hand
    print(" " * 12, end="\r", file=sys.stderr)


def _percent(part: int, whole: int) -> str:
    if 0 < part * 20_000 < whole:
        return f"1 in {(whole + part // 2) // part:,}"
    return f"{part / whole:.2%}"


def _listed(names: Iterable[str]) -> str:
    return ", ".join(name if n == 1 else f"{name} x{n}" for name, n in Counter(names).items())


def _columns(rows: Sequence[Sequence[str]], alignment: str) -> None:
    """Plain and never wrapped, so that the output can be searched."""
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = zip(row, gaps, alignment, strict=True)
        line = "  ".join(cell + gap if side == "<" else gap + cell for cell, gap, side in cells)
        print(printable(f"  {line}".rstrip()))
