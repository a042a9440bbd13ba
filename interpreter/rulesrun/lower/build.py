"""Lowers checked rules to a Program, ready to run."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Mapping
from typing import Any, cast

from attrs import define

from rulesrun.engine import flow, offers, tables
from rulesrun.engine.machine import Machine, Program
from rulesrun.engine.options import numbered, starting
from rulesrun.engine.records import Frame
from rulesrun.ir.declaring import Expr, verify
from rulesrun.ir.effects import Eliminate
from rulesrun.ir.lists import Ladder
from rulesrun.ir.reading import statements_of, variables_in
from rulesrun.ir.rules import HOLDS, Rules
from rulesrun.ir.secrets import Holder
from rulesrun.ir.steps import Draw, Routine
from rulesrun.ir.teaching import READER, SHOWN_CARD
from rulesrun.ir.things import EITHER_WAY, Counter
from rulesrun.ir.types import ABSENT, CARD, IT, IT_CARD, ITEM_OF, ME, Type, Variable
from rulesrun.ir.values import Detail, Function
from rulesrun.lower.clearing import clearing_tests
from rulesrun.lower.combo_tables import combo_table
from rulesrun.lower.context import Context, Question
from rulesrun.lower.control import MODE, Result
from rulesrun.lower.headings import first_options
from rulesrun.lower.module import Module
from rulesrun.lower.numbering import Numbering
from rulesrun.lower.optimise import Optimiser
from rulesrun.lower.routines import expand_routine
from rulesrun.lower.source import FRAME_FIELDS, INDENT, Lines, Names, Writer, python_type
from rulesrun.lower.steps import FIRST_STEP, Line, StepWriter
from rulesrun.syntax.diagnostics import Span, refusing_deep_nesting

# Works out a value, given the frame that holds its names and the player or card that it is for.
Reader = Callable[[Machine, Frame | None, int], Any]
_OPTION_PARAMETERS = {ME: "me", CARD: "this", IT: "it", MODE: "mode"}
# In the order of their numbers in engine/flow.py.
_OWN_STEPS = (
    *(flow.fire, flow.fire_chosen),
    *(offers.next_reactor, offers.reactor_answered, offers.reaction_over),
)


@define(eq=False)
class Build:
    """A program, and what its numbers stand for."""

    rules: Rules
    program: Program
    module: Module
    numbering: Numbering
    # By site, by test, by step, and by the line of an event.
    questions: list[Question]
    tests: list[Function]
    step_spans: list[Span | None]
    event_spans: list[Span]
    # In a build for tests: each line that could run; and which lines, then recipes, were reached.
    coverable: list[Span]
    reached: list[bool]
    # Lowers a value that is only told to players, when it is first wanted.
    reader: Callable[[Expr, Routine | None], Reader]


def lower(rules: Rules, is_for_tests: bool = False) -> Build:
    with refusing_deep_nesting(rules.routines[0].span):
        return _Builder(rules, is_for_tests).build()


class _Builder:
    def __init__(self, rules: Rules, is_for_tests: bool) -> None:
        self._rules = rules
        self._context = Context(rules, is_for_tests)
        self._module, self._writer = Module(), Writer()
        self._optimiser = Optimiser(rules, is_for_tests or self._context.has(Eliminate))
        self._steps = StepWriter(rules.routines, self._writer, self._optimiser)
        self._numbering = Numbering(rules)
        self._actions = [r for r in rules.routines if r.kind in ("action", "reaction")]
        conditions = [trigger.condition for trigger in rules.triggers]
        self._lock = threading.Lock()
        self._workings_written = self._details_written = 0
        self._clearing = dict(clearing_tests(rules))
        self._tests = [
            *conditions,
            *rules.invariants,
            *self._clearing.values(),
            *(function for each in rules.strategies.values() for function in each.functions),
            *filter(None, [rules.side, rules.score]),
        ]

    def build(self) -> Build:
        rules, steps, module = self._rules, self._steps, self._module
        for function in (*rules.functions, *self._clearing.values()):
            self._function(function)
        routines = self._routines()
        for number, step in steps.steps.items():
            header = f"s{number}(m: Machine, frame: Frame) -> bool"
            module.add_function(header, steps.lines_of(step), step.span)
        self._compile()
        program = self._program(routines)
        return Build(
            rules,
            program,
            module,
            self._numbering,
            self._context.questions,
            self._tests,
            [*[None] * FIRST_STEP, *(step.span for step in steps.steps.values())],
            list(steps.event_lines),
            list(self._context.coverable),
            [False] * program.first_recipe_mark[-1] * program.is_for_tests,
            functools.cache(self._reader),
        )

    def _compile(self) -> None:
        while waiting := list(self._writer.details.items())[self._details_written :]:
            for detail, name in waiting:
                self._detail(detail, name)
            self._details_written += len(waiting)
        self._module.add_tables(self._writer.tables.items())
        self._module.compile()

    def _reader(self, value: Expr, routine: Routine | None) -> Reader:
        """It goes in a module of its own, which is never compiled with the game."""
        names = Names({ME: "me", READER: "me", SHOWN_CARD: "me"}, str)
        if routine:
            names = Names({READER: "me"}, self._steps.layouts[routine.id].read)
        span = self._rules.routines[0].span
        with self._lock:
            known, self._module = self._module.names, Module()
            self._module.names = known | {"__annotations__": {}}
            lines = [Line(text, span) for text in self._returning(value, names)]
            self._module.add_function("read(m, frame, me)", lines, span)
            self._compile()
            return cast(Reader, self._module.names["read"])

    def _returning(self, value: Expr, names: Names) -> Lines:
        verify(value)
        lines: Lines = []
        text = self._writer.value(self._optimiser.optimise(value), names, lines)
        return [*lines, f"return {text}"]

    def _add(self, header: str, value: Expr, bound: Mapping[Variable, str], span: Span) -> None:
        lines = self._returning(value, Names(bound, bound.__getitem__))
        header = f"{header} -> {python_type(value.type)}"
        self._module.add_function(header, [Line(text, span) for text in lines], span)

    def _function(self, function: Function) -> None:
        given = function.parameter or IT
        header = f"f{function.id}(m: Machine, me: int, given: {python_type(given.type)})"
        self._add(
            header, function.value, {ME: "me", IT_CARD: "given", given: "given"}, function.span
        )

    def _detail(self, detail: Detail, name: str) -> None:
        """Actions whose frames keep it alike share a branch."""
        branches: dict[tuple[str, ...], list[int]] = {}
        for number, value in detail.cases.items():
            names = Names({}, self._steps.layouts[number].read)
            branches.setdefault(tuple(self._returning(value, names)), []).append(number)
        lines: Lines = []
        for body, routines in branches.items():
            lines.append(f"if frame.routine in {self._writer.table(tuple(routines))}:")
            lines += (INDENT + text for text in body)
        lines += self._returning(detail.otherwise, Names({}, str))
        header = f"{name}(m: Machine, frame: Frame) -> {python_type(detail.otherwise.type)}"
        self._module.add_function(header, [Line(text, detail.span) for text in lines], detail.span)

    def _routines(self) -> list[tables.Routine]:
        reactions: dict[Routine, list[int]] = {}
        for reaction in self._rules.routines:
            for routine in (found for found in reaction.reacts_to if found.allows_reactions):
                reactions.setdefault(routine, []).append(reaction.id)
        found = [self._routine(r, reactions.get(r, [])) for r in self._rules.routines]
        for number, action in enumerate(self._actions):
            found[action.id].options = number
            found[action.id].choice, options = first_options(action)
            if options.type is Type.COMBOS:
                options = Result(numbered, (options,), Type.NUMBERS)
            header = f"o{action.id}(m: Machine, me: int, this: int, it: int, mode: int)"
            self._add(header, options, _OPTION_PARAMETERS, action.span)
        return found

    def _routine(self, routine: Routine, reactions: list[int]) -> tables.Routine:
        body = expand_routine(self._context, routine, bool(reactions))
        verify(body)
        self._workings(routine)
        self._keep_for_prompts(routine)
        first_step, layout = self._steps.routine(routine, body), self._steps.layouts[routine.id]
        hand, seats = routine.played[0] if routine.played else None, range(self._rules.players)
        return tables.Routine(
            first_step,
            layout.sizes["numbers"],
            layout.sizes["lists"],
            layout.sizes["combos"],
            is_phase=routine.kind in ("play", "phase"),
            given=layout.given,
            starts=starting(routine.id, ABSENT),
            is_open=any(isinstance(first.source, Ladder) for first in routine.choices[:1]),
            face=ABSENT if routine.face is None else routine.face,
            sources=[hand.base + seat * hand.is_personal for seat in seats] if hand else [],
            reactions=reactions,
            is_once_for_each_action=routine.is_once_for_each_action,
            is_once_for_each_player=routine.is_once_for_each_player or not routine.played,
        )

    def _keep_for_prompts(self, routine: Routine) -> None:
        for prompt in self._rules.teaching.prompts.values():
            for variable in variables_in(prompt.values if prompt.routine is routine else ()):
                if variable.span and variable not in FRAME_FIELDS:
                    self._steps.layouts[routine.id].slot(variable)

    def _workings(self, routine: Routine) -> None:
        """Before the routine's steps, so that those keep what these read in the frame."""
        keeper = self._context.keeper
        for number in range(self._workings_written, len(keeper.workings)):
            working = keeper.workings[number]
            lines = self._steps.straight_function(routine, working.lines, working.value)
            header = f"w{number}(m: Machine, frame: Frame) -> list[int]"
            self._module.add_function(header, lines, routine.span)
        self._workings_written = len(keeper.workings)
        for holder, (_, home) in keeper.holders.items():
            if home is routine and isinstance(holder, Variable):
                self._steps.layouts[routine.id].slot(holder)

    def _holder(self, holder: Holder, home: Routine | None) -> tables.Holder:
        if isinstance(holder, Counter):
            return tables.Holder(tables.IN_COUNTERS, holder.base, self._rules.slots(holder.holder))
        assert home
        store = tables.IN_LISTS if holder.type in ITEM_OF else tables.IN_NUMBERS
        store = tables.IN_COMBOS if holder.type is Type.COMBO else store
        return tables.Holder(store, self._steps.layouts[home.id].slot(holder), 1)

    def _program(self, routines: list[tables.Routine]) -> Program:
        rules, names, numbering = self._rules, self._module.names, self._numbering
        steps, faces, keeper = self._steps.steps, rules.faces, self._context.keeper
        seats = range(rules.players)
        symbols = {symbol.name.casefold(): symbol.id for symbol in rules.symbols}
        asked_by = {flow.FIRE_CHOSEN: flow.FIRE, flow.REACTOR_ANSWERED: flow.NEXT_REACTOR}
        marks = [len(self._context.coverable)]
        for combos in rules.combos:
            marks.append(marks[-1] + len(combos.symbols))
        assert rules.winners
        return Program(
            edition=rules.edition,
            seats=rules.players,
            clockwise=[[(a + b) % len(seats) for b in seats] for a in seats],
            anticlockwise=[[(a - b) % len(seats) for b in seats] for a in seats],
            zones=numbering.zone_tables(),
            routines=routines,
            triggers=[
                tables.Trigger(
                    t.routine.id,
                    test,
                    t.is_instead,
                    is_any := len(t.faces) == len(faces),
                    [] if is_any else sorted(t.faces),
                )
                for test, t in enumerate(rules.triggers)
            ],
            sites=[
                tables.Site(q.is_optional, q.is_one_of_many, q.is_ordering, q.is_open, [*q.menu])
                for q in self._context.questions
            ],
            combos=[combo_table(c.id, c.table, [f.most for f in faces]) for c in rules.combos],
            recipe_names=[[*combos.symbols] for combos in rules.combos],
            on_drawing=numbering.triggers("draws", None, is_instead=False),
            instead_of_drawing=numbering.triggers("draws", None, is_instead=True),
            whenever=[n for n, t in enumerate(rules.triggers) if t.happening == HOLDS],
            names_of=[*(sorted(face.symbols) for face in faces), []],
            name_of=[*(symbols[face.name.casefold()] for face in faces), ABSENT],
            columns=[[*column.cells] for column in rules.columns.values()],
            has_twins=any(face.most > 1 for face in faces),
            has_mixed_zones=any(zone.sight == EITHER_WAY or zone.shows_top for zone in rules.zones),
            can_repeat_cards=any(isinstance(s, Draw) and s.variable for s in statements_of(rules)),
            unmade=rules.unmade.base if rules.unmade else ABSENT,
            is_token=[face.is_token for face in faces],
            first_faces=[*numbering.faces, len(faces)],
            first_where=numbering.first_where,
            first_zones=numbering.first_zones(),
            first_values=[int(counter.initial) for counter in numbering.counters],
            audiences=numbering.audiences(),
            has_private_counters=any(counter.is_private for counter in rules.counters),
            card_with=[
                slot - counter.base if counter.holder == "card" else ABSENT
                for slot, counter in enumerate(numbering.counters)
            ],
            card_counters=[counter.base for counter in numbering.card_counters],
            all_card_counters=[c.base for c in rules.counters if c.holder == "card"],
            steps=[*_OWN_STEPS, *(names[f"s{number}"] for number in steps)],
            blocks=[*[tables.Blocks([], [])] * FIRST_STEP, *(s.blocks for s in steps.values())],
            asked_by=[
                *(asked_by.get(number, ABSENT) for number in range(FIRST_STEP)),
                *(step.asked_by for step in steps.values()),
            ],
            tests=[names[f"f{function.id}"] for function in self._tests],
            invariants=[self._tests.index(rule) for rule in rules.invariants],
            guarded_zones=[n for n, (zone, _) in enumerate(numbering.zones) if zone.never_holds],
            score=len(self._tests) - 1 if rules.score else ABSENT,
            side=self._tests.index(rules.side) if rules.side else ABSENT,
            winners=names[f"f{rules.winners.id}"],
            options=[names[f"o{action.id}"] for action in self._actions],
            holders=[self._holder(holder, home) for holder, (_, home) in keeper.holders.items()],
            workings=[
                tables.Working(
                    keeper.number(w.holder) if w.holder else ABSENT,
                    sorted(keeper.number(read) for read in w.reads if read in keeper.holders),
                    w.is_fresh,
                    w.is_choice,
                )
                for w in keeper.workings
            ],
            redo=[names[f"w{number}"] for number in range(len(keeper.workings))],
            clearances=[
                tables.Clearance(number, trigger, self._tests.index(test))
                for trigger, test in self._clearing.items()
                for number, (zone, _) in enumerate(numbering.zones)
                if zone in rules.triggers[trigger].subjects
            ],
            is_for_tests=self._context.is_for_tests,
            first_recipe_mark=marks,
        )
