"""`rulesrun test`."""

from __future__ import annotations

import argparse

from rulesrun.scenarios.reporting import explain_failure
from rulesrun.scenarios.suite import Suite
from rulesrun.syntax.diagnostics import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("-k", default="", metavar="WORDS", help="only tests with this in the name")


def run(args: argparse.Namespace) -> int:
    passed = failed = 0
    for path in args.files:
        suite = Suite.load(path)
        for scenario in suite.scenarios:
            if args.k.casefold() in scenario.name.casefold():
                result = suite.run(scenario)
                passed += result.status == "passed"
                if result.status != "passed":
                    failed += 1
                    print(f"FAILED {printable(scenario.name)}\n{explain_failure(result)}\n")
    print(f"{passed} passed, {failed} failed")
    return int(failed > 0)
