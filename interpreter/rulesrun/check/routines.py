"""Checks `play`, phases, actions, reactions and events.

A routine that takes values is checked once its first call has shown what they are.
"""

from __future__ import annotations

from collections import deque

from attrs import evolve

from rulesrun.check.coercion import snapshot
from rulesrun.check.context import Context, Scope, no_player
from rulesrun.check.expressions import Expressions
from rulesrun.check.statements import HEADINGS, Statements, named_by
from rulesrun.ir.reading import variables_in, zones_of
from rulesrun.ir.rules import Rules
from rulesrun.ir.steps import Assign, Cost, Require, Routine
from rulesrun.ir.things import Zone
from rulesrun.ir.types import CARD, IT, ME, Type, Variable
from rulesrun.ir.values import YES, CounterOf, Read
from rulesrun.syntax.diagnostics import Diagnostic, mistake
from rulesrun.syntax.tree import Command, Declaration, Name
from rulesrun.syntax.words import fold


class Routines:
    def __init__(self, context: Context, expressions: Expressions, statements: Statements) -> None:
        self._context = context
        self._expressions = expressions
        self._statements = statements
        self._lines: dict[Routine, tuple[list[Command], list[Command]]] = {}
        self._scopes: dict[Routine, Scope] = {}
        self._waiting: deque[Routine] = deque()
        self._queued: set[Routine] = set()
        context.need_heading = self._check_heading
        context.need_body = self._queue

    def declare(self, declaration: Declaration, played: dict[str, tuple[Zone, Zone]]) -> None:
        context, name = self._context, declaration.name
        routine = self.new(name.text if name else "play", declaration, declaration.kind)
        self._lines[routine] = _split(declaration.body, routine)
        if name is None:
            return
        if other := context.routines.get(name.key):
            message = f"The name `{name.text}` is taken: it is the {other.kind} at {other.span}."
            del self._lines[routine]
            raise mistake(message, name.span, "Pick another name.")
        context.routines[name.key] = context.mention(name.span, routine)
        parameters = declaration.parts[0] or ()
        if parameters and routine.kind in ("action", "reaction"):
            hint = "Give it `choose` lines. A call can still fill in the first, using `with`."
            raise mistake("An action takes no values.", parameters[0].span, hint)
        routine.parameters = [
            context.variable(p, Type.NOTHING, may_be_absent=True) for p in parameters
        ]
        for command in self._lines[routine][0]:
            for group in command.parts[0] if command.verb == "counts_as" else ():
                context.groups.setdefault(group.key, []).append(routine)
                routine.groups.append(group.text)
        if routine.kind in ("action", "reaction"):
            self._link_to_card(routine, played)

    def new(self, name: str, declaration: Declaration, kind: str) -> Routine:
        routines = self._context.rules.routines
        span = declaration.name.span if declaration.name else declaration.span
        routines.append(Routine(name, span, kind, len(routines)))
        return routines[-1]

    def check(self, *kinds: str) -> None:
        for routine in list(self._lines):
            if routine.kind in kinds and not routine.parameters:
                self._queue(routine)
        self.catch_up()

    def catch_up(self) -> None:
        while self._waiting:
            routine = self._waiting.popleft()
            self._check_heading(routine)
            scope = self._scopes[routine]
            fixed = {key: snapshot(value) for key, value in routine.details.items()}
            kept = {
                key: Variable(key, value.type, may_be_absent=True) for key, value in fixed.items()
            }
            scope = evolve(scope, variables={**scope.variables, **kept})
            body = self._statements.block(tuple(self._lines[routine][1]), scope)
            used = variables_in(body if kept else ())
            start = (
                Assign(routine.span, Read(v), fixed[key]) for key, v in kept.items() if v in used
            )
            routine.body = (*start, *body)

    def finish(self) -> None:
        """Reports each phase that is about `me` but is run with no player."""
        callers: dict[Routine, list[Routine]] = {}
        for routine, scope in self._scopes.items():
            for callee in scope.usage.callees:
                callers.setdefault(callee, []).append(routine)
        pending = [routine for routine, scope in self._scopes.items() if scope.usage.me]
        while pending:
            if not (routine := pending.pop()).uses_me:
                routine.uses_me = True
                pending += callers.get(routine, ())
        for routine, span in self._context.playerless_calls:
            if routine.uses_me:
                self._context.mistakes += no_player(span, f"`{routine.name}`").diagnostics

    def _queue(self, routine: Routine) -> None:
        if routine not in self._queued:
            self._queued.add(routine)
            self._waiting.append(routine)

    def _link_to_card(self, routine: Routine, played: dict[str, tuple[Zone, Zone]]) -> None:
        rules, symbol = self._context.rules, self._context.symbols.get(fold(routine.name))
        for index in sorted(symbol.faces if symbol else ()):
            face = rules.faces[index]
            if face.key == fold(routine.name) and fold(face.deck) in played:
                routine.face, routine.played = index, played[fold(face.deck)]
                routine.text = str(face.attributes.get("text", ""))
                for group in sorted(face.symbols):
                    self._context.groups.setdefault(fold(rules.symbols[group].name), []).append(
                        routine
                    )

    def _check_heading(self, routine: Routine) -> None:
        if routine in self._scopes or any(p.type is Type.NOTHING for p in routine.parameters):
            return
        scope = Scope(me=None if routine.kind == "play" else Read(ME), routine=routine)
        for variable in (*routine.parameters, *([CARD] if routine.played else [])):
            scope = scope.binding(variable)
        self._scopes[routine] = scope
        heading = self._lines[routine][0]
        if routine.kind == "reaction" and not any(line.verb == "reacts_to" for line in heading):
            if not any(line.verb == "unread" for line in heading):
                message = f"`{routine.name}` does not say what it reacts to."
                hint = "Start it with a line like: to Attack"
                self._context.mistakes.append(Diagnostic(message, routine.span, hint))
            self._lines[routine] = ([], [])
            return
        for command in sorted(heading, key=lambda line: line.verb != "reacts_to"):
            inner = scope
            if name := named_by(command):
                scope = evolve(scope, variables={**scope.variables, name.key: None})
            with self._context.recovering(command.parts[0] if command.verb == "detail" else None):
                scope = self._heading_line(routine, command, inner)
            if routine.kind == "reaction" and scope.it is None:
                self._lines[routine] = ([], [])
                break
        self._scopes[routine] = scope
        with self._context.recovering():
            _check_no_dead_ends(routine, self._context.rules)

    def _heading_line(self, routine: Routine, command: Command, scope: Scope) -> Scope:
        typed, span, parts = self._expressions.typed, command.span, command.parts
        if routine.kind == "event" and command.verb in ("only_if", "costs"):
            hint = "An event just happens. Make it an `action`, or use `if`."
            raise mistake("An event has no conditions or costs.", span, hint)
        match command.verb:
            case "choose":
                choice = self._statements.choices.choose(command, scope)
                routine.heading.append(choice)
                return scope.binding(choice.variable)
            case "reacts_to":
                return self._reacts_to(routine, command, scope)
            case "only_if":
                routine.heading.append(
                    Require(span, typed(parts[0], Type.TRUTH, scope, "`only if`"))
                )
            case "costs":
                amount = typed(parts[0], Type.NUMBER, scope, "`costs`")
                counter = (
                    typed(parts[1], Type.NUMBER, scope, "`costs ... from`") if parts[1] else None
                )
                if routine.kind == "reaction" and not counter:
                    hint = "Say what it is paid from, like: costs 1 from my coins"
                    raise mistake("A reaction uses none of a turn's actions.", span, hint)
                if counter is not None and not isinstance(counter, CounterOf):
                    raise mistake("A cost is paid from a counter.", parts[1].span, "Name one.")
                condition = typed(parts[2], Type.TRUTH, scope, "`if`") if parts[2] else YES
                routine.heading.append(Cost(span, amount, counter, condition))
            case "detail":
                name: Name = parts[0]
                routine.details[name.key] = self._expressions.value(parts[1], scope)
            case "description":
                routine.text = parts[0].value
            case "only_once":
                if routine.kind != "reaction":
                    hint = "To limit an action, keep count with a counter and `only if`."
                    raise mistake("This line is for reactions.", span, hint)
                routine.is_once_for_each_action = True
            case "no_reactions":
                routine.allows_reactions = False
        return scope

    def _reacts_to(self, routine: Routine, command: Command, scope: Scope) -> Scope:
        if routine.kind != "reaction" or routine.reacts_to:
            hint = "A reaction has one `to` line. Join several actions with `or`."
            raise mistake("This `to` line is out of place.", command.span, hint)
        menu, test = command.parts
        named = self._expressions.lookup.routines_named
        routine.reacts_to = frozenset(found for item in menu for found in named(item.parts[0]))
        scope = evolve(scope, it=Read(IT), it_routines=routine.reacts_to)
        if test:
            with self._context.recovering():
                condition = self._expressions.typed(test, Type.TRUTH, scope, "`if`")
                routine.heading.append(Require(command.span, condition))
        return scope


