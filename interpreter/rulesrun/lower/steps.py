"""Writes routines as functions: one for each stretch between two jumps, so that a game can wait
between any two."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from attrs import define, field

from rulesrun.engine import actions, flow, tables
from rulesrun.engine.records import FREE
from rulesrun.engine.tables import Blocks, Given
from rulesrun.ir.declaring import Block, Expr, Statement, walk
from rulesrun.ir.lists import Fixed
from rulesrun.ir.steps import (
    GAME,
    TURN,
    TURNS,
    Assign,
    ForEach,
    If,
    Labelled,
    Leave,
    Routine,
    While,
)
from rulesrun.ir.types import ABSENT, ITEM_OF, Type, Variable
from rulesrun.ir.values import Constant, CounterOf, DetailOf, Not, Read, SlotOf
from rulesrun.lower import control
from rulesrun.lower.control import Do, Enter, Pause, Result, Return, Yield, numbers
from rulesrun.lower.optimise import Optimiser, bounded
from rulesrun.lower.source import FRAME_FIELDS, INDENT, Lines, Names, Writer, python_type
from rulesrun.syntax.diagnostics import Span

LABELS: dict[object, int] = {
    GAME: tables.GAME,
    TURN: tables.TURN,
    TURNS: tables.TURNS,
    control.GAME_ENDING: tables.GAME_ENDING,
    control.TURN_ENDING: tables.TURN_ENDING,
    control.TOGETHER: tables.TOGETHER,
    control.AT_ONCE: tables.AT_ONCE,
}
FIRST_STEP = flow.REACTION_OVER + 1
_JUMPS_FOLLOWED = 4
# In lines.
_SHORT_STEP = 60
_SHORT_BRANCH = 8
# A longer chain of `otherwise if` is written as jumps, since Python limits indentation.
_SHORT_CHAIN = 5
# While a routine is being written, this stands for a variable whose home is not yet settled.
_VARIABLE = re.compile(r"@(\d+)@")
_SETTING = re.compile(r"( *)@(\d+)@ = (.*)")
_IF_RECORDING = "if m.is_recording:"
# Statements that can't add to the record, and so need not say which line they are.
_SILENT = (
    Pause,
    Return,
    control.Charge,
    control.Reach,
    control.SetBudget,
    control.SetLastActor,
    control.Store,
    control.BeginTurn,
    control.Note,
)


class Line(NamedTuple):
    text: str
    span: Span
    # If set, the line is only the indent of a jump to this step.
    jump: int | None = None


@define
class Step:
    span: Span
    # The labelled blocks around it, innermost first, and the step after each.
    exits: tuple[tuple[object, int], ...]
    lines: list[Line] = field(factory=list)
    # For a step that takes an answer: one that only asks its question.
    asked_by: int = ABSENT

    @property
    def blocks(self) -> Blocks:
        blocks = Blocks([], [])
        for label, after in self.exits:
            if (number := _number_of(label)) is not None:
                blocks.afters.append(ABSENT if tables.AT_ONCE in blocks.labels else after)
                blocks.labels.append(number)
        return blocks

    @property
    def is_at_once(self) -> bool:
        return any(label is control.AT_ONCE for label, _ in self.exits)


class Layout:
    """The slots of one routine's frame. What it is given comes first."""

    def __init__(self, routine: Routine) -> None:
        self.sizes: Counter[str] = Counter()
        self.slots: dict[Variable, int] = {}
        chosen = {choice.variable for choice in routine.choices}
        spent = {choice.variable for choice in routine.choices if choice.into}
        self.given = [
            Given(
                _shape(v.type),
                self.slot(v),
                v.type in (Type.PLAYER, Type.TARGET),
                v.type in (Type.CARD, Type.TARGET) and v not in spent,
                v in chosen,
            )
            for v in routine.given
        ]

    def read(self, variable: Variable, frame: str = "frame") -> str:
        if variable in FRAME_FIELDS:
            return f"{frame}.{FRAME_FIELDS[variable]}"
        place = f"{frame}.{_store(variable.type)}[{self.slot(variable)}]"
        return f"{place}[0]" if variable.type is Type.COMBO else place

    def write(self, variable: Variable, value: str, frame: str = "frame") -> str:
        place = self.read(variable, frame)
        is_combo = variable.type is Type.COMBO
        return f"{place.removesuffix('[0]')} = [{value}]" if is_combo else f"{place} = {value}"

    def slot(self, variable: Variable) -> int:
        if variable not in self.slots:
            self.slots[variable] = self.sizes[_store(variable.type)]
            self.sizes[_store(variable.type)] += 1
        return self.slots[variable]


