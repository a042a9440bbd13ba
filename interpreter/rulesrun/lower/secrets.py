"""Adds the steps by which the engine follows secrets. See ir/secrets.py and engine/secrets.py."""

from __future__ import annotations

from dataclasses import replace

from attrs import define

from rulesrun.engine import secrets
from rulesrun.engine.records import EVERYONE
from rulesrun.ir.declaring import Block, Expr, Statement
from rulesrun.ir.effects import Say
from rulesrun.ir.lists import Fixed, Frozen, ListIfPresent, ListOf, Random
from rulesrun.ir.reading import uses_chance
from rulesrun.ir.rules import Rules
from rulesrun.ir.secrets import Holder, Secrets, holder_of, targets_of
from rulesrun.ir.steps import Assign, Call, Choose, Confirm, ForEach, If, Labelled, Offer, Routine
from rulesrun.ir.types import ABSENT, ITEM_OF, Type, Variable
from rulesrun.ir.values import ComboRank, Constant, CounterOf, NoCombo, Read, Some
from rulesrun.lower.control import (
    HasSecrets,
    KeepsSecrets,
    Note,
    Result,
    SeatSet,
    Steps,
    numbers,
)

_YES_OR_NO = Fixed((0, 1), Type.TRUTHS)


@define
class Working:
    """How to work out a holder again; or, with no holder, the `value` that somebody learnt."""

    routine: Routine
    holder: Holder | None
    lines: Block
    value: Expr
    reads: set[Holder]
    is_fresh: bool = False
    is_choice: bool = False


