"""Checks `choose`, and the lines that run a phase or offer actions."""

from __future__ import annotations

from attrs import evolve

from rulesrun.check.coercion import as_list, convert, fit, joined, misfit, snapshot
from rulesrun.check.context import Context, Lifted, Scope
from rulesrun.check.effects import refuse_trailing_if
from rulesrun.check.expressions import Expressions
from rulesrun.check.rows import as_called
from rulesrun.check.targets import Widened
from rulesrun.check.totals import can_total
from rulesrun.ir.declaring import Expr
from rulesrun.ir.lists import Filter, Ladder, Range
from rulesrun.ir.steps import Call, Choose, Offer, Routine
from rulesrun.ir.types import ITEM_OF, ME, Type, Variable
from rulesrun.ir.values import NOBODY, Constant, is_variable
from rulesrun.syntax import limits, nodes
from rulesrun.syntax.diagnostics import Span, mistake
from rulesrun.syntax.tree import Name, Number, Value
from rulesrun.syntax.words import fold


class Choices:
    def __init__(self, context: Context, expressions: Expressions) -> None:
        self._context = context
        self._expressions = expressions

    def choose(self, line: nodes.Choose, scope: Scope) -> Choose:
        amount, noun, source_node = line.amount, line.noun, line.source
        expressions, scope = self._expressions, evolve(scope.without_chance(), lifted=None)
        chooser = scope.player(line.span, "`choose`")
        if isinstance(source_node, nodes.Range):
            low = expressions.value(source_node.low, scope)
            if convert(low, Type.CARDS):
                hint = "Write `into` for the place where they go."
                raise mistake("`to` is for a range of numbers here.", source_node.span, hint)
        listed = self._options(source_node, evolve(scope, lifted=Lifted(is_choosing=True)))
        source = as_called(self._context, as_list(listed, source_node, "`choose`"), noun)
        if amount and amount.is_any and isinstance(source, Range):
            source = Ladder(source.low, source.high)
        item = Variable("", ITEM_OF[source.type])
        if sort := expressions.sort_named(noun, item):
            source = Filter(item, source, sort)
        is_single = amount is None or all(
            isinstance(bound, Number) and bound.value == 1 for bound in (amount.least, amount.most)
        )
        least = most = into = total = None
        if line.total:
            if source.type is not Type.CARDS:
                raise misfit(source, "cards", source_node, "`totalling`")
            total = can_total(expressions.lookup, source, amount, line.total, scope)
            least, most, is_single = total.least, total.most, False
        elif amount and not is_single:
            if item.type is Type.COMBO:
                hint = "Choose one, inside a `repeat`."
                raise mistake("Combos are chosen one at a time.", amount.span, hint)
            least = self._bound(amount.least, 0, scope)
            most = self._bound(amount.most, limits.LIST_LENGTH, scope)
        if line.into:
            if item.type not in (Type.CARD, Type.COMBO):
                raise misfit(source, "cards", source_node, "`choose ... into`")
            into = expressions.typed(line.into, Type.ZONE, scope, "`into`")
        variable = self._context.variable(noun, item.type if is_single else source.type)
        return Choose(
            line.span,
            variable,
            chooser,
            source,
            least,
            most,
            into,
            bool(line.secretly),
            may_find_none=bool(line.if_any),
            total=total,
        )

    def call(self, line: nodes.Call, scope: Scope) -> Call | Offer:
        force, menu, given = line.force, line.menu, line.arguments
        name, is_playing = menu[0].name, isinstance(menu[0], nodes.ByPlaying)
        routine = self._context.routines.get(name.key)
        if len(menu) == 1 and is_playing and name.key in scope.variables and not given:
            card = self._expressions.typed(name, Type.CARD, scope, "`play`")
            effects = tuple(
                r for r in self._context.rules.routines if r.played and r.kind == "action"
            )
            player = scope.player(line.span, "`play`")
            return Offer(line.span, player, effects, card=card, is_forced=bool(force))
        if len(menu) > 1 or is_playing or routine is None or routine.kind == "action":
            actions = self.actions(menu)
            if given and len(actions) != 1:
                hint = "Give values to one action at a time."
                raise mistake("`with` can't follow a choice of actions.", given[0].span, hint)
            first = self._arguments(actions[0], given, line.span, scope)[0] if given else None
            player = scope.player(line.span, f"`{name.text}`")
            return Offer(line.span, player, actions, first=first, is_forced=bool(force))
        self._context.mention(name.span, routine)
        if routine.kind == "reaction":
            hint = "It is offered by itself, whenever what it answers is announced."
            raise mistake(f"`{name.text}` is a reaction, so it can't be run.", name.span, hint)
        if force and not routine.is_announced:
            hint = "Leave out `force`: nobody can react to a phase."
            raise mistake(f"`{name.text}` is a phase.", name.span, hint)
        args = self._arguments(routine, given, line.span, scope)
        return Call(line.span, routine, self._caller(routine, name, scope), args, bool(force))

    def actions(self, menu: nodes.Menu) -> tuple[Routine, ...]:
        actions: list[Routine] = []
        for name in (item.name for item in menu):
            routine = self._context.routines.get(name.key)
            if routine and routine.kind != "action":
                hint = f"Declare it as `action {name.span.text}`."
                message = f"`{name.text}` is not an action, so a player can't pick it."
                raise mistake(message, name.span, hint)
            if routine is None and self._context.action_key(name) not in self._context.groups:
                known = (routine.name for routine in self._context.routines.values())
                raise self._context.unknown(name, known, "phase or action")
            found = self._expressions.lookup.routines_named(name)
            actions += [action for action in found if action.kind == "action"]
        return tuple(dict.fromkeys(actions))

    def _options(self, node: Value, scope: Scope) -> Expr:
        """What a choice is made from. `or` joins lists here."""
        match node:
            case nodes.Group(inner=nodes.Or() as inner):
                return self._options(inner, scope)
            case nodes.Or(left=left, right=right):
                one, other = self._options(left, scope), self._options(right, scope)
                if {one.type, other.type}.isdisjoint((Type.NUMBER, Type.TRUTH)):
                    return joined(one, other, left, right, "`or`")
            case nodes.Where(test=nodes.Or(right=nodes.OtherPlayers() as players)):
                hint = "Put brackets around what comes before this `or`, from the pile on."
                message = "This is read as part of the `where`, but is not about the item."
                raise mistake(message, players.span, hint)
        if isinstance(node, nodes.Or | nodes.And):
            hint = "Join piles or players with `or`, or list the options, like `(yes, no)`."
            raise mistake("A choice is made from one list.", node.span, hint)
        return self._expressions.value(node, scope)

    def _bound(self, node: Value | None, default: int, scope: Scope) -> Expr:
        if node is None:
            return Constant(default)
        return self._expressions.typed(node, Type.NUMBER, scope, "`choose`")

    def _outgrows(self, variable: Variable, value: Expr) -> bool:
        """In a game that never asks which it has, a player in a card's place is just a slip."""
        others = {Type.CARD, Type.PLAYER} - {variable.type}
        is_mixed = value.type is Type.TARGET or (value.type in others and self._context.mixed)
        return len(others) == 1 and bool(is_mixed)

    def _caller(self, routine: Routine, name: Name, scope: Scope) -> Expr:
        if scope.me is None:
            self._context.playerless_calls.append((routine, name.span))
        elif is_variable(scope.me, ME):
            scope.usage.callees.add(routine)
        return scope.me or NOBODY

    def _arguments(
        self, routine: Routine, given: tuple[nodes.Argument, ...], span: Span, scope: Scope
    ) -> tuple[Expr, ...]:
        self._expressions.lookup.check_heading(routine)
        is_action = routine.kind == "action"
        wanted = (
            [c.variable for c in routine.choices[:1] if _can_be_given(c)]
            if is_action
            else routine.parameters
        )
        if len(given) > len(wanted) or (len(given) < len(wanted) and not is_action):
            names = ", ".join(variable.name for variable in wanted)
            hint = f"Write: {routine.name} with {names}" if wanted else "Leave out `with`."
            message = f"`{routine.name}` takes {len(wanted)} values, but is given {len(given)}."
            raise mistake(message.replace(" 1 values", " 1 value"), span, hint)
        args = []
        for variable, argument in zip(wanted, given, strict=False):
            node, label = argument.value, argument.label
            if label and label.key != fold(variable.name):
                order = ", ".join(variable.name for variable in wanted)
                message = f"The value in this place is `{variable.name}`, not `{label.text}`."
                raise mistake(message, label.span, f"They go in this order: {order}.")
            self._context.mention(label.span if label else None, variable)
            refuse_trailing_if(node)
            value = self._expressions.value(node, scope.without_chance() if is_action else scope)
            if variable.type is Type.NOTHING:
                # The first call decides what each value is.
                if value.type is Type.NOTHING:
                    raise misfit(value, "a real value the first time", node, f"`{routine.name}`")
                if value.type is Type.EVENT:
                    raise misfit(
                        value, "a part of it, like `its player`", node, f"`{routine.name}`"
                    )
                variable.type = self._context.type_given(variable.span, value.type)
            elif not is_action and variable.span and self._outgrows(variable, value):
                raise Widened(variable.span)
            value = fit(value, variable.type, node, f"`{routine.name}`")
            args.append(value if value.type is Type.ZONE else snapshot(value))
        self._context.queue(routine)
        return tuple(args)


def _can_be_given(choice: Choose) -> bool:
    return not (choice.least or choice.may_find_none or isinstance(choice.source, Ladder))