class StepWriter:
    def __init__(self, routines: list[Routine], writer: Writer, optimiser: Optimiser) -> None:
        self.steps: dict[int, Step] = {}
        self.layouts = [Layout(routine) for routine in routines]
        # The lines that events are put down to, by number.
        self.event_lines: dict[Span, int] = {}
        self._writer = writer
        self._optimise = optimiser.optimise
        self._variables: dict[Variable, int] = {}
        self._names = Names({}, self._stand_in)
        self._exits: tuple[tuple[object, int], ...] = ()
        # After a statement that never comes back, there is no current step.
        self._step: Step | None = None
        self._jumps: dict[Statement, bool] = {}

    def routine(self, routine: Routine, body: Block) -> int:
        """Writes its steps, and returns the first."""
        self._variables = {}
        first = self._new_step(routine.span)
        self._step = self.steps[first]
        self._block(body)
        own = [self.steps[number] for number in range(first, FIRST_STEP + len(self.steps))]
        self._settle_variables(own, self.layouts[routine.id])
        return first

    def straight_function(self, routine: Routine, lines: Block, value: Expr) -> list[Line]:
        """Lines that don't jump, then a result. All their variables are in the routine's frame."""
        layout, self._variables = self.layouts[routine.id], {}
        self._step = step = Step(routine.span, ())
        self._straight(lines, routine.span, "", self._names)
        self._emit([f"return {self._text(value, routine.span)}"], routine.span)
        for variable in self._variables:
            layout.read(variable)
        self._settle_variables([step], layout)
        return step.lines

    def lines_of(self, step: Step) -> list[Line]:
        return self._with_jumps_followed(step, step, _JUMPS_FOLLOWED) or [
            Line("return False", step.span)
        ]

    def _with_jumps_followed(self, step: Step, start: Step, more: int) -> list[Line]:
        """A step's lines, with short steps that it jumps to written out in place of the jump."""
        lines = []
        for line in step.lines:
            if line.jump is None:
                lines.append(line)
                continue
            target, indent = self.steps[line.jump], line.text
            is_short = len(target.lines) <= (_SHORT_BRANCH if indent else _SHORT_STEP)
            # The engine tells from the current step whether players are deciding at once.
            if more and is_short and target.lines and target.is_at_once == start.is_at_once:
                left = min(more - 1, 1) if indent else more - 1
                followed = self._with_jumps_followed(target, start, left)
                lines += [Line(indent + inner.text, inner.span) for inner in followed]
            else:
                jump = (f"frame.step = {line.jump}", "return False")
                lines += [Line(indent + text, line.span) for text in jump]
        return lines

    def _stand_in(self, variable: Variable) -> str:
        return f"@{self._variables.setdefault(variable, len(self._variables))}@"

    def _settle_variables(self, steps: list[Step], layout: Layout) -> None:
        """A variable that lives within one step needs no slot in the frame."""
        variables = list(self._variables)
        uses = Counter(
            number
            for step in steps
            for number in {n for line in step.lines for n in _VARIABLE.findall(line.text)}
        )
        # One that is never set is read only by steps that nothing leads to.
        ever_set = {
            found[2]
            for step in steps
            for line in step.lines
            if (found := _SETTING.fullmatch(line.text))
        }

        def is_local(number: str) -> bool:
            variable = variables[int(number)]
            is_fixed = variable in FRAME_FIELDS or variable in layout.slots
            return uses[number] == 1 and number in ever_set and not is_fixed

        def read(found: re.Match[str]) -> str:
            return f"v{found[1]}" if is_local(found[1]) else layout.read(variables[int(found[1])])

        def settled(text: str) -> str:
            if not (found := _SETTING.fullmatch(text)):
                return _VARIABLE.sub(read, text)
            indent, number, value = found[1], found[2], _VARIABLE.sub(read, found[3])
            variable = variables[int(number)]
            if is_local(number):
                return f"{indent}v{number}: {python_type(variable.type)} = {value}"
            return indent + layout.write(variable, value)

        for step in steps:
            step.lines = [
                line._replace(text=settled(line.text)) if "@" in line.text else line
                for line in step.lines
            ]

    def _emit(self, lines: Lines, span: Span, indent: str = "") -> None:
        if self._step:
            self._step.lines += (Line(indent + text, span) for text in lines)

    def _text(self, value: Expr, span: Span, indent: str = "", names: Names | None = None) -> str:
        before: Lines = []
        text = self._writer.value(self._optimise(value), names or self._names, before)
        self._emit(before, span, indent)
        return text

    # Statements that run straight through

    def _has_jumps(self, line: Statement) -> bool:
        if line not in self._jumps:
            if isinstance(line, If):
                inner = (*line.body, *line.otherwise)
                jumps = any(map(self._has_jumps, inner)) or len(_chain(line)) > _SHORT_CHAIN
            elif isinstance(line, ForEach):
                is_noted = any(isinstance(part, control.Note) for part in walk(line.body))
                jumps = is_noted or any(map(self._has_jumps, line.body))
            else:
                jumps = isinstance(line, While | Labelled | Leave | Yield | Pause | Enter | Return)
            self._jumps[line] = jumps
        return self._jumps[line]

    def _straight(self, block: Block, span: Span, indent: str, names: Names) -> None:
        if not block:
            self._emit(["pass"], span, indent)
        for line in block:
            if isinstance(line, Assign):
                self._assign(line, indent, names)
            elif isinstance(line, ForEach):
                items, item = self._writer.fresh(), self._writer.fresh()
                listed = self._text(line.items, line.span, indent, names)
                head = [f"{items} = {listed}", f"spend(m, len({items}))", f"for {item} in {items}:"]
                self._emit(head, line.span, indent)
                inner = names._replace(bound={**names.bound, line.variable: item})
                self._straight(line.body, line.span, indent + INDENT, inner)
            elif isinstance(line, If):
                test = self._text(line.condition, line.span, indent, names)
                self._emit([f"if {test}:"], line.span, indent)
                self._straight(line.body, line.span, indent + INDENT, names)
                if line.otherwise:
                    self._emit(["else:"], line.span, indent)
                    self._straight(line.otherwise, line.span, indent + INDENT, names)
            else:
                self._emit(self._coded(line, names), line.span, indent)

    def _coded(self, line: Statement, names: Names) -> Lines:
        if not line.code:
            raise TypeError(f"{type(line).__name__} has no code, and was not expanded")
        first: Lines = []
        own = self._writer.statement(line.rewritten(self._optimise), names, first)
        if own[0] == _IF_RECORDING:
            own.insert(1, INDENT + self._blame(line.span))
        elif not isinstance(line, _SILENT):
            own.insert(0, self._blame(line.span))
        return [*first, *own]

    def _blame(self, span: Span) -> str:
        return f"m.line = {self.event_lines.setdefault(span, len(self.event_lines))}"

    def _assign(self, line: Assign, indent: str, names: Names) -> None:
        span, target, value = line.span, line.target, bounded(line.value)
        if isinstance(target, Read):
            if any(isinstance(part, Result) for part in walk(value)):
                self._emit([self._blame(span)], span, indent)
            text = self._text(value, span, indent, names)
            self._emit([f"{self._stand_in(target.variable)} = {text}"], span, indent)
            return
        if isinstance(target, CounterOf):
            openly = control.StoreOnCard if target.counter.holder == "card" else control.StoreOpenly
            is_told = target.counter.is_shown or target.counter.is_private
            store = openly if is_told else control.Store
            change: Statement = store(span, SlotOf(target.counter, target.holder), value)
        else:
            change = Do(span, actions.amend, (target.event, *self._slots_of(target), value))
        self._emit(self._coded(change, names), span, indent)

    def _slots_of(self, target: DetailOf) -> tuple[Expr, Expr]:
        cases = {n: case for n, case in target.detail.cases.items() if isinstance(case, Read)}
        slots = (self.layouts[number].slots[case.variable] for number, case in cases.items())
        return Fixed(tuple(cases), Type.NUMBERS), Fixed(tuple(slots), Type.NUMBERS)

    # Statements that jump

    def _new_step(self, span: Span) -> int:
        number = FIRST_STEP + len(self.steps)
        self.steps[number] = Step(span, self._exits)
        return number

    def _jump(self, number: int, span: Span, indent: str = "") -> None:
        if self._step:
            self._step.lines.append(Line(indent, span, number))

    def _go_on_at(self, number: int, span: Span) -> None:
        self._jump(number, span)
        self._step = self.steps[number]

    def _jump_if(self, condition: Expr, number: int, span: Span) -> None:
        test = self._optimise(condition)
        if not isinstance(test, Constant) or test.value:
            self._emit([f"if {self._text(condition, span)}:"], span)
            self._jump(number, span, INDENT)

    def _block(self, block: Block) -> None:
        for line in block:
            match line:
                case _ if not self._has_jumps(line):
                    self._straight((line,), line.span, "", self._names)
                case If():
                    self._if(line)
                case While():
                    self._while(line)
                case ForEach():
                    self._for_each(line)
                case Labelled():
                    self._labelled(line)
                case Leave():
                    self._leave(line)
                case Return():
                    self._emit(self._coded(line, self._names), line.span)
                    self._step = None
                case _:
                    self._suspend(line)

    def _if(self, line: If) -> None:
        only = line.body[0] if len(line.body) == 1 and not line.otherwise else None
        if isinstance(only, Leave) and (after := self._exit_of(only)):
            self._jump_if(line.condition, after, line.span)
            return
        otherwise = self._new_step(line.span)
        after = self._new_step(line.span) if line.otherwise else otherwise
        self._jump_if(Not(line.condition), otherwise, line.span)
        self._block(line.body)
        if line.otherwise:
            self._jump(after, line.span)
            self._step = self.steps[otherwise]
            self._block(line.otherwise)
        self._go_on_at(after, line.span)

    def _while(self, line: While) -> None:
        head, after = self._new_step(line.span), self._new_step(line.span)
        self._go_on_at(head, line.span)
        self._jump_if(Not(line.condition), after, line.span)
        self._block(line.body)
        self._jump(head, line.span)
        self._step = self.steps[after]

    def _for_each(self, line: ForEach) -> None:
        span, item = line.span, self._stand_in(line.variable)
        items, index = (self._stand_in(Variable("", t)) for t in (line.items.type, Type.NUMBER))
        self._emit([f"{items} = {self._text(line.items, span)}", f"{index} = 0"], span)
        head, after = self._new_step(span), self._new_step(span)
        self._go_on_at(head, span)
        self._emit([f"if {index} >= len({items}):"], span)
        self._jump(after, span, INDENT)
        self._emit([f"{item} = {items}[{index}]", f"{index} = {index} + 1"], span)
        self._block(line.body)
        self._jump(head, span)
        self._step = self.steps[after]

    def _labelled(self, line: Labelled) -> None:
        after, outside = self._new_step(line.span), self._exits
        self._exits = ((line.label, after), *outside)
        self._block(line.body)
        self._exits = outside
        self._go_on_at(after, line.span)

    def _exit_of(self, leave: Leave) -> int:
        """The step that it goes on at, if what it leaves is in this routine; otherwise 0."""
        for label, after in self._exits:
            if label is leave.label or label is control.AT_ONCE:
                return after if label is leave.label else 0
        return 0

    def _leave(self, line: Leave) -> None:
        if after := self._exit_of(line):
            self._jump(after, line.span)
            self._step = None
        else:
            label = _number_of(line.label)
            assert label is not None
            self._suspend(Yield(line.span, flow.leave, numbers(label)))

    def _suspend(self, line: Statement) -> None:
        after = self._new_step(line.span)
        own = self._entering(line) if isinstance(line, Enter) else self._coded(line, self._names)
        lines = [f"frame.step = {after}", *own]
        self._emit(lines, line.span)
        if isinstance(line, Pause) and line.is_question:
            again = self.steps[after].asked_by = self._new_step(line.span)
            self.steps[again].lines += (Line(text, line.span) for text in lines)
        self._step = self.steps[after]

    def _entering(self, line: Enter) -> Lines:
        lines: Lines = []
        me, it, *given = (
            self._writer.kept(self._optimise(value), self._names, lines)
            for value in (line.me, line.it, *map(bounded, line.arguments))
        )
        layout = self.layouts[line.routine.id]
        lines.append(f"callee = enter(m, {line.routine.id}, {me}, {it})")
        for variable, value in zip(line.routine.parameters, given, strict=True):
            lines.append(layout.write(variable, value, "callee"))
        return [*lines, *[f"callee.mode = {line.mode}"] * (line.mode != FREE), "return False"]


def _number_of(label: object) -> int | None:
    """None for a loop's label, which can be left only from within its own routine."""
    return (
        tables.FIRST_ROUTINE_LABEL + label.id if isinstance(label, Routine) else LABELS.get(label)
    )


def _chain(line: If) -> list[If]:
    chain = [line]
    while len(rest := chain[-1].otherwise) == 1 and isinstance(rest[0], If):
        chain.append(rest[0])
    return chain


def _store(type: Type) -> str:
    return (
        "combos" if type in (Type.COMBO, Type.COMBOS) else "lists" if type in ITEM_OF else "numbers"
    )


def _shape(type: Type) -> int:
    return {
        Type.CARD: tables.ONE_CARD,
        Type.CARDS: tables.MANY_CARDS,
        Type.COMBO: tables.ONE_COMBO,
        Type.COMBOS: tables.MANY_COMBOS,
        Type.TARGET: tables.ONE_TARGET,
        Type.TARGETS: tables.MANY_TARGETS,
    }.get(type, tables.MANY if type in ITEM_OF else tables.ONE)
