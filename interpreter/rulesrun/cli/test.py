"""`rulesrun test`: a game's own tests, then random games, then what neither reached."""

from __future__ import annotations

import argparse
import sys

from rulesrun.check.checker import Checker
from rulesrun.check.scenarios import Setting
from rulesrun.check.stray_tests import tests_never_run
from rulesrun.check.warnings import find_warnings
from rulesrun.cli import common, naming
from rulesrun.scenarios.suite import Suite
from rulesrun.scenarios.validation import Plan, Report, validate
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import RulesError, UsageError
from rulesrun.terminal import test_report
from rulesrun.terminal.output import print_json, report

GAMES = 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a game, or a folder of games")
    parser.add_argument(
        "-k",
        default="",
        metavar="WORDS",
        help="only the tests with these words in their name, and no random games",
    )
    parser.add_argument(
        "--games",
        type=_whole_number,
        metavar="N",
        help=f"random games for each number of players (default {GAMES}; 0 for none)",
    )
    parser.add_argument(
        "--seed", type=_whole_number, default=0, metavar="N", help="the first random game's seed"
    )
    common.add_game_flags(parser)
    parser.add_argument("-v", "--verbose", action="store_true", help="list everything in full")
    parser.add_argument("--watch", action="store_true", help="run again whenever a file is saved")
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")


def run(args: argparse.Namespace) -> int:
    games = args.games if args.games is not None else 0 if args.k else GAMES
    if args.seed + games > limits.NUMBER + 1:
        raise common.bad_call(f"Seeds go up to {limits.NUMBER:,}.", "Give a smaller --seed.")
    plan = Plan(games, args.seed, args.players, tuple(args.set), args.k)
    names = naming.games_named(args.files)
    if not args.watch:
        return _test_all(names, plan, args)
    from rulesrun.cli.watching import keep_running

    keep_running(list(names), lambda: _test_all(names, plan, args), clears_screen=not args.json)
    return 0


def _whole_number(text: str) -> int:
    if not text.isascii() or not text.isdigit() or len(text) > 12:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def _test_all(names: dict[str, str], plan: Plan, args: argparse.Namespace) -> int:
    outcomes: dict[str, Report | RulesError] = {}
    for path, name in names.items():
        outcomes[name] = outcome = _test(path, plan, with_warnings=not args.json and not args.k)
        if isinstance(outcome, UsageError):
            raise outcome
        if args.json:
            continue
        if isinstance(outcome, RulesError):
            report(outcome.diagnostics)
        elif outcome.results or outcome.batches or not plan.name_contains:
            print(end="\n" * (len(outcomes) > 1))
            test_report.show(outcome, name, args.verbose)
    reports = [outcome for outcome in outcomes.values() if isinstance(outcome, Report)]
    if plan.name_contains and len(reports) == len(names) and not any(r.results for r in reports):
        hint = "To list the tests, use -v in place of -k."
        raise common.bad_call(f"No test has `{plan.name_contains}` in its name.", hint)
    failed = [n for n, o in outcomes.items() if isinstance(o, RulesError) or not o.has_passed]
    if args.json:
        files = [test_report.as_data(outcome, name) for name, outcome in outcomes.items()]
        print_json({"passed": not failed, "files": files})
    elif len(names) > 1:
        test_report.show_total(len(names), failed)
    return 1 if failed else 0


def _test(path: str, plan: Plan, with_warnings: bool) -> Report | RulesError:
    try:
        suite = Suite.load(path)
        report(tests_never_run(suite.sources, suite.merged))
        if with_warnings:
            most = plan.players or suite.game(Setting()).player_counts[-1]
            report(find_warnings(Checker(suite.merged, most, dict(plan.options))))
        return validate(suite, plan, _show_progress)
    except RulesError as error:
        return error
    finally:
        _show_progress("")


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{text:<50}\r", end="", file=sys.stderr, flush=True)
