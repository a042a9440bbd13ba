"""`rulesrun tune`: the smallest change to a game's numbers that meets its goals."""

from __future__ import annotations

import argparse
import os

from rulesrun.api.game import Game, from_sources
from rulesrun.check.sources import RULES, Sources, holds_tests
from rulesrun.cli import common, studies, versions
from rulesrun.cli.study_files import check_folder, writing
from rulesrun.lab.knobs import Knob, knob_named, variant_text, varied
from rulesrun.lab.tuning.goals import FairSeats, Goals, PassingTests, balance_tests
from rulesrun.lab.tuning.search import Search
from rulesrun.scenarios.suite import Suite
from rulesrun.syntax.diagnostics import RulesError, printable
from rulesrun.syntax.formatter import format_text
from rulesrun.syntax.paths import is_same_file
from rulesrun.syntax.words import fold
from rulesrun.terminal.lab_text import progress_bar
from rulesrun.terminal.output import print_json
from rulesrun.terminal.tuning_report import show_tuning

_MOST_VALUES = 1000
_SIGNATURE = "# Found by `rulesrun tune`."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a rules file, or a bundled game's name")
    add("--vary", type=versions.values_reader(_MOST_VALUES), action="append", required=True,
        metavar="NAME=VALUES",
        help="an option or a cell, like rounds=1..5 or Fireball.cost=2..6")  # fmt: skip
    add("--goal", action="append", default=[], metavar="WORDS",
        help="the balance tests with these words in their names, or `seats` "
        "(default: all of them, or fair seats if there are none)")  # fmt: skip
    add("-o", "--out", metavar="OUT.rules", help="write the result as a variant")
    add("--all", action="store_true", help="list everything that was tried")
    studies.add_thinking_flags(parser)
    studies.add_run_flags(parser)


def run(args: argparse.Namespace) -> int:
    game = common.load_game(args.file, args)
    ranges = _ranges(game, args)
    fixed = {knob_named(game, name): value for name, value in args.set}
    fixed = {knob: value for knob, value in fixed.items() if knob not in ranges}
    if args.out is not None:
        _check_output(args.out, game)
    with progress_bar() as progress:
        search = Search(game, ranges, _goals(game, args), fixed, args.effort, args.seed, progress)
        data = search.run()
    data["out"] = args.out if data["is_met"] else None
    try:
        if data["out"]:
            by_name = {knob.name: knob for knob in ranges}
            values = {by_name[name]: one["to"] for name, one in data["best"]["changes"].items()}
            comment = printable(f"{_SIGNATURE} Goal: {data['goal']}.")
            with writing(args.out, "utf-8") as file:
                text = f"{comment}\n{variant_text(game, args.out, fixed | values)}"
                file.write(format_text(text, args.out))
    finally:
        print_json(data) if args.json else show_tuning(data, args.all)
    studies.tell_written(data["out"])
    return 0 if data["is_met"] else 1


def _ranges(game: Game, args: argparse.Namespace) -> dict[Knob, list[str]]:
    ranges: dict[Knob, list[str]] = {}
    for name, values in args.vary:
        knob = knob_named(game, name)
        ranges[knob] = list(dict.fromkeys([*ranges.get(knob, ()), *values]))
        for value in (values[0], values[-1]):
            try:
                from_sources(varied(game, {knob: value}), game.players)
            except RulesError as error:
                problem = error.diagnostics[0]
                message = f"`{knob.name}` can't be {value}. {problem.message}"
                raise common.bad_call(message, problem.hint) from None
    return ranges


def _goals(game: Game, args: argparse.Namespace) -> Goals:
    sources = Sources.for_testing(args.file)
    game.sources.added_tests = sources.added_tests
    names = [] if args.goal == ["seats"] else _named(balance_tests(Suite.of(sources)), args.goal)
    if not names:
        return FairSeats(game, args.bot, args.effort, args.seed, studies.jobs(args), args.scheduler)
    for flag in ("bot", "players"):
        if getattr(args, flag):
            common.warn(f"`--{flag}` is not used, since each test keeps to its own `given`.")
    return PassingTests(names)


def _named(tests: list[str], wanted: list[str]) -> list[str]:
    for words in wanted:
        if not any(fold(words) in fold(name) for name in tests):
            hint = f"Its balance tests are: {', '.join(tests)}." if tests else "It has none."
            raise common.bad_call(f"No balance test has `{words}` in its name.", hint)
    return [name for name in tests if not wanted or any(fold(w) in fold(name) for w in wanted)]


def _check_output(path: str, game: Game) -> None:
    hint = "Give it a new name that ends in .rules, like tuned.rules."
    if not path.lower().endswith(RULES) or holds_tests(path):
        raise common.bad_call(f"`{path}` is not the name of a rules file.", hint)
    check_folder(path)
    if os.path.exists(path):
        with open(path, encoding="utf-8", errors="replace") as file:
            lines = file.read().splitlines()
        own = ("extends ", "change option ", "change card ", "change combos ", "  | ")
        is_untouched = lines and lines[0].startswith(_SIGNATURE)
        is_untouched = is_untouched and all(line.startswith(own) for line in lines[1:])
        if not is_untouched or any(is_same_file(path, used) for used in game.sources.texts):
            raise common.bad_call(f"I won't write over `{path}`, which has work of yours.", hint)
