"""What `rulesrun test` found, as text and as JSON."""

from __future__ import annotations

import os
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from rulesrun.scenarios.coverage import KINDS, Missed, Tally
from rulesrun.scenarios.reporting import explain_failure, table_lines
from rulesrun.scenarios.reproducing import tests_path
from rulesrun.scenarios.suite import Result
from rulesrun.scenarios.validation import Failure, Report
from rulesrun.shell import command_line
from rulesrun.syntax.diagnostics import RulesError, Span, printable
from rulesrun.terminal.output import painted
from rulesrun.wording.words import listing

_BOLD, _RED, _GREEN, _YELLOW = "1", "1;31", "32", "1;33"
_MARKS = {"passed": ("ok", _GREEN), "failed": ("FAILED", _RED), "changed": ("CHANGED", _YELLOW)}
_MARKS |= {"not applying": ("n/a", _YELLOW)}
_MISSED_SHOWN = 12
_FAILURES_SHOWN_IN_FULL = 5


def show(report: Report, name: str, is_verbose: bool) -> None:
    print(painted(printable(report.title), _BOLD))
    _show_tests(report, is_verbose)
    for failure in report.failures:
        _show_failure(report, failure, name)
    print(f"Tests: {_count_tests(report)}")
    for line in _not_run_lines(report.results):
        print(printable(f"  {line}"))
    for dropped, reason in report.suite.merged.dropped_tests:
        print(printable(f'  dropped "{dropped}" because {reason}'))
    if report.batches:
        print(f"Random games: {_count_games(report)}")
    # After a failure, what was not reached says little about the rules.
    if not report.plan.name_contains and not report.failures:
        print("\n".join(map(printable, _coverage_lines(report.coverage, is_verbose))))
    print(painted("Passed.", _GREEN) if report.has_passed else painted("Failed.", _RED), flush=True)


def show_total(count: int, failed: list[str]) -> None:
    if failed:
        names = printable(", ".join(failed))
        print(painted(f"\n{len(failed)} of {count} games failed: {names}", _RED))
    else:
        print(painted(f"\nAll {count} games passed.", _GREEN))


def _show_tests(report: Report, is_verbose: bool) -> None:
    failed = 0
    for result in report.results:
        heading = f"{painted(*_MARKS[result.status])} {printable(result.scenario.name)}"
        if not result.has_failed:
            print(end=f"{heading}\n" * is_verbose)
        elif (failed := failed + 1) <= _FAILURES_SHOWN_IN_FULL or is_verbose:
            print(f"\n{heading}\n{explain_failure(result)}\n")
        else:
            print(heading)
    if failed > _FAILURES_SHOWN_IN_FULL and not is_verbose:
        print("To see one of these in full, add -k and some words of its name.\n")


def _show_failure(report: Report, failure: Failure, name: str) -> None:
    what = _plural(failure.games, "random game")
    what = what if failure.games else f"the rules for {_plural(failure.players, 'player')}"
    parts = [*map(str, failure.problems)]
    if failure.table:
        parts.append(table_lines(failure.table))
    parts.append(f"To repeat it:\n  {printable(_command(report, failure, name))}")
    if failure.scenario:
        path = printable(tests_path(report.suite))
        parts.append(f"To keep it as a test, paste this into {path}:")
        parts.append("\n".join(map(printable, failure.scenario.splitlines())))
    print(f"\n{painted('FAILED', _RED)} {what}\n" + "\n\n".join(parts) + "\n")


def _command(report: Report, failure: Failure, name: str) -> str:
    words = ["test", name, "--players", failure.players, "--seed", failure.seed, "--games", 1]
    for option, value in report.plan.options:
        words += ["--set", f"{option}={value}"]
    return command_line(*words)


def _count_tests(report: Report) -> str:
    if not report.results:
        return "none yet" if not report.suite.scenarios else "none chosen"
    counts = Counter(result.status for result in report.results)
    inherited = sum(r.scenario.is_inherited and r.status == "passed" for r in report.results)
    parts = [f"{counts['passed']} passed" + f" ({inherited} inherited)" * bool(inherited)]
    parts += [f"{counts['failed']} failed"] * bool(counts["failed"])
    parts += [f"{counts['changed']} changed by your variant"] * bool(counts["changed"])
    return ", ".join(parts)


