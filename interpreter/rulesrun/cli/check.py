"""`rulesrun check`: reports mistakes without playing."""

from __future__ import annotations

import argparse

from rulesrun.api.checking import check_file
from rulesrun.cli import common
from rulesrun.syntax.diagnostics import Diagnostic, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a game, or a folder of games")
    common.add_game_flags(parser)
    parser.add_argument("--strict", action="store_true", help="count warnings as mistakes")
    parser.add_argument("--json", action="store_true", help="print the findings as a JSON list")


def run(args: argparse.Namespace) -> int:
    reported: dict[Diagnostic, None] = {}
    for path in common.games_named(args.files).values():
        found = check_file(path, args.players, dict(args.set))
        if not args.json:
            common.report(finding for finding in found if finding not in reported)
            print(printable(f"{path}: {_summary(found)}"), flush=True)
        reported |= dict.fromkeys(found)
    if args.json:
        common.print_json([finding.to_dict() for finding in reported])
    return int(any(args.strict or finding.severity == "error" for finding in reported))


def _summary(found: list[Diagnostic]) -> str:
    errors = sum(finding.severity == "error" for finding in found)
    counts = (errors, "mistake"), (len(found) - errors, "warning")
    parts = [f"{count} {noun}{'s' * (count > 1)}" for count, noun in counts if count]
    return ", ".join(parts) or "no mistakes"
