"""Gathers generated functions into a Python module, and maps its lines back to the rules."""

from __future__ import annotations

import re
from collections.abc import Iterable
from types import TracebackType
from typing import Any

from rulesrun.engine import (
    actions,
    cards,
    choices,
    counters,
    events,
    flow,
    glimpses,
    hands,
    knowledge,
    lists,
    machine,
    offers,
    options,
    outcome,
    records,
    revealing,
    rows,
    secrets,
    sizes,
    standing,
    tables,
    targets,
    tokens,
    totals,
    triggers,
    turning,
    turns,
)
from rulesrun.lower.source import INDENT
from rulesrun.lower.steps import Line
from rulesrun.subset import Fault
from rulesrun.syntax.diagnostics import Span

_MODULES = (
    *(glimpses, rows, sizes, standing, totals, turning),
    *(actions, cards, choices, counters, events, flow, hands, knowledge, lists, offers, options),
    *(outcome, records, revealing, secrets, tables, tokens, targets, triggers, turns),
)
_MEMBERS = (
    *(machine.Machine, machine.enter, machine.face_of, machine.lies_face_up, machine.spend),
    *(records.Combo, records.Frame, Fault),
)
_SHORTHAND = re.compile(r"(?<![.\w])(faces|zones|values)\[")
# Python's compiler takes memory in proportion to all that it is given at once.
_LINES_IN_A_CHUNK = 500


class Module:
    def __init__(self) -> None:
        self.names: dict[str, Any] = {m.__name__.rpartition(".")[2]: m for m in _MODULES}
        self.names |= {member.__name__: member for member in _MEMBERS}
        self.names["__name__"] = "rules"
        # By the file name of each chunk: its text, and the rule behind each of its lines.
        self.sources: dict[str, str] = {}
        self._spans: dict[str, list[Span]] = {}
        self._pending: list[Line] = []

    def add_function(self, header: str, lines: list[Line], span: Span) -> None:
        used = sorted({name for line in lines for name in _SHORTHAND.findall(line.text)})
        body = [*(Line(f"{name} = m.{name}", span) for name in used), *lines]
        self._pending.append(Line(f"def {header}:", span))
        self._pending += (Line(INDENT + line.text, line.span) for line in body)
        if len(self._pending) >= _LINES_IN_A_CHUNK:
            self.compile()

    def add_tables(self, named: Iterable[tuple[tuple[int, ...], str]]) -> None:
        for items, name in named:
            self.names[name] = [*map(int, items)]
            self.names.setdefault("__annotations__", {})[name] = "list[int]"

    def compile(self) -> None:
        name = f"<rules {len(self.sources)}>"
        self.sources[name] = "".join(f"{line.text}\n" for line in self._pending)
        self._spans[name], self._pending = [line.span for line in self._pending], []
        try:
            code = compile(self.sources[name], name, "exec")
        except (SyntaxError, MemoryError) as error:
            # How Python's own compiler says that something is nested too deeply.
            if isinstance(error, SyntaxError) and "too many" not in str(error):
                raise
            raise RecursionError from None
        exec(code, self.names)

    def failed_line(self, traceback: TracebackType | None) -> Span | None:
        """The innermost rule that was being carried out."""
        span = None
        while traceback:
            if traceback.tb_frame.f_globals is self.names:
                span = self._spans[traceback.tb_frame.f_code.co_filename][traceback.tb_lineno - 1]
            traceback = traceback.tb_next
        return span
