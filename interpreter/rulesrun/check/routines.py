"""Checks `play`, phases, actions, reactions and events.

A routine that takes values is checked once its first call has shown what they are.
"""

from __future__ import annotations

from itertools import chain

from attrs import evolve

from rulesrun.check.card_blocks import CardBlocks, Route
from rulesrun.check.coercion import snapshot
from rulesrun.check.context import Context, Scope, no_player
from rulesrun.check.dispatch import Checks
from rulesrun.check.expressions import Expressions
from rulesrun.check.statements import Statements
from rulesrun.ir.lists import Ladder
from rulesrun.ir.reading import variables_in, zones_of
from rulesrun.ir.rules import Rules
from rulesrun.ir.steps import Assign, Cost, Require, Routine
from rulesrun.ir.things import Zone
from rulesrun.ir.types import CARD, IT, ME, Type, Variable
from rulesrun.ir.values import YES, CounterOf, Read
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import Diagnostic, mistake
from rulesrun.syntax.words import fold

_checks: Checks[Routines, [Routine, Scope], Scope] = Checks()
Lines = list[nodes.Step]
_PLAYED = ("action", "reaction")


class Routines:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.expressions = Expressions(context, self._check_heading)
        self.statements = Statements(context, self.expressions)
        self._typed = self.expressions.typed
        self._lines: dict[Routine, tuple[Lines, Lines]] = {}
        self._scopes: dict[Routine, Scope] = {}

    def declare(self, declaration: nodes.Play | nodes.Routine, blocks: CardBlocks) -> None:
        context, name = self._context, declaration.own_name
        routine = self.new(name.text if name else "play", declaration)
        face = blocks.played_with(name) if name and routine.kind in _PLAYED else None
        shared = () if face is None else blocks.shared_lines(face, routine.kind)
        parts = [_split(lines, routine) for lines in (*shared, declaration.body)]
        self._lines[routine] = [*chain(*(h for h, _ in parts))], [*chain(*(e for _, e in parts))]
        if name is None:
            return
        other = context.routines.get(name.key)
        namesakes = (one for one in context.groups.get(name.key, ()) if one.face == face)
        if other and face is not None and other.face == face:
            # A card may be both an action and a reaction.
            other = next((one for one in namesakes if one.kind == routine.kind), None)
        if other:
            message = f"The name `{name.text}` is taken: it is the {other.kind} at {other.span}."
            del self._lines[routine]
            raise mistake(message, name.span, "Pick another name.")
        if routine.kind == "action" or name.key not in context.routines:
            context.routines[name.key] = routine
        if name.span not in context.rules.mentions:
            context.mention(name.span, routine)
        parameters = declaration.names_given()
        if parameters and routine.kind in ("action", "reaction"):
            hint = "Give it `choose` lines. A call can still fill in the first, using `with`."
            raise mistake("An action takes no values.", parameters[0].span, hint)
        routine.parameters = [
            context.variable(p, Type.NOTHING, may_be_absent=True) for p in parameters
        ]
        given = list(parameters)
        for line in self._lines[routine][0]:
            given += [line.name] if isinstance(line, nodes.Detail) else line.names_given()
            for group in line.groups if isinstance(line, nodes.CountsAs) else ():
                context.groups.setdefault(group.key, []).append(routine)
                routine.groups.append(group.text)
        for one in given:
            context.givers.setdefault(one.key, set()).add(routine)
        if face is not None:
            self._link_to_card(routine, face, blocks.route(face))

    def new(self, name: str, declaration: nodes.Declaration) -> Routine:
        routines = self._context.rules.routines
        span = (declaration.own_name or declaration).span
        routines.append(Routine(name, span, declaration.word, len(routines)))
        return routines[-1]

    def check(self, *kinds: str) -> None:
        for routine in list(self._lines):
            if routine.kind in kinds and not routine.parameters:
                self._context.queue(routine)
        self.catch_up()

    def catch_up(self) -> None:
        while self._context.waiting:
            routine = self._context.waiting.popleft()
            self._check_heading(routine)
            scope = self._scopes[routine]
            fixed = {key: snapshot(value) for key, value in routine.details.items()}
            kept = {
                key: Variable(key, value.type, may_be_absent=True) for key, value in fixed.items()
            }
            scope = evolve(scope, variables={**scope.variables, **kept})
            body = self.statements.block(tuple(self._lines[routine][1]), scope)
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

    def _link_to_card(self, routine: Routine, number: int, route: Route | None) -> None:
        rules, groups = self._context.rules, self._context.groups
        routine.face, routine.played = number, route
        routine.text = str(rules.faces[number].attributes.get("text", ""))
        for group in sorted(rules.faces[number].symbols):
            groups.setdefault(fold(rules.symbols[group].name), []).append(routine)

    def _check_heading(self, routine: Routine) -> None:
        if routine in self._scopes or any(p.type is Type.NOTHING for p in routine.parameters):
            return
        scope = Scope(me=None if routine.kind == "play" else Read(ME), routine=routine)
        for variable in (*routine.parameters, *([CARD] if routine.played else [])):
            scope = scope.binding(variable)
        self._scopes[routine] = scope
        heading = self._lines[routine][0]
        if routine.kind == "reaction" and not any(
            isinstance(line, nodes.ReactsTo) for line in heading
        ):
            if not any(isinstance(line, nodes.Unread) for line in heading):
                message = f"`{routine.name}` does not say what it reacts to."
                hint = "Start it with a line like: to Attack"
                self._context.mistakes.append(Diagnostic(message, routine.span, hint))
            self._lines[routine] = ([], [])
            return
        for line in sorted(heading, key=lambda line: not isinstance(line, nodes.ReactsTo)):
            inner = scope
            if name := line.name_for_later:
                scope = evolve(scope, variables={**scope.variables, name.key: None})
            with self._context.recovering(line.name if isinstance(line, nodes.Detail) else None):
                if routine.kind == "event" and isinstance(line, nodes.OnlyIf | nodes.Costs):
                    hint = "An event just happens. Make it an `action`, or use `if`."
                    raise mistake("An event has no conditions or costs.", line.span, hint)
                scope = _checks.of(line)(self, line, routine, inner)
                self.statements.wordings.prompt(line, routine.heading[-1:], inner)
            if routine.kind == "reaction" and scope.it is None:
                self._lines[routine] = ([], [])
                break
        self._scopes[routine] = scope
        with self._context.recovering():
            _check_no_dead_ends(routine, self._context.rules)

    @_checks(nodes.CountsAs)
    @_checks(nodes.Then)
    @_checks(nodes.Unread)
    def _settled_already(self, line: nodes.Step, routine: Routine, scope: Scope) -> Scope:
        return scope

    @_checks(nodes.Choose)
    def _choose(self, line: nodes.Choose, routine: Routine, scope: Scope) -> Scope:
        choice = self.statements.choices.choose(line, scope)
        routine.heading.append(choice)
        return scope.binding(choice.variable)

    @_checks(nodes.OnlyIf)
    def _only_if(self, line: nodes.OnlyIf, routine: Routine, scope: Scope) -> Scope:
        condition = self._typed(line.test, Type.TRUTH, scope, "`only if`")
        routine.heading.append(Require(line.span, condition))
        return scope

    @_checks(nodes.Costs)
    def _costs(self, line: nodes.Costs, routine: Routine, scope: Scope) -> Scope:
        amount, counter = self._typed(line.amount, Type.NUMBER, scope, "`costs`"), None
        if line.counter:
            purse = self._typed(line.counter, Type.NUMBER, scope, "`costs ... from`")
            if not isinstance(purse, CounterOf):
                raise mistake("A cost is paid from a counter.", line.counter.span, "Name one.")
            counter = purse
        elif routine.kind == "reaction":
            hint = "Say what it is paid from, like: costs 1 from my coins"
            raise mistake("A reaction uses none of a turn's actions.", line.span, hint)
        condition = self._typed(line.test, Type.TRUTH, scope, "`if`") if line.test else YES
        routine.heading.append(Cost(line.span, amount, counter, condition))
        return scope

    @_checks(nodes.Detail)
    def _detail(self, line: nodes.Detail, routine: Routine, scope: Scope) -> Scope:
        routine.details[line.name.key] = self.expressions.value(line.value, scope)
        return scope

    @_checks(nodes.Description)
    def _description(self, line: nodes.Description, routine: Routine, scope: Scope) -> Scope:
        routine.text = line.text.value
        return scope

    @_checks(nodes.OfferedAs)
    def _offered_as(self, line: nodes.OfferedAs, routine: Routine, scope: Scope) -> Scope:
        self.statements.wordings.caption(line, routine, scope)
        return scope

    @_checks(nodes.OnlyOnce)
    def _only_once(self, line: nodes.OnlyOnce, routine: Routine, scope: Scope) -> Scope:
        if routine.kind != "reaction":
            hint = "To limit an action, keep count with a counter and `only if`."
            raise mistake("This line is for reactions.", line.span, hint)
        routine.is_once_for_each_action |= line.each.words == "action"
        routine.is_once_for_each_player = True
        return scope

    @_checks(nodes.NoReactions)
    def _no_reactions(self, line: nodes.NoReactions, routine: Routine, scope: Scope) -> Scope:
        routine.allows_reactions = False
        return scope

    @_checks(nodes.ReactsTo)
    def _reacts_to(self, line: nodes.ReactsTo, routine: Routine, scope: Scope) -> Scope:
        if routine.kind != "reaction" or routine.reacts_to:
            hint = "A reaction has one `to` line. Join several actions with `or`."
            raise mistake("This `to` line is out of place.", line.span, hint)
        named = self.expressions.lookup.routines_named
        routine.reacts_to = frozenset(found for item in line.menu for found in named(item.name))
        scope = evolve(scope, it=Read(IT), it_routines=routine.reacts_to)
        if line.test:
            with self._context.recovering():
                condition = self._typed(line.test, Type.TRUTH, scope, "`if`")
                routine.heading.append(Require(line.span, condition))
        return scope