def _not_run_lines(results: list[Result]) -> Iterator[str]:
    reasons = Counter(result.note for result in results if result.status == "not applying")
    if count := reasons.total():
        why = ", ".join(reason + f" ({n})" * (n < count) for reason, n in reasons.items())
        verb = "does" if count == 1 else "do"
        yield f"{_plural(count, 'inherited test')} {verb} not apply: {why}; -v lists them"
    for result in results:
        if result.status == "passed" and result.note:
            yield f'"{result.scenario.name}" {result.note}'


def _count_games(report: Report) -> str:
    played = sum(batch.games for batch in report.batches)
    failed = sum(batch.failed for batch in report.batches)
    counts = [str(batch.players) for batch in report.batches]
    players = f"{listing(counts)} player{'s' * (counts != ['1'])}"
    return f"{played - failed} finished{f', {failed} failed' * bool(failed)}, with {players}"


def _coverage_lines(tallies: list[Tally], is_verbose: bool) -> Iterator[str]:
    reached = [f"{t.reached} of {t.total} {t.kind}" for t in tallies]
    yield f"Reached: {', '.join(reached)}"
    for tally in (tally for tally in tallies if tally.missed):
        shown = tally.missed if is_verbose else tally.missed[:_MISSED_SHOWN]
        hidden = len(tally.missed) - len(shown)
        more = [f"and {hidden} more (-v lists them)"] * bool(hidden)
        heading = f"  {tally.kind.capitalize()} never {KINDS[tally.kind]}:"
        if tally.kind in ("triggers", "lines"):
            yield heading
            yield from (f"    {line}" for line in (*_with_places(shown), *more))
        else:
            names = ", ".join([missed.name for missed in shown] + more)
            yield from textwrap.wrap(f"{heading} {names}", 100, subsequent_indent="    ")


def _with_places(things: Iterable[Missed]) -> Iterator[str]:
    for thing in things:
        assert thing.span
        yield f"{os.path.basename(thing.span.source.path)}:{thing.span.line}: {thing.name}"


def _plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def as_data(outcome: Report | RulesError, name: str) -> dict[str, Any]:
    data: dict[str, Any] = {"file": name, "title": None, "passed": False, "errors": []}
    data |= {"tests": [], "dropped": [], "random_games": [], "failures": [], "coverage": {}}
    if isinstance(outcome, RulesError):
        return data | {"errors": [problem.to_dict() for problem in outcome.diagnostics]}
    data |= {"title": outcome.title, "passed": outcome.has_passed}
    data["tests"] = [
        {
            "name": result.scenario.name,
            **_place(result.scenario.span),
            "inherited": result.scenario.is_inherited,
            "status": result.status,
            "note": result.note,
            "problems": [problem.to_dict() for problem in result.problems],
            "table": result.table,
        }
        for result in outcome.results
    ]
    data["dropped"] = [{"name": n, "reason": why} for n, why in outcome.suite.merged.dropped_tests]
    data["random_games"] = [
        {"players": batch.players, "games": batch.games, "failed": batch.failed}
        for batch in outcome.batches
    ]
    data["failures"] = [
        {
            "players": failure.players,
            "seed": failure.seed,
            "games": failure.games,
            "problems": [problem.to_dict() for problem in failure.problems],
            "table": failure.table,
            "command": _command(outcome, failure, name),
            "scenario": failure.scenario or None,
        }
        for failure in outcome.failures
    ]
    data["coverage"] = {
        tally.kind: {
            "reached": tally.reached,
            "total": tally.total,
            "missed": [{"name": missed.name, **_place(missed.span)} for missed in tally.missed],
        }
        for tally in outcome.coverage
    }
    return data


def _place(span: Span | None) -> dict[str, Any]:
    return {"file": span and span.source.path, "line": span and span.line}
