"""Writes the IR as Python: one function for each stretch between two jumps."""

from __future__ import annotations

import re
from typing import Any

from attrs import define, field

from rulesrun.check import typed
from rulesrun.check.model import Routine
from rulesrun.check.typed import (
    Assign,
    Block,
    Do,
    Expr,
    ForEach,
    If,
    Labelled,
    Leave,
    Type,
    Variable,
    make,
)
from rulesrun.lower import ir
from rulesrun.lower.expressions import ExpressionWriter, Names, fill
from rulesrun.lower.operations import EFFECTS, QUESTIONS, SUSPENSIONS
from rulesrun.runtime import program as layout
from rulesrun.runtime.program import AT_ONCE, Program
from rulesrun.syntax.diagnostics import Span

_FIXED_SLOTS = {
    typed.ME: layout.ME,
    typed.IT: layout.IT,
    typed.CARD: layout.CARD,
    typed.NEW_TARGET: layout.NEW_TARGET,
    typed.NEW_TARGETS: layout.NEW_TARGETS,
    ir.STATUS: layout.STATUS,
    ir.MODE: layout.MODE,
    ir.GIVEN: layout.GIVEN,
}
_JUMPS_FOLLOWED = 4
# In characters of Python.
_SHORT_STEP = 1200
_SHORT_BRANCH = 200
_SHORTHANDS = {"Z": "m.zones", "V": "m.values", "F": "m.faces"}
_SHORTHAND = re.compile(r"\b([ZVF])\[")


@define
class _Step:
    span: Span
    exits: tuple[tuple[Any, int], ...]
    # (indent, text, span). A number in place of text jumps to that step.
    lines: list[tuple[int, str | int, Span]] = field(factory=list)