def _check_no_dead_ends(routine: Routine, rules: Rules) -> None:
    """Whether an action is possible can't hang on which several cards get chosen."""
    several = [choice.variable for choice in routine.choices if choice.least]
    may_lapse = any(choice.may_find_none for choice in routine.choices)
    chosen = {choice.variable for choice in routine.choices if may_lapse}
    for cost in (line for line in routine.heading if isinstance(line, Cost)):
        if chosen & variables_in(cost):
            message = "This cost depends on a choice that may never be made."
            raise mistake(message, cost.span, "Take it in the effect, with `subtract`.")
    spent: set[Zone] = set()
    for choice in (choice for choice in routine.choices if choice.source.type is Type.CARDS):
        if spent & zones_of(choice.source, rules):
            message = "This could pick a card that an earlier line has already given up."
            raise mistake(message, choice.span, "Put this line above that one, or under `then`.")
        spent |= zones_of(choice.source, rules) if choice.least and choice.into else frozenset()
    for line in routine.heading:
        used = variables_in(line)
        for variable in several:
            if variable in used:
                raise mistake(
                    f"This line depends on which `{variable.name}` are chosen, so a player "
                    "could start the action and be unable to finish it.",
                    line.span,
                    "Declare the allowed sets as `combos` and choose one of those, or put `then` "
                    "above this line to make it part of the effect.",
                )


def _split(body: tuple[Command, ...], routine: Routine) -> tuple[list[Command], list[Command]]:
    """An action's heading, which is settled before it is announced, and its effect."""
    opening = HEADINGS | {"unread"} | (set() if routine.kind == "event" else {"choose"})
    heading: list[Command] = []
    effect: list[Command] = []
    is_heading = routine.is_announced
    for line in body:
        if line.verb == "block":
            # `as before`: the old heading stays a heading, wherever the line stands.
            old_heading, old_effect = _split(line.body, routine)
            heading += old_heading
            effect += old_effect
            is_heading = is_heading and not old_effect
        elif is_heading and line.verb == "then":
            is_heading = False
        else:
            is_heading = is_heading and line.verb in opening
            (heading if is_heading else effect).append(line)
    return heading, effect