_checks.must_cover(nodes.Heading)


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
    amounts = {choice.variable for choice in routine.choices if isinstance(choice.source, Ladder)}
    for line in routine.heading:
        used = variables_in(line)
        if amounts & used:
            hint = "Put the limits in the range itself. To pay it, use `subtract` in the effect."
            raise mistake("This line depends on a choice of `any` amount.", line.span, hint)
        for variable in several:
            if variable in used:
                raise mistake(
                    f"This line depends on which `{variable.name}` are chosen, so a player "
                    "could start the action and be unable to finish it.",
                    line.span,
                    "For a sum, end the choice like `totalling 4 in value`. For other sets, "
                    "declare `combos` and choose one of those. Or put `then` above this line to "
                    "make it part of the effect.",
                )


def _split(body: tuple[nodes.Step, ...], routine: Routine) -> tuple[Lines, Lines]:
    """An action's heading, which is settled before it is announced, and its effect."""
    opening = (nodes.Heading, nodes.Unread, *(() if routine.kind == "event" else (nodes.Choose,)))
    heading: Lines = []
    effect: Lines = []
    is_heading = routine.is_announced
    for line in body:
        if isinstance(line, nodes.EarlierLines):
            # `as before`: the old heading stays a heading, wherever the line stands.
            old_heading, old_effect = _split(line.body, routine)
            heading += old_heading
            effect += old_effect
            is_heading = is_heading and not old_effect
        elif is_heading and isinstance(line, nodes.Then):
            is_heading = False
        else:
            is_heading = is_heading and isinstance(line, opening)
            (heading if is_heading else effect).append(line)
    return heading, effect
