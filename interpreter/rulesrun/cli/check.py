"""`rulesrun check`: reports mistakes without playing."""

from __future__ import annotations

import argparse
import textwrap
from collections import Counter
from collections.abc import Iterator

from rulesrun.api.checking import examine
from rulesrun.check.cards import Reading
from rulesrun.cli import common, naming
from rulesrun.syntax.diagnostics import Diagnostic, printable
from rulesrun.terminal.output import print_json, report

_NOUNS = (("error", "mistake"), ("warning", "warning"), ("note", "note"))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a game, or a folder of games")
    common.add_game_flags(parser)
    parser.add_argument("--strict", action="store_true", help="count warnings as mistakes")
    parser.add_argument("--json", action="store_true", help="print the findings as a JSON list")


def run(args: argparse.Namespace) -> int:
    reported: dict[Diagnostic, None] = {}
    for path in naming.games_named(args.files).values():
        found, readings = examine(path, args.players, dict(args.set))
        if not args.json:
            report(finding for finding in found if finding not in reported)
            for reading in readings:
                print(*_lines(reading), sep="\n", end="\n\n")
            print(printable(f"{path}: {_summary(found)}"), flush=True)
        reported |= dict.fromkeys(found)
    if args.json:
        print_json([finding.to_dict() for finding in reported])
    failing = ("error", "warning") if args.strict else ("error",)
    return int(any(finding.severity in failing for finding in reported))


def _lines(reading: Reading) -> Iterator[str]:
    cards, copies = _counted(reading.cards, "different card"), f"{reading.copies} in all"
    yield printable(f"{reading.deck}, from {reading.source}: {cards}, {copies}")
    width = max(map(len, reading.columns)) + 1
    for role, titles in reading.columns.items():
        lead = f"  {role + ':':{width}} "
        yield from textwrap.wrap(
            printable(", ".join(titles)), 80, initial_indent=lead, subsequent_indent=" " * len(lead)
        )


def _summary(found: list[Diagnostic]) -> str:
    counts = Counter[str](finding.severity for finding in found)
    parts = [_counted(counts[severity], noun) for severity, noun in _NOUNS if counts[severity]]
    is_clean = not counts["error"] and not counts["warning"]
    return ", ".join(["no mistakes"] * is_clean + parts)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
