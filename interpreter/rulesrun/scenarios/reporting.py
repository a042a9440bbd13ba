"""A failed test in plain lines, for the command and for pytest alike."""

from __future__ import annotations

from collections.abc import Iterable

from rulesrun.scenarios.suite import Result
from rulesrun.scenarios.writing import quoted
from rulesrun.syntax.diagnostics import printable


def explain_failure(result: Result) -> str:
    parts = ["\n\n".join(map(str, result.problems))]
    if result.table:
        parts.append(table_lines(result.table))
    if result.status == "changed":
        name = printable(quoted(result.scenario.name))
        parts.append(
            "This test is inherited, and your variant changes this. If you meant it to, write\n"
            f"  change test {name}\n"
            "with the new lines under it, or\n"
            f'  remove test {name} because "..."'
        )
    return "\n\n".join(parts)


def table_lines(table: Iterable[str]) -> str:
    return "\n".join(["The table at that moment:", *(f"  {printable(line)}" for line in table)])