class SecretKeeper:
    def __init__(self, rules: Rules) -> None:
        self.secrets = Secrets(rules)
        self.workings: list[Working] = []
        # The number of each holder, and the routine in whose frame it lies.
        self.holders: dict[Holder, tuple[int, Routine | None]] = {}
        self.routine = rules.routines[0]
        # For each value that a phase is given, what its callers name it while handing it over.
        self._handed_as: dict[tuple[Variable, Routine], Variable] = {}
        self._rules = rules

    def number(self, holder: Holder, routine: Routine | None = None) -> int:
        number, home = self.holders.get(holder, (len(self.holders), None))
        self.holders[holder] = number, routine or home
        return number

    def before_quiet(self, line: Statement) -> Steps:
        """Before a line that only works out values."""
        targets = [target for target in targets_of(line) if target in self.secrets.kept]
        return self._before_setting(line, targets)

    def before_telling(self, line: Statement) -> Steps:
        """Before a line from which players learn the values in it."""
        seats: Expr = Constant(EVERYONE)
        if isinstance(line, Say):
            seats = SeatSet(line.audience)
        elif isinstance(line, Choose | Offer | Confirm):
            asked = line.chooser if isinstance(line, Choose) else line.player
            seats = SeatSet(ListIfPresent(asked))
        values = [line.value] if isinstance(line, Assign) else list(line.operands())
        if uses_chance(seats) or (isinstance(line, Call) and not line.routine.is_announced):
            return []
        notes = [note for value in values for note in self._telling(line, value, seats)]
        return [If(line.span, HasSecrets(), tuple(notes))] if notes else []

    def after_choosing(self, line: Choose | Confirm, source: Expr | None = None) -> Steps:
        picks: list[tuple[Variable | None, Expr]] = [
            (line.was_made, Random(_YES_OR_NO, Constant(0)))
        ]
        if isinstance(line, Choose):
            picks.append((line.variable, _at_random(line, source or line.source)))
        notes, asked = Steps(), line.chooser if isinstance(line, Choose) else line.player
        for variable, pick in picks:
            if variable in self.secrets.kept and variable:
                redo = Assign(line.span, Read(variable), pick)
                number = self._add(variable, (redo,), self.secrets.read_by(redo))
                self.workings[number].is_choice = True
                notes.append(Note(line.span, secrets.after_choosing, numbers(number, asked)))
        return [If(line.span, KeepsSecrets(), tuple(notes))] if notes else []

    def handing_over(self, line: Call) -> tuple[Steps, tuple[Expr, ...]]:
        """The steps before a phase is run, and the values to give it."""
        steps, values = Steps(), []
        for parameter, value in zip(line.routine.parameters, line.arguments, strict=True):
            if parameter in self.secrets.kept:
                handed = Read(self._stand_in(parameter, self.routine))
                naming = Assign(line.span, handed, value)
                steps += [*self._before_setting(naming, [handed.variable]), naming]
                value = handed
            values.append(value)
        return steps, tuple(values)

    def receiving(self, routine: Routine) -> Steps:
        callers = [r for r in self._rules.routines if routine in self.secrets.phases_run_by(r)]
        notes = [
            Note(
                routine.span,
                secrets.receive,
                numbers(
                    self.number(given, routine), self.number(self._stand_in(given, caller), caller)
                ),
            )
            for given in routine.parameters
            if given in self.secrets.kept
            for caller in callers
        ]
        return [If(routine.span, HasSecrets(), tuple(notes))] if notes else []

    def _stand_in(self, parameter: Variable, caller: Routine) -> Variable:
        fresh = Variable("", parameter.type, may_be_absent=True)
        return self._handed_as.setdefault((parameter, caller), fresh)

    def _before_setting(self, line: Statement, targets: list[Holder]) -> Steps:
        if not targets:
            return []
        is_fresh, found = self.secrets.is_fresh(line), []
        for target in targets:
            # Unless it is replaced whole, what it held before is part of what it holds after.
            is_whole = isinstance(line, Assign) and getattr(target, "holder", "table") == "table"
            reads = self.secrets.read_by(line) | (set() if is_whole else {target})
            found.append(self._add(target, _workings_of((line,)), reads))
            self.workings[-1].is_fresh = is_fresh
        note = Note(line.span, secrets.before_working_out, (Fixed(tuple(found), Type.NUMBERS),))
        return [If(line.span, KeepsSecrets() if is_fresh else HasSecrets(), (note,))]

    def _telling(self, line: Statement, value: Expr, seats: Expr) -> Steps:
        reads = self.secrets.read_by(value)
        if not reads & self.secrets.kept or uses_chance(value) or value.type is Type.COMBOS:
            return []
        match value:
            case Some(value=whole) | Frozen(items=whole) | ListIfPresent(item=whole):
                return self._telling(line, whole, seats)
            case Read() | CounterOf() if getattr(holder_of(value), "holder", "table") == "table":
                holder = self.number(holder_of(value), self.routine)
                return [Note(line.span, secrets.tell, numbers(holder, seats))]
        number = self._add(None, (), reads)
        if value.type is Type.COMBO:
            value = ComboRank(value)
        self.workings[number].value = (
            value if value.type in ITEM_OF else ListOf((value,), Type.TRUTHS)
        )
        return [Note(line.span, secrets.give_away, numbers(number, seats))]

    def _add(self, holder: Holder | None, lines: Block, reads: set[Holder]) -> int:
        if holder:
            self.number(holder, self.routine)
        nothing = ListOf((), Type.NUMBERS)
        self.workings.append(Working(self.routine, holder, lines, nothing, reads))
        return len(self.workings) - 1


def _at_random(choice: Choose, source: Expr) -> Expr:
    if choice.least and choice.most:
        return Result(secrets.some_of, (source, choice.least, choice.most), source.type)
    return Random(source, NoCombo() if source.type is Type.COMBOS else Constant(ABSENT))


def _workings_of(block: Block) -> Block:
    """Quiet lines, less what they say in private."""
    lines = Steps()
    for line in block:
        match line:
            case If():
                lines.append(
                    If(
                        line.span,
                        line.condition,
                        _workings_of(line.body),
                        _workings_of(line.otherwise),
                    )
                )
            case ForEach():
                lines.append(replace(line, body=_workings_of(line.body)))
            case Labelled():
                lines += _workings_of(line.body)
            case Assign():
                lines.append(line)
    return tuple(lines)