class Writer:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.expressions = ExpressionWriter(program.rules, self._slot)
        # Statements that must run before the next line that is written.
        self._before: list[str] = []
        self.lines: list[str] = []
        self.spans: list[Span | None] = [None]
        self._steps: dict[int, _Step] = {}
        self._slots = dict(_FIXED_SLOTS)
        self._frame_size = 0
        self._exits: tuple[tuple[Any, int], ...] = ()
        self._step: _Step | None = None
        self._jumps: dict[typed.Statement, bool] = {}
        # A reaction reads the choices of the action below it, so their slots are fixed first.
        for routine in program.rules.routines:
            for index, variable in enumerate(_given(routine)):
                self._slots[variable] = layout.FIRST_VALUE + index

    def function(self, name: str, parameters: Names, value: Expr, span: Span) -> None:
        text = self.expressions.write(value, parameters, self._before)
        header = f"{name}(m, {', '.join(parameters.values())})"
        self._write(header, [(0, self._prepared(f"return {text}"), span)], span)

    def routine(self, routine: Routine, body: Block) -> None:
        self._frame_size = layout.FIRST_VALUE + len(_given(routine))
        entry = self._new_step(routine.span)
        self._step = self._steps[entry]
        self._block(body)
        frame: layout.Frame = [typed.ABSENT] * self._frame_size
        frame[layout.NEW_TARGETS] = ()
        frame[layout.STEP], frame[layout.ROUTINE] = entry, routine.id
        frame[layout.STATUS], frame[layout.MODE], frame[layout.GIVEN] = (
            layout.CHOOSING,
            layout.FREE,
            0,
        )
        self._program.blank_frames.append(frame)

    def finish(self) -> list[str]:
        """Writes out the steps, and returns their names."""
        for number, step in self._steps.items():
            lines = self._with_jumps_followed(step, step, _JUMPS_FOLLOWED)
            self._write(f"s{number}(m, fr)", lines or [(0, "pass", step.span)], step.span)
            self._program.exits.append(_within_reach(step))
            self._program.turn_depths.append(sum(label is typed.TURNS for label, _ in step.exits))
            self._program.step_spans.append(step.span)
        return [f"s{number}" for number in self._steps]

    def _write(self, header: str, lines: list[tuple[int, str, Span]], span: Span) -> None:
        used = sorted({name for _, text, _ in lines for name in _SHORTHAND.findall(text)})
        prologue = [(0, f"{name} = {_SHORTHANDS[name]}", span) for name in used]
        for indent, text, at in [(-1, f"def {header}:", span), *prologue, *lines]:
            for line in text.split("\n"):
                self.lines.append(" " * (indent + 1) + line)
                self.spans.append(at)

    def _with_jumps_followed(
        self, step: _Step, start: _Step, more: int
    ) -> list[tuple[int, str, Span]]:
        """A step's lines, with short steps that it jumps to written out in place of the jump."""
        lines = []
        for indent, text, span in step.lines:
            if isinstance(text, str):
                lines.append((indent, text, span))
                continue
            target = self._steps[text]
            # The runtime tells from the current step whether players are deciding at once.
            is_alike = _is_at_once(target) == _is_at_once(start)
            if more and is_alike and _length(target) <= (_SHORT_BRANCH if indent else _SHORT_STEP):
                followed = self._with_jumps_followed(
                    target, start, min(more - 1, 1) if indent else more - 1
                )
                lines += [(indent + inner, line, at) for inner, line, at in followed]
            else:
                lines.append((indent, f"fr[0] = {text}; return", span))
        return lines

    def _slot(self, variable: Variable) -> str:
        if variable not in self._slots:
            self._slots[variable] = self._frame_size
            self._frame_size += 1
        return f"fr[{self._slots[variable]}]"

    def _text(self, value: Any) -> str:
        return self.expressions.write(value, {}, self._before)

    def _prepared(self, text: str) -> str:
        lines = [*self._before, text]
        self._before.clear()
        return "\n".join(lines)

    # Statements that run straight through

    def _emit(self, text: str | int, span: Span, indent: int = 0) -> None:
        text = self._prepared(text) if isinstance(text, str) else text
        if self._step:
            self._step.lines.append((indent, text, span))

    def _has_jumps(self, line: typed.Statement) -> bool:
        if line not in self._jumps:
            inner = (
                (*line.body, *getattr(line, "otherwise", ()))
                if isinstance(line, If | ForEach)
                else None
            )
            self._jumps[line] = (
                not isinstance(line, Do | Assign)
                if inner is None
                else any(map(self._has_jumps, inner))
            )
        return self._jumps[line]

    def _straight(self, block: Block, span: Span, indent: int) -> None:
        if not block:
            self._emit("pass", span, indent)
        for line in block:
            if isinstance(line, Do):
                self._emit(fill(EFFECTS[line.op], [*map(self._text, line.args)]), line.span, indent)
            elif isinstance(line, Assign):
                self._emit(self._assignment(line), line.span, indent)
            elif isinstance(line, ForEach):
                items = f"values.metered(m, {self._text(line.items)})"
                head = f"for {self._slot(line.variable)} in {items}:"
                self._emit(head, line.span, indent)
                self._straight(line.body, line.span, indent + 1)
            elif isinstance(line, If):
                self._straight_if(line, indent)

    def _straight_if(self, line: If, indent: int) -> None:
        head = f"if {self._text(line.condition)}:"
        while True:
            self._emit(head, line.span, indent)
            self._straight(line.body, line.span, indent + 1)
            if len(line.otherwise) != 1 or not isinstance(line.otherwise[0], If):
                break
            line = line.otherwise[0]
            head = f"elif {self.expressions.write(line.condition, {}, None)}:"
        if line.otherwise:
            self._emit("else:", line.span, indent)
            self._straight(line.otherwise, line.span, indent + 1)

    def _assignment(self, line: Assign) -> str:
        may_grow = line.value.type is Type.NUMBER and line.value.op in (
            "add",
            "subtract",
            "call",
            "either",
        )
        value = self._text(Expr("bounded", Type.NUMBER, (line.value,)) if may_grow else line.value)
        if line.target.op == "variable":
            return f"{self._text(line.target)} = {value}"
        if line.target.op == "of_event":
            event, cases = self._text(line.target.args[0]), line.target.args[1].args
            slots = tuple(self._slots[case.args[0]] for case in cases[2::2])
            tables = f"{self._text(cases[1::2])}, {self._text(slots)}"
            return f"actions.amend(m, {event}, {tables}, {value})"
        counter, owner = map(self._text, line.target.args)
        if not line.target.args[0].is_shown:
            return f"V[{counter} + {owner}] = {value}"
        return fill(EFFECTS["set_counter"], [counter, owner, value])

    # Statements that jump. After one that never comes back, there is no current step.

    def _new_step(self, span: Span) -> int:
        number = len(self._program.steps) + len(self._steps)
        self._steps[number] = _Step(span, self._exits)
        return number

    def _go_on_at(self, number: int, span: Span) -> None:
        self._emit(number, span)
        self._step = self._steps[number]

    def _jump_unless(self, condition: str, number: int, span: Span) -> None:
        self._emit(f"if not {condition}:", span)
        self._emit(number, span, 1)

    def _block(self, block: Block) -> None:
        for line in block:
            if self._has_jumps(line):
                getattr(self, f"_{type(line).__name__.lower()}")(line)
            else:
                self._straight((line,), line.span, 0)

    def _if(self, line: If) -> None:
        is_exit = len(line.body) == 1 and not line.otherwise and isinstance(line.body[0], Leave)
        if is_exit and (after := self._exit_of(line.body[0])):
            self._jump_unless(self._text(make("not", Type.TRUTH, line.condition)), after, line.span)
            return
        otherwise = self._new_step(line.span)
        after = self._new_step(line.span) if line.otherwise else otherwise
        self._jump_unless(self._text(line.condition), otherwise, line.span)
        self._block(line.body)
        if line.otherwise:
            self._emit(after, line.span)
            self._step = self._steps[otherwise]
            self._block(line.otherwise)
        self._go_on_at(after, line.span)

    def _loop(self, condition: str, first_line: str, body: Block, span: Span) -> None:
        head, after = self._new_step(span), self._new_step(span)
        self._go_on_at(head, span)
        self._jump_unless(condition, after, span)
        if first_line:
            self._emit(first_line, span)
        self._block(body)
        self._emit(head, span)
        self._step = self._steps[after]

    def _while(self, line: typed.While) -> None:
        self._loop(self._text(line.condition), "", line.body, line.span)

    def _foreach(self, line: ForEach) -> None:
        items, index = (self._slot(Variable("", Type.NUMBER)) for _ in range(2))
        self._emit(f"{items} = tuple({self._text(line.items)}); {index} = 0", line.span)
        advance = f"{self._slot(line.variable)} = {items}[{index}]; {index} += 1"
        self._loop(f"{index} < len({items})", advance, line.body, line.span)

    def _labelled(self, line: Labelled) -> None:
        after, outside = self._new_step(line.span), self._exits
        self._exits = ((line.label, after), *outside)
        self._block(line.body)
        self._exits = outside
        self._go_on_at(after, line.span)

    def _exit_of(self, leave: typed.Statement) -> int:
        """The step that it goes on at, if what it leaves is in this routine; otherwise 0."""
        assert isinstance(leave, Leave)
        label, after = next((e for e in self._exits if e[0] in (leave.label, AT_ONCE)), (None, 0))
        return after if label is leave.label else 0

    def _leave(self, line: Leave) -> None:
        if after := self._exit_of(line):
            self._emit(after, line.span)
            self._step = None
        else:
            self._program.labels.append(line.label)
            self._suspend(ir.Suspend(line.span, "leave", (len(self._program.labels) - 1,)))

    def _suspend(self, line: ir.Suspend) -> None:
        after = self._new_step(line.span)
        args = [*map(self._text, line.args)]
        call = self._prepared(f"fr[0] = {after}\n{fill(SUSPENSIONS[line.op], args)}")
        self._emit(call, line.span)
        if line.op in QUESTIONS:
            again = self._program.asked_by[after] = self._new_step(line.span)
            self._steps[again].lines.append((0, call, line.span))
        self._step = self._steps[after]

    def _return(self, line: ir.Return) -> None:
        self._emit("m.frames.pop(); return", line.span)
        self._step = None


def _length(step: _Step) -> int:
    return sum(len(str(text)) for _, text, _ in step.lines)


def _within_reach(step: _Step) -> dict[Any, int]:
    """The innermost block of each label. Nothing beyond `each player at once` can be left."""
    exits: dict[Any, int] = {}
    for label, after in step.exits:
        exits.setdefault(label, after if AT_ONCE not in exits else typed.ABSENT)
    return exits


def _is_at_once(step: _Step) -> bool:
    return any(label is AT_ONCE for label, _ in step.exits)


def _given(routine: Routine) -> list[Variable]:
    return [*routine.parameters, *(choice.variable for choice in routine.choices)]
